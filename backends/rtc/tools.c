/* Runs nvcc and ptxas, from the toolkit that has NVRTC's headers or else from the search path. */
#include "backends/rtc/ptx.h"
#include "backends/rtc/temporary.h"

#include <errno.h>
#include <unistd.h>

static char *find_tool(const Compiler *compiler, const char *name, GError **error)
{
    g_autofree char *beside = compiler->include_folder ? g_build_filename(compiler->include_folder,
                                                                          "..", "bin", name, NULL)
                                                       : NULL;
    char *path = beside ? g_find_program_in_path(beside) : NULL;
    path = path ? path : g_find_program_in_path(name);
    if (!path)
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                    "the case needs %s, which was not found; set CUDA_HOME to a whole toolkit",
                    name);
    return path;
}

/* `command` gets the files for the source and the output. It runs in `folder`, and keeps its own
 * temporary files there. Returns the output, with a NUL added. */
static GBytes *run_tool(GPtrArray *command, const TemporaryFolder *folder, const char *file_name,
                        const char *source, char **log, GError **error)
{
    g_autofree char *input = g_build_filename(folder, file_name, NULL);
    g_autofree char *output = g_build_filename(folder, "output", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", ".", true);
    g_ptr_array_add(command, (char *)file_name);
    g_ptr_array_add(command, "-o");
    g_ptr_array_add(command, "output");
    g_ptr_array_add(command, NULL);
    g_autofree char *said = NULL, *bytes = NULL;
    int status;
    size_t size = 0;
    if (g_file_set_contents(input, source, -1, error) &&
        g_spawn_sync(folder, (char **)command->pdata, environment, G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                     NULL, NULL, &said, &status, error) &&
        (status != 0 || !g_file_get_contents(output, &bytes, &size, NULL))) {
        g_autofree char *name = g_path_get_basename(command->pdata[0]);
        g_autofree char *what = g_strconcat(name, " failed", NULL);
        backend_build_failed(error, what, said);
    }
    if (log)
        *log = g_steal_pointer(&said);
    return bytes ? g_bytes_new_take(g_steal_pointer(&bytes), size + 1) : NULL;
}

/* nvcc splits an option's value at commas, and puts it into commands for a shell. So a definition
 * goes into the source, a folder gets a link with a plain name, and any other option that a shell
 * would change is refused. Returns what nvcc is given in the option's place, which may be empty. */
static char *plain_option(const char *option, unsigned number, const TemporaryFolder *folder,
                          GString *source, GError **error)
{
    bool is_folder = g_str_has_prefix(option, "-I/"), is_macro = g_str_has_prefix(option, "-D");
    bool is_plain = !option[strspn(option, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/")];
    if (is_plain && !((is_folder || is_macro) && strchr(option, ',')))
        return g_strdup(option);
    if (is_macro) {
        const char *name = option + strlen("-D"), *value = strchrnul(name, '=');
        g_string_append_printf(source, "#define %.*s %s\n", (int)(value - name), name,
                               *value ? value + 1 : "1");
        return g_strdup("");
    }
    g_autofree char *link = g_strdup_printf("%s/include-%u", folder, number);
    if (!is_folder)
        backend_mismatch(error, "nvcc would let a shell change the option '%s'", option);
    else if (symlink(option + strlen("-I"), link) != 0)
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "cannot create %s: %s", link,
                    g_strerror(errno));
    else
        return g_strdup_printf("-Iinclude-%u", number);
    return NULL;
}

/* A variable that holds the address of each entry point makes nvcc instantiate it, and shows its
 * name in the PTX. */
void nvcc_translate(const Context *context, CompileUnit *unit)
{
    g_autofree char *nvcc = find_tool(context->compiler, "nvcc", &unit->refusal);
    g_autoptr(TemporaryFolder) folder = nvcc ? temporary_folder_new(&unit->refusal) : NULL;
    if (!folder)
        return;
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, nvcc);
    g_ptr_array_add(command, "--ptx");
    for (unsigned i = 0; i < unit->options->len; i++) {
        const char *given = unit->options->pdata[i];
        /* -D and its definition may be two words. */
        bool is_split = g_str_equal(given, "-D") && i + 1 < unit->options->len;
        g_autofree char *whole =
            g_strconcat(given, is_split ? unit->options->pdata[++i] : "", NULL);
        char *option = plain_option(whole, i, folder, source, &unit->refusal);
        if (!option)
            return;
        g_ptr_array_add(options, option);
        if (*option)
            g_ptr_array_add(command, option);
    }
    g_string_append_printf(source, "%s\n#line 1 \"entry\"\n", unit->source);
    for (unsigned i = 0; i < unit->entries->len; i++)
        g_string_append_printf(source,
                               "extern \"C\" { __device__ void *gc_entry_%u = (void *)(%s); }\n", i,
                               (const char *)unit->entries->pdata[i]);
    g_autoptr(GBytes) ptx =
        run_tool(command, folder, "kernel.cu", source->str, NULL, &unit->refusal);
    if (!ptx)
        return;
    g_free(unit->source);
    unit->source = g_strdup(g_bytes_get_data(ptx, NULL));
    unit->language = LANGUAGE_PTX;
    g_ptr_array_set_size(unit->options, 1);
    for (unsigned i = 0; i < unit->entries->len; i++) {
        g_autofree char *start = g_strdup_printf(" gc_entry_%u = ", i);
        const char *name = strstr(unit->source, start);
        if (!name)
            continue;
        name += strlen(start);
        g_free(unit->entries->pdata[i]);
        unit->entries->pdata[i] = g_strndup(name, strcspn(name, ";"));
    }
}

GBytes *ptxas_assemble(const Context *context, const CompileUnit *unit, char **log, GError **error)
{
    g_autofree char *ptxas = find_tool(context->compiler, "ptxas", error);
    g_autoptr(TemporaryFolder) folder = ptxas ? temporary_folder_new(error) : NULL;
    if (!folder)
        return NULL;
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, ptxas);
    g_ptr_array_add(command, "--verbose");
    g_ptr_array_add(command, "--gpu-name");
    g_ptr_array_add(command, strchr(unit->options->pdata[0], '=') + 1);
    return run_tool(command, folder, "kernel.ptx", unit->source, log, error);
}
