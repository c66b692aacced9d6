#include "suites/user/kernels.h"

enum { SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_WORDS = 5 };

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

/* With no size given there is a thread for each element, which is safe only if lengths agree. */
static bool launch_by_element(Reader *reader, const UserCase *test, Launch *launch)
{
    const Port *first = port_at(test->ports, 0);
    for (unsigned i = 0; i < test->ports->len; i++) {
        const Port *port = port_at(test->ports, i);
        if (port->role <= ROLE_OUTPUT && port_count(port) != port_count(first))
            return refuse(
                reader, port->line,
                "wrong length: '%s' has %zu values and '%s' has %zu; if they are meant to "
                "differ, say how many threads run, as in 'launch: {threads: %zu}'",
                port->name, port_count(port), first->name, port_count(first), port_count(port));
    }
    launch->threads[0] = (uint32_t)port_count(first);
    return true;
}

static bool read_launch(Reader *reader, const Node *node, const UserCase *test, Launch *launch)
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

/* The text of a kernel, or a SPIR-V module, and where it came from. */
static GString *read_code(Reader *reader, const Node *node, const UserCase *test, bool is_binary,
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

static void add_argument(UserKernel *kernel, const Port *port)
{
    static const ParamKind kinds[ROLE_COUNT] = { PARAM_INPUT, PARAM_OUTPUT, PARAM_OUTPUT,
                                                 PARAM_SCALAR, PARAM_SHARED };
    g_autofree char *name = dialect_parameter_name(port);
    kernel_add_param(kernel->kernel, (Param){ kinds[port->role], name, port->type,
                                              port->role == ROLE_SHARED ? port_count(port) : 0 });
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
    g_autoptr(GString) code = read_code(reader, node, test, false, dialect, &line);
    if (!code)
        return false;
    dialect->kernel = kernel_new(NULL, 1, "dialect");
    dialect->kernel->origin = (Origin){ dialect->file, line };
    dialect->arguments = g_ptr_array_new();
    for (unsigned i = 0; i < test->ports->len; i++)
        add_argument(dialect, port_at(test->ports, i));
    dialect->is_elementwise = dialect_is_elementwise(code->str, test);
    return dialect_translate(reader, code->str, test, dialect->kernel);
}

static bool is_for_vulkan(Language language)
{
    return language == LANGUAGE_GLSL || language == LANGUAGE_SPIRV;
}

/* What a shader appears to declare. The backend reads it properly, and refuses a wrong guess. */
static void guess_local_size(const Native *native, uint32_t size[3])
{
    enum { EXECUTION_MODE_OF_SIX_WORDS = 6 << 16 | 16, LOCAL_SIZE = 17 };
    const uint32_t *words = (const uint32_t *)native->code;
    for (size_t i = SPIRV_HEADER_WORDS;
         native->language == LANGUAGE_SPIRV && i + 6 <= native->bytes / 4;
         i += MAX(words[i] >> 16, 1)) {
        if (words[i] == EXECUTION_MODE_OF_SIX_WORDS && words[i + 2] == LOCAL_SIZE && !size[0])
            memcpy(size, &words[i + 3], 3 * sizeof *size);
    }
    for (int axis = 0; native->language == LANGUAGE_GLSL && axis < 3; axis++) {
        char key[] = "local_size_x";
        key[sizeof key - 2] = "xyz"[axis];
        const char *at = strstr(native->code, key);
        if (at) {
            at += strlen(key);
            size[axis] = (uint32_t)g_ascii_strtoull(at + strspn(at, " \t="), NULL, 0);
            size[0] = MAX(size[0], axis > 0);
        }
    }
}

static bool size_native(Reader *reader, unsigned line, const Launch *launch, Native *native)
{
    memcpy(native->group, launch->group_size, sizeof native->group);
    memcpy(native->grid, launch->groups, sizeof native->grid);
    if (launch->groups[0])
        return native->group[0] || is_for_vulkan(native->language) ||
               refuse(reader, line, "'groups' needs a 'group_size'");
    if (!native->group[0])
        guess_local_size(native, native->group);
    /* A size that divides the launch spares the kernel a test of its index. */
    if (!native->group[0])
        native->group[0] = MIN(launch->threads[0] & -launch->threads[0], DEFAULT_GROUP_SIZE);
    for (int axis = 0; axis < 3; axis++)
        native->grid[axis] = (MAX(launch->threads[axis], 1) - 1) / MAX(native->group[axis], 1) + 1;
    return true;
}

static bool read_arguments(Reader *reader, const Node *list, const UserCase *test,
                           UserKernel *kernel)
{
    const GPtrArray *ports = test->ports;
    g_autofree const char **names = g_new0(const char *, ports->len + 1);
    kernel->arguments = g_ptr_array_new();
    for (unsigned i = 0; i < ports->len; i++) {
        names[i] = port_at(ports, i)->name;
        if (!list && port_at(ports, i)->role != ROLE_SHARED)
            add_argument(kernel, port_at(ports, i));
    }
    if (node_many(list) > CEILING_KEYS)
        return refuse(reader, list->line, "more than the limit of %d arguments", CEILING_KEYS);
    for (unsigned i = 0; i < node_many(list); i++) {
        const Node *name = node_one_of_many(list, i);
        if (!node_is(reader, name, NODE_SCALAR, "an argument"))
            return false;
        const Port *port = port_find(test, name->text);
        if (!port)
            return refuse_word(reader, name->line, "argument", name->text, names);
        if (port->role == ROLE_SHARED && is_for_vulkan(kernel->kernel->native->language))
            return refuse(reader, name->line, "a shader declares its own shared arrays");
        add_argument(kernel, port);
    }
    for (unsigned i = 0; list && i < ports->len; i++) {
        if (port_at(ports, i)->role == ROLE_OUTPUT &&
            !g_ptr_array_find(kernel->arguments, ports->pdata[i], NULL))
            return refuse(reader, list->line, "the output '%s' is not among the arguments",
                          names[i]);
    }
    return true;
}

static GStrv read_options(Reader *reader, const Node *list, Language language, Dtype type)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (unsigned i = 0; i < node_many(list); i++) {
        const Node *node = node_one_of_many(list, i);
        if (!node_is(reader, node, NODE_SCALAR, "an option"))
            return NULL;
        g_autofree char *text = expand_type(node->text, type);
        g_auto(GStrv) words = g_strsplit_set(text, list == node ? " \t\n" : "", -1);
        for (char **word = words; *word; word++) {
            if (**word && language == LANGUAGE_GLSL && !g_str_has_prefix(*word, "-D"))
                refuse(reader, node->line, "GLSL takes only -DNAME[=VALUE], not '%.80s'", *word);
            if (**word)
                g_strv_builder_add(options, *word);
        }
    }
    return reader->error ? NULL : g_strv_builder_end(options);
}

static bool mentions_type(const Node *node)
{
    for (unsigned i = 0; i < node_many(node); i++) {
        const char *text = node_one_of_many(node, i)->text;
        if (text && strstr(text, "$T"))
            return true;
    }
    return false;
}

static bool read_native(Reader *reader, const Node *root, const Node *node, Language language,
                        UserCase *test)
{
    static const char *const keys[LANGUAGE_COUNT] = {
        [LANGUAGE_OPENCL_C] = "source file entry arguments launch options",
        [LANGUAGE_GLSL] = "source file entry arguments launch options passing",
        [LANGUAGE_SPIRV] = "file entry arguments launch passing",
        [LANGUAGE_CUDA] = "source file entry arguments launch options",
        [LANGUAGE_HIP] = "source file entry arguments launch options",
    };
    if (!node_has_only(reader, node, "a native kernel", keys[language]))
        return false;
    const Node *entry = is_for_vulkan(language) ? node_get(node, "entry")
                                                : node_require(reader, node, "the kernel", "entry");
    if (reader->error || (entry && !node_is(reader, entry, NODE_SCALAR, "'entry'")))
        return false;
    if (entry && language == LANGUAGE_GLSL && strcmp(entry->text, "main") != 0)
        return refuse(reader, entry->line, "GLSL's entry point is always 'main'");
    /* One text cannot be right for buffers of several types. */
    if (node_many(node_get(root, "dtypes")) + node_many(node_get(root, "dtype")) > 1 &&
        !mentions_type(entry) && !mentions_type(node_get(node, "file")) &&
        !mentions_type(node_get(node, "options")))
        return refuse(reader, node->line,
                      "the case has several types, so put $T in the kernel's 'entry', 'file' or "
                      "'options'");

    UserKernel *kernel = &test->natives[language];
    const Node *given = node_get(node_get(node, "launch") ? node : root, "launch");
    const Node *passing = node_get(node, "passing");
    Launch launch;
    unsigned line;
    g_autoptr(GString) code =
        read_code(reader, node, test, language == LANGUAGE_SPIRV, kernel, &line);
    g_auto(GStrv) options = read_options(reader, node_get(node, "options"), language, test->type);
    if (!code || !options || !read_launch(reader, given, test, &launch))
        return false;
    g_autofree char *entry_name = expand_type(entry ? entry->text : "main", test->type);
    Native native = { language, code->str, code->len, entry_name, (const char *const *)options };
    if (!size_native(reader, given ? given->line : node->line, &launch, &native))
        return false;
    kernel->kernel = kernel_new_native(&native, "native");
    kernel->kernel->origin = (Origin){ kernel->file, line };
    for (unsigned i = 0; i < node_many(passing); i++) {
        int way =
            node_choose(reader, node_one_of_many(passing, i), "way of passing", "slots uniform");
        kernel->kernel->passing.slots |= way == 0;
        kernel->kernel->passing.uniform |= way == 1;
    }
    return !reader->error && read_arguments(reader, node_get(node, "arguments"), test, kernel);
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
