/* Reads and writes of one channel of an image. The call's type is the channel's, where u8 stands
 * for a normalised byte. A kernel reads and writes f32 values. */
#include "harness/commands/call_kinds.h"
#include "references/judge/explain_texel.h"

enum { TEXEL_READ, TEXEL_WRITE };

static void add_names(GPtrArray *names)
{
    g_ptr_array_add(names, g_strdup("read"));
    g_ptr_array_add(names, g_strdup("write"));
}

static unsigned types_of(G_GNUC_UNUSED const Call *call)
{
    return TYPES_F32 | TYPES_F16 | DTYPE_BIT(DTYPE_U8);
}

static bool read_call(Call *call, GError **error)
{
    static const char *const readings[] = { "sampled", "loaded", NULL }, *const none[] = { NULL };
    call->writes_texel = call->index == TEXEL_WRITE;
    const char *const *variants = call->writes_texel ? none : readings;
    unsigned index;
    if (!call_read_variant(call, variants, &index, error))
        return false;
    const ImageAccess access = { .channel = call->type, .writes = call->writes_texel };
    call->result_type = image_result_type(&access);
    call->case_name =
        g_strjoin(".", "texture", call->name, call->type == DTYPE_U8 ? "u8.unorm" : call->type_text,
                  variants[index], NULL);
    return call_read_operands(call, texel_operand_type(&access), 1, error);
}

static Explanation explain_result(const Call *call, const Contract *contract, uint64_t got)
{
    const ImageAccess access = { contract->images, call->type, call->writes_texel };
    return explain_texel(&access, call->operands[0], got);
}

const CallKind call_kind_texel = {
    "texture", true, add_names, types_of, read_call, explain_result
};
