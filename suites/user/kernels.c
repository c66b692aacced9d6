#include "suites/user/kernels.h"

#include "suites/user/broadcast.h"

enum { SPIRV_MAGIC = 0x07230203 };

/* In the order of Language. */
#define LANGUAGE_KEYS "opencl glsl spirv cuda hip"

static bool read_axes(Reader *reader, const Node *launch, const char *key, uint32_t axes[3])
{
    const Node *node = node_get(launch, key);
    if (node && (node_many(node) < 1 || node_many(node) > 3))
        return refuse(reader, node->line, "'%s' is a number, or a list of up to three", key);
    for (unsigned axis = 0; axis < node_many(node); axis++) {
        uint64_t size;
        if (!read_count(reader, node_one_of_many(node, axis), key, 1, INT32_MAX, &size))
            return false;
        axes[axis] = (uint32_t)size;
    }
    return true;
}

/* With no size given there is a thread for each element of the outputs. That is safe only if every
 * input has as many elements, or a formula says how it is broadcast. */
static bool launch_by_element(Reader *reader, const UserCase *test, Launch *launch)
{
    const Port *first = NULL;
    for (unsigned i = 0; i < test->ports->len; i++) {
        const Port *port = port_at(test->ports, i);
        if (port->role > ROLE_OUTPUT || (port->role == ROLE_INPUT && is_broadcast(test, port)))
            continue;
        first = first ? first : port;
        if (port_count(port) != port_count(first))
            return refuse(
                reader, port->line,
                "wrong length: '%s' has %zu values and '%s' has %zu; if they are meant to "
                "differ, say how many threads run, as in 'launch: {threads: %zu}'",
                port->name, port_count(port), first->name, port_count(first), port_count(port));
        launch->threads[0] = (uint32_t)port_count(first);
    }
    return true;
}

bool read_launch(Reader *reader, const Node *node, const UserCase *test, Launch *launch)
{
    const Node *ignored;
    *launch = (Launch){ 0 };
    if (node && (!node_has_only(reader, node, "'launch'", "threads groups group_size") ||
                 !read_axes(reader, node, "threads", launch->threads) ||
                 !read_axes(reader, node, "groups", launch->groups) ||
                 !read_axes(reader, node, "group_size", launch->group_size)))
        return false;
    if (node_which(reader, node, "threads groups", &ignored) < 0)
        return !reader->error && launch_by_element(reader, test, launch);
    return true;
}

GString *read_kernel_code(Reader *reader, const Node *node, const UserCase *test, bool is_binary,
                          UserKernel *kernel, unsigned *line)
{
    const Node *source = node;
    int which = node->kind == NODE_MAPPING ? node_which(reader, node, "source file", &source) : 0;
    if (which < 0 || (is_binary && which == 0)) {
        refuse(reader, node->line, "the kernel needs %s'file'",
               is_binary ? "a " : "a 'source' or a ");
        return NULL;
    }
    if (!node_is(reader, source, NODE_SCALAR, which ? "a file's name" : "a kernel's source"))
        return NULL;
    *line = which ? 1 : source->text_line;
    if (which == 0) {
        kernel->file = g_strdup(reader->path);
        return reader_hold(reader, source->line, source->bytes) ? g_string_new(source->text) : NULL;
    }

    g_autofree char *name = expand_type(source->text, test->type);
    kernel->file = reader_locate(reader, name);
    GBytes *file = reader_file(reader, source->line, kernel->file, CEILING_TEXT_BYTES);
    if (!file || !reader_hold(reader, source->line, g_bytes_get_size(file)))
        return NULL;
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    g_autoptr(GString) code = g_string_new_len(bytes, (gssize)size);
    if (is_binary) {
        if (size % 4 || size / 4 < SPIRV_HEADER_WORDS ||
            *(const uint32_t *)code->str != SPIRV_MAGIC)
            refuse(reader, source->line, "%s is not a little-endian SPIR-V binary", kernel->file);
    } else if (!size || strlen(code->str) != size) {
        refuse(reader, source->line, "%s is %s", kernel->file, size ? "not UTF-8 text" : "empty");
    } else {
        size_t from = g_str_has_prefix(code->str, "\xef\xbb\xbf") ? 3 : 0, to = 0;
        for (; from < size; from++) {
            if (code->str[from] != '\r' || code->str[from + 1] != '\n')
                code->str[to++] = code->str[from];
        }
        g_string_truncate(code, to);
    }
    return reader->error ? NULL : g_steal_pointer(&code);
}

void user_kernel_add_argument(UserKernel *kernel, const Port *port)
{
    static const ParamKind kinds[ROLE_COUNT] = { PARAM_INPUT, PARAM_OUTPUT, PARAM_OUTPUT,
                                                 PARAM_SCALAR, PARAM_SHARED };
    g_autofree char *name =
        kernel->kernel->native ? g_strdup(port->name) : dialect_parameter_name(port);
    bool is_zero = port->role == ROLE_SCALAR && !((Part *)port->values.parts->pdata[0])->low;
    kernel_add_param(kernel->kernel,
                     (Param){ kinds[port->role], name, port->type,
                              port->role == ROLE_SHARED ? port_count(port) : 0,
                              .must_be_written = port->role == ROLE_OUTPUT && !port->values.parts,
                              .is_zero = is_zero });
    g_ptr_array_add(kernel->arguments, (void *)port);
}

static bool read_dialect(Reader *reader, const Node *root, UserCase *test)
{
    const Node *node = node_get(root, "kernel"), *given = node_get(root, "launch");
    UserKernel *dialect = &test->dialect;
    Launch *launch = &test->launch;
    if ((node->kind == NODE_MAPPING && !node_has_only(reader, node, "'kernel'", "source file")) ||
        !read_launch(reader, given, test, launch))
        return false;
    if (launch->groups[0] && !launch->group_size[0])
        return refuse(reader, given->line, "'groups' needs a 'group_size'");
    if (axes_product(launch->threads) > INT32_MAX ||
        axes_product(launch->groups) * axes_product(launch->group_size) > INT32_MAX)
        return refuse(reader, given->line, "more than the limit of %d threads", INT32_MAX);
    unsigned line;
    g_autoptr(GString) code = read_kernel_code(reader, node, test, false, dialect, &line);
    if (!code)
        return false;
    dialect->kernel = kernel_new(NULL, 1, "dialect");
    dialect->kernel->origin = (SourceLocation){ dialect->file, line };
    dialect->arguments = g_ptr_array_new();
    for (unsigned i = 0; i < test->ports->len; i++)
        user_kernel_add_argument(dialect, port_at(test->ports, i));
    return dialect_translate(reader, code->str, test, dialect);
}

bool read_kernels(Reader *reader, const Node *root, UserCase *test)
{
    const Node *natives = node_get(root, "native"), *ignored;
    if (natives && !node_has_only(reader, natives, "'native'", LANGUAGE_KEYS))
        return false;
    if (!node_get(root, "kernel") && !node_length(natives))
        return refuse(reader, root->line, "the case has no 'kernel' and nothing under 'native'");
    node_which(reader, natives, "glsl spirv", &ignored);
    g_auto(GStrv) keys = g_strsplit(LANGUAGE_KEYS, " ", -1);
    for (Language language = 0; language < LANGUAGE_COUNT && !reader->error; language++) {
        if (node_get(natives, keys[language]))
            read_native(reader, root, node_get(natives, keys[language]), language, test);
    }
    return !reader->error && (!node_get(root, "kernel") || read_dialect(reader, root, test));
}

void user_kernel_clear(UserKernel *kernel)
{
    g_clear_pointer(&kernel->kernel, kernel_free);
    g_clear_pointer(&kernel->arguments, g_ptr_array_unref);
    g_free(kernel->file);
}
