/* Runs nvcc and ptxas, from the toolkit that has NVRTC's headers or else from the search path. */
#include "backends/rtc/ptx.h"

#include <glib/gstdio.h>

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

/* `command` gets the files for the source and the output. Returns the output, with a NUL added. */
static GBytes *run_tool(GPtrArray *command, const char *file_name, const char *source, char **log,
                        GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("gpuconform-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *input = g_build_filename(folder, file_name, NULL);
    g_autofree char *output = g_build_filename(folder, "output", NULL);
    g_ptr_array_add(command, input);
    g_ptr_array_add(command, "-o");
    g_ptr_array_add(command, output);
    g_ptr_array_add(command, NULL);
    g_autofree char *said = NULL, *bytes = NULL;
    int status;
    size_t size = 0;
    if (g_file_set_contents(input, source, -1, error) &&
        g_spawn_sync(NULL, (char **)command->pdata, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                     NULL, &said, &status, error) &&
        (status != 0 || !g_file_get_contents(output, &bytes, &size, NULL))) {
        g_autofree char *name = g_path_get_basename(command->pdata[0]);
        g_autofree char *what = g_strconcat(name, " failed", NULL);
        g_autoptr(GString) shown = g_string_new(said);
        g_string_replace(shown, input, file_name, 0);
        backend_build_failed(error, what, shown->str);
    }
    g_unlink(input);
    g_unlink(output);
    g_rmdir(folder);
    if (log)
        *log = g_steal_pointer(&said);
    return bytes ? g_bytes_new_take(g_steal_pointer(&bytes), size + 1) : NULL;
}

/* A variable that holds the address of each entry point makes nvcc instantiate it, and shows its
 * name in the PTX. */
void nvcc_translate(const Context *context, CompileUnit *unit)
{
    g_autofree char *nvcc = find_tool(context->compiler, "nvcc", &unit->refusal);
    if (!nvcc)
        return;
    g_autoptr(GString) source = g_string_new(unit->source);
    g_string_append(source, "\n#line 1 \"entry\"\n");
    for (unsigned i = 0; i < unit->entries->len; i++)
        g_string_append_printf(source,
                               "extern \"C\" { __device__ void *gc_entry_%u = (void *)(%s); }\n", i,
                               (const char *)unit->entries->pdata[i]);
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, nvcc);
    g_ptr_array_add(command, "--ptx");
    g_ptr_array_extend(command, unit->options, NULL, NULL);
    g_autoptr(GBytes) ptx = run_tool(command, "kernel.cu", source->str, NULL, &unit->refusal);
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
    if (!ptxas)
        return NULL;
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, ptxas);
    g_ptr_array_add(command, "--verbose");
    g_ptr_array_add(command, "--gpu-name");
    g_ptr_array_add(command, strchr(unit->options->pdata[0], '=') + 1);
    return run_tool(command, "kernel.ptx", unit->source, log, error);
}
