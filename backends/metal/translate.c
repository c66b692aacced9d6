/* repro.template makes the same calls. */
#include "backends/metal/translate.h"

#include "backends/backend.h"

#include <spirv_cross_c.h>

static bool compile(spvc_context context, GBytes *spirv, const char *entry, const char **source)
{
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    return !spvc_context_parse_spirv(context, g_bytes_get_data(spirv, NULL),
                                     g_bytes_get_size(spirv) / 4, &parsed) &&
           !spvc_context_create_compiler(context, SPVC_BACKEND_MSL, parsed,
                                         SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) &&
           !spvc_compiler_set_entry_point(compiler, entry, SpvExecutionModelGLCompute) &&
           !spvc_compiler_create_compiler_options(compiler, &options) &&
           !spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_MSL_VERSION,
                                           SPVC_MAKE_MSL_VERSION(3, 0, 0)) &&
           !spvc_compiler_install_compiler_options(compiler, options) &&
           !spvc_compiler_compile(compiler, source);
}

/* Where SPIRV-Cross cannot translate something, it often leaves a mark and reports success. */
static char *find_gap(const char *source)
{
    g_autoptr(GRegex) mark =
        g_regex_new("// unimplemented .*|unsupported_GLSLstd450\\w+|unsupported-built-in|"
                    "\\bunknown_type\\b",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(mark, source, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

char *metal_translate(GBytes *spirv, const char *entry, GError **error)
{
    spvc_context context;
    if (spvc_context_create(&context) != SPVC_SUCCESS) {
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "spvc_context_create failed");
        return NULL;
    }
    const char *source = NULL;
    bool is_compiled = compile(context, spirv, entry, &source);
    g_autofree char *gap = is_compiled ? find_gap(source) : NULL;
    char *translated = is_compiled && !gap ? g_strdup(source) : NULL;
    g_autofree char *what = g_strconcat(
        gap ? "SPIRV-Cross leaves a gap in its translation: " : "SPIRV-Cross refuses the module: ",
        gap ? gap : spvc_context_get_last_error_string(context), NULL);
    if (!translated)
        backend_build_failed(error, what, NULL);
    spvc_context_destroy(context);
    return translated;
}

char *metal_translator_version(void)
{
    unsigned major, minor, patch;
    spvc_get_version(&major, &minor, &patch);
    return g_strdup_printf("SPIRV-Cross API %u.%u.%u", major, minor, patch);
}
