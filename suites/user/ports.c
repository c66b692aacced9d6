/* Reads a case's inputs, outputs, scalars, scratch buffers and shared arrays. */
#include "suites/user/broadcast.h"

#define EXTENT_KEYS "dtype shape count"

typedef bool PortReader(Reader *reader, const Node *node, ArrayHints hints, UserCase *test,
                        Port *port);

void port_free(Port *port)
{
    g_free(port->name);
    array_clear(&port->values);
    array_clear(&port->expected);
    g_clear_pointer(&port->formula, expression_free);
    g_free(port);
}

Port *port_find(const UserCase *test, const char *name)
{
    for (unsigned i = 0; i < test->ports->len; i++) {
        if (strcmp(port_at(test->ports, i)->name, name) == 0)
            return test->ports->pdata[i];
    }
    return NULL;
}

size_t agreeing_bytes(const UserCase *test)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < test->ports->len; i++)
        bytes += port_at(test->ports, i)->agrees ? port_bytes(port_at(test->ports, i)) : 0;
    return bytes;
}

GPtrArray *generate_sources(const UserCase *test, uint64_t state)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < test->sources->len; i++) {
        const Port *port = port_at(test->sources, i);
        g_ptr_array_add(values, array_generate(&port->values, random_for(state, port->name)));
    }
    return values;
}

static bool read_values(Reader *reader, const Node *node, ArrayHints hints, UserCase *test,
                        Port *port)
{
    if (!read_array(reader, node, hints, &port->values))
        return false;
    port->shape = port->values.shape;
    g_ptr_array_add(test->sources, port);
    return true;
}

static bool read_scalar(Reader *reader, const Node *node, ArrayHints hints, UserCase *test,
                        Port *port)
{
    const Node *value =
        node->kind == NODE_MAPPING ? node_require(reader, node, "a scalar", "value") : node;
    port->values.type = hints.type;
    g_ptr_array_add(test->sources, port);
    return read_value(reader, value, hints.type, &array_add_part(&port->values, PART_FILL, 1)->low);
}

/* Memory that the kernel uses as it likes. */
static bool read_workspace(Reader *reader, const Node *node, ArrayHints hints, UserCase *test,
                           Port *port)
{
    const Node *source;
    if (port->role == ROLE_SCRATCH &&
        (node->kind != NODE_MAPPING || node_which(reader, node, ARRAY_SOURCES, &source) >= 0))
        return read_values(reader, node, hints, test, port);
    bool found;
    return node_is(reader, node, NODE_MAPPING, "a shared array") &&
           read_shape(reader, node, &port->shape, &found) &&
           ((found && port_count(port)) ||
            refuse(reader, port->line, "'%s' needs a 'count' or a 'shape' above 0", port->name));
}

static bool is_array(Reader *reader, const Node *node, const char *what)
{
    return node->kind != NODE_MAPPING ||
           node_has_only(reader, node, what, ARRAY_SOURCES " shape count");
}

static bool read_formula(Reader *reader, const Node *node, const Shape *given, UserCase *test,
                         Port *port)
{
    const GPtrArray *sources = test->sources;
    g_autofree const char **names = g_new0(const char *, sources->len + 1);
    for (unsigned i = 0; i < sources->len; i++)
        names[i] = port_at(sources, i)->name;
    port->formula =
        read_expression(reader, node, names, dtype_is_float(port->type) ? port->type : test->type);
    return port->formula && broadcast_formula(reader, node->line, test, given, port);
}

static const Shape *first_input_shape(const UserCase *test)
{
    const Port *first = port_at(test->ports, 0);
    return first->role == ROLE_INPUT ? &first->shape : NULL;
}

static bool read_output(Reader *reader, const Node *node, ArrayHints hints, UserCase *test,
                        Port *port)
{
    if (node->kind != NODE_MAPPING)
        return refuse(reader, node->line, "an output is a mapping, such as {expect: [1, 2]}");
    Shape stated;
    bool is_stated;
    if (!read_shape(reader, node, &stated, &is_stated) ||
        !read_tolerance(reader, node, test->type, port->type, &port->tolerance))
        return false;
    hints.shape = is_stated ? &stated : NULL;
    const Node *initial = node_get(node, "initial"), *rule = NULL;
    if (initial) {
        if (!is_array(reader, initial, "'initial'") ||
            !read_values(reader, initial, hints, test, port))
            return false;
        hints.shape = is_stated ? &stated : &port->values.shape;
    }

    switch (node_which(reader, node, "expect formula agree", &rule)) {
    case 0:
        if (!is_array(reader, rule, "'expect'") ||
            !read_array(reader, rule, hints, &port->expected))
            return false;
        port->shape = port->expected.shape;
        break;
    case 1:
        if (!read_formula(reader, rule, hints.shape, test, port))
            return false;
        break;
    case 2:
        port->agrees = node_choose(reader, rule, "value of 'agree'", "true") == 0;
        hints.shape = hints.shape ? hints.shape : first_input_shape(test);
        if (!port->agrees || !hints.shape)
            return refuse(reader, port->line, "'%s' needs a 'count' or a 'shape'", port->name);
        port->shape = *hints.shape;
        break;
    default:
        return refuse(reader, port->line, "'%s' needs 'expect', 'formula' or 'agree'", port->name);
    }
    if ((is_stated && shape_count(&stated) != port_count(port)) ||
        (initial && shape_count(&port->values.shape) != port_count(port)))
        return refuse(reader, port->line, "wrong length: '%s' is given two lengths", port->name);
    return port_count(port) ||
           refuse(reader, port->line, "'%s' has no values to judge", port->name);
}

static bool check_name(Reader *reader, const Node *key, const UserCase *test)
{
    static const char *const taken[] = { "T",          "GID", "GID64", "LID", "GROUP_ID",
                                         "GROUP_SIZE", "pi",  "inf",   "nan", NULL };
    const char *name = key->text;
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (!length || name[length] || length > CEILING_NAME || g_ascii_isdigit(*name))
        return refuse(reader, key->line,
                      "'%.80s' is not a name: use up to %d letters, digits and _, as in C", name,
                      CEILING_NAME);
    Dtype ignored;
    if (g_strv_contains(taken, name) || dtype_from_name(name, &ignored))
        return refuse(reader, key->line, "'%s' already means something in kernels or formulas",
                      name);
    const Port *earlier = port_find(test, name);
    if (earlier)
        return refuse(reader, key->line, "duplicate name '%s'; it is also on line %u%s", name,
                      earlier->line,
                      earlier->role == ROLE_INPUT
                          ? " (an output that is changed in place has 'initial' values)"
                          : "");
    return test->ports->len < CEILING_KEYS ||
           refuse(reader, key->line, "more than the limit of %d arrays and scalars", CEILING_KEYS);
}

static bool read_hints(Reader *reader, const Node *node, const UserCase *test, ArrayHints *hints)
{
    const Node *type = node_get(node, "dtype");
    *hints = (ArrayHints){ test->type, test->type, type != NULL };
    return !type || (type->text && g_ascii_strcasecmp(type->text, "T") == 0) ||
           read_dtype(reader, type, &hints->type);
}

static int compare_roles(const void *a, const void *b)
{
    return (int)(*(Port *const *)a)->role - (int)(*(Port *const *)b)->role;
}

bool read_ports(Reader *reader, const Node *root, UserCase *test)
{
    /* What a formula may name comes before the outputs. */
    static const struct {
        const char *section;
        Role role;
        PortReader *read;
        const char *keys;
    } sections[] = {
        { "inputs", ROLE_INPUT, read_values, ARRAY_SOURCES " " EXTENT_KEYS },
        { "scalars", ROLE_SCALAR, read_scalar, "value dtype" },
        { "outputs", ROLE_OUTPUT, read_output,
          "expect formula agree initial " TOLERANCE_KEYS " " EXTENT_KEYS },
        { "scratch", ROLE_SCRATCH, read_workspace, ARRAY_SOURCES " " EXTENT_KEYS },
        { "shared", ROLE_SHARED, read_workspace, EXTENT_KEYS },
    };
    uint64_t bytes = 0;
    for (size_t s = 0; s < G_N_ELEMENTS(sections); s++) {
        const Node *section = node_get(root, sections[s].section);
        if (!node_is_blank(section) && !node_is(reader, section, NODE_MAPPING, sections[s].section))
            return false;
        if (sections[s].role == ROLE_OUTPUT && !node_length(section))
            return refuse(reader, root->line, "the case has no 'outputs'");
        for (unsigned i = 0; i < node_length(section); i++) {
            const Node *key = node_key(section, i), *node = node_at(section, i);
            ArrayHints hints;
            if (!check_name(reader, key, test) ||
                (node->kind == NODE_MAPPING &&
                 !node_has_only(reader, node, key->text, sections[s].keys)) ||
                !read_hints(reader, node, test, &hints))
                return false;
            Port *port =
                g_memdup2(&(Port){ g_strdup(key->text), key->line, sections[s].role, hints.type },
                          sizeof(Port));
            g_ptr_array_add(test->ports, port);
            if (!sections[s].read(reader, node, hints, test, port) ||
                !array_fits(reader, port->line, port->type, port_count(port)))
                return false;
            bytes += port_bytes(port);
        }
    }
    g_ptr_array_sort(test->ports, compare_roles);
    if (bytes > CEILING_TOTAL_BYTES)
        return refuse(reader, root->line, "the case's arrays pass the limit of %u GiB in all",
                      (unsigned)(CEILING_TOTAL_BYTES >> 30));
    return agreeing_bytes(test) <= CEILING_AGREEING_BYTES ||
           refuse(reader, node_get(root, "outputs")->line,
                  "the outputs that must agree pass the limit of %d MiB",
                  CEILING_AGREEING_BYTES >> 20);
}
