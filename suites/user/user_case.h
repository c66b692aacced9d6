/* One case of a case file: a document, read for one of its types. */
#pragma once

#include "backends/backend.h"
#include "suites/user/array.h"
#include "suites/user/tolerance.h"

/* In the order in which a kernel takes them, unless it gives its own. */
typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_SCRATCH, ROLE_SCALAR, ROLE_SHARED, ROLE_COUNT } Role;

/* A named array or scalar. */
typedef struct {
    char *name;
    unsigned line;
    Role role;
    Dtype type;
    Shape shape;
    ArraySpec values; /* before the launch; a buffer with none starts poisoned */

    /* An output has one of these three. */
    ArraySpec expected;
    Expression *formula; /* whose variables are the case's `sources` */
    bool agrees;
    Tolerance tolerance;
    Shape formula_shape; /* what the formula's operands broadcast to; as many elements as `shape` */
} Port;

/* Axes that were not given are 0. */
typedef struct {
    uint32_t threads[3], groups[3], group_size[3];
} Launch;

/* A kernel, less what depends on the device. */
typedef struct {
    Kernel *kernel;
    char *file;              /* where its text is */
    GPtrArray *arguments;    /* of the case's Ports, one for each parameter */
    bool is_elementwise;     /* each thread has one element of each buffer, and knows no other */
    bool needs_whole_groups; /* the threads of a group wait for each other, so none may leave */
} UserKernel;

typedef struct {
    char *name; /* without the suite's */
    char *path;
    unsigned line;
    Dtype type;
    GPtrArray *ports;
    GPtrArray *sources;       /* the ports that have values before the launch */
    unsigned types, features; /* that it requires, as masks */
    Launch launch;
    UserKernel dialect, natives[LANGUAGE_COUNT];
} UserCase;

/* Adds a UserCase for each type of each document in the file that the reader is at. */
bool read_case_file(Reader *reader, GBytes *text, GPtrArray *cases);
void user_case_free(UserCase *test);

bool read_ports(Reader *reader, const Node *root, UserCase *test);
void port_free(Port *port);
Port *port_find(const UserCase *test, const char *name);
/* The bytes of the outputs on which devices must agree. */
size_t agreeing_bytes(const UserCase *test);

static inline size_t port_count(const Port *port)
{
    return shape_count(&port->shape);
}

static inline size_t port_bytes(const Port *port)
{
    return port_count(port) * dtype_bytes(port->type);
}

static inline const Port *port_at(const GPtrArray *ports, unsigned index)
{
    return ports->pdata[index];
}

/* Contents for each of the case's sources. The state of a trial's generator fixes them. */
GPtrArray *generate_sources(const UserCase *test, uint64_t state);
