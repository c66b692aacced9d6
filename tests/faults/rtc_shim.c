/* Stands in for hiprtc or NVRTC, and hands each call to the library that REAL_RTC names. It
 * rewrites FAULT_FROM as FAULT_TO in the source and the options, where an empty option is dropped.
 * A line for each compilation goes to the file COUNT_BUILDS. The query that FAULT_CALL names
 * fails, and NVRTC claims to build for the architecture FAULT_CAPABILITY. */
#include <dlfcn.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPORT __attribute__((visibility("default")))

typedef int Create(void **program, const char *source, const char *name, int header_count,
                   const char **headers, const char **header_names);
typedef int Compile(void *program, int count, const char **options);
typedef int Lower(void *program, const char *expression, const char **name);
/* Each of the others takes at most two words, and returns one. */
typedef void *Other(void *first, void *second);

static void *real(const char *name)
{
    return dlsym(dlopen(g_getenv("REAL_RTC"), RTLD_NOW), name);
}

static char *rewritten(const char *text)
{
    GString *copy = g_string_new(text);
    if (g_getenv("FAULT_FROM"))
        g_string_replace(copy, g_getenv("FAULT_FROM"), g_getenv("FAULT_TO"), 0);
    return g_string_free(copy, FALSE);
}

static int compile(Compile *next, void *program, int count, const char **options)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        g_autofree char *option = rewritten(options[i]);
        if (*option)
            g_ptr_array_add(kept, g_steal_pointer(&option));
    }
    FILE *builds = g_getenv("COUNT_BUILDS") ? fopen(g_getenv("COUNT_BUILDS"), "a") : NULL;
    if (builds) {
        fputs("built\n", builds);
        fclose(builds);
    }
    return next(program, (int)kept->len, (const char **)kept->pdata);
}

static void *pass(const char *name, void *first, void *second)
{
    const char *claimed = g_getenv("FAULT_CAPABILITY");
    if (g_strcmp0(g_getenv("FAULT_CALL"), name) == 0)
        return GINT_TO_POINTER(1);
    void *result = ((Other *)real(name))(first, second);
    if (claimed && g_str_equal(name, "nvrtcGetSupportedArchs"))
        *(int *)first = (int)strtol(claimed, NULL, 10);
    return result;
}

#define PASS(name)                                                                                 \
    EXPORT Other name;                                                                             \
    void *name(void *first, void *second)                                                          \
    {                                                                                              \
        return pass(#name, first, second);                                                         \
    }

#define COMPILER(prefix)                                                                           \
    EXPORT Create prefix##CreateProgram;                                                           \
    int prefix##CreateProgram(void **program, const char *source, const char *name,                \
                              int header_count, const char **headers, const char **header_names)   \
    {                                                                                              \
        g_autofree char *text = rewritten(source);                                                 \
        return ((Create *)real(__func__))(program, text, name, header_count, headers,              \
                                          header_names);                                           \
    }                                                                                              \
    EXPORT Compile prefix##CompileProgram;                                                         \
    int prefix##CompileProgram(void *program, int count, const char **options)                     \
    {                                                                                              \
        return compile((Compile *)real(__func__), program, count, options);                        \
    }                                                                                              \
    EXPORT Lower prefix##GetLoweredName;                                                           \
    int prefix##GetLoweredName(void *program, const char *expression, const char **name)           \
    {                                                                                              \
        return ((Lower *)real(__func__))(program, expression, name);                               \
    }                                                                                              \
    PASS(prefix##AddNameExpression)                                                                \
    PASS(prefix##Version)                                                                          \
    PASS(prefix##GetErrorString)                                                                   \
    PASS(prefix##DestroyProgram)                                                                   \
    PASS(prefix##GetProgramLogSize)                                                                \
    PASS(prefix##GetProgramLog)

/* clang-format off */
COMPILER(hiprtc)
PASS(hiprtcGetCodeSize)
PASS(hiprtcGetCode)

COMPILER(nvrtc)
PASS(nvrtcGetCUBINSize)
PASS(nvrtcGetCUBIN)
PASS(nvrtcGetPTXSize)
PASS(nvrtcGetPTX)
PASS(nvrtcGetNumSupportedArchs)
PASS(nvrtcGetSupportedArchs)
