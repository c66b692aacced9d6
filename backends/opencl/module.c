/* A driver need not describe the parameters of a kernel that came as SPIR-V, so they are read from
 * the module. It declares everything before its first use, so one pass is enough. */
#include "backends/opencl/module.h"

#include <spirv/unified1/spirv.h>

enum { HEADER_WORDS = 5, OP_TYPE_UNTYPED_POINTER = 4417 };

/* What is known of an id. */
typedef struct IdFacts {
    char *name;
    bool is_packed, is_by_value, is_read_only;
    uint32_t value; /* of a constant */
    /* The rest describes a type. */
    ParameterKind kind;
    size_t bytes, alignment; /* 0 where they are unknown */
    const char *spelling;
    const struct IdFacts *pointee;
    ImageKind image;
    bool is_write_only;
} IdFacts;

typedef struct {
    KernelModule *module;
    const char *entry;
    uint32_t entry_id, function_id;
    GHashTable *ids;
    const uint32_t *words; /* of the current instruction */
    unsigned length;
} ModuleReader;

static uint32_t word_at(const ModuleReader *reader, unsigned index)
{
    return index < reader->length ? reader->words[index] : 0;
}

static char *text_at(const ModuleReader *reader, unsigned index)
{
    unsigned start = MIN(index, reader->length);
    return g_strndup((const char *)&reader->words[start], (size_t)4 * (reader->length - start));
}

static IdFacts *id_at(const ModuleReader *reader, unsigned index)
{
    void *id = GUINT_TO_POINTER(word_at(reader, index));
    IdFacts *facts = g_hash_table_lookup(reader->ids, id);
    if (!facts) {
        facts = g_memdup2(&(IdFacts){ .spelling = "type" }, sizeof *facts);
        g_hash_table_insert(reader->ids, id, facts);
    }
    return facts;
}

static void facts_free(void *facts)
{
    g_free(((IdFacts *)facts)->name);
    g_free(facts);
}

static void set_type(IdFacts *type, ParameterKind kind, size_t bytes, size_t alignment,
                     const char *spelling)
{
    type->kind = kind;
    type->bytes = bytes;
    type->alignment = alignment;
    type->spelling = g_intern_string(spelling);
}

static void read_scalar(const ModuleReader *reader, bool is_float)
{
    size_t bytes = word_at(reader, 2) / 8;
    g_autofree char *spelling = g_strdup_printf("%c%u", is_float ? 'f' : 'i', word_at(reader, 2));
    set_type(id_at(reader, 1), is_float ? TAKES_FLOAT : TAKES_INTEGER, bytes, bytes, spelling);
}

static void read_vector(const ModuleReader *reader)
{
    uint32_t lanes = word_at(reader, 3);
    size_t bytes = id_at(reader, 2)->bytes * (lanes == 3 ? 4 : lanes);
    g_autofree char *spelling = g_strdup_printf("%.16sx%u", id_at(reader, 2)->spelling, lanes);
    set_type(id_at(reader, 1), TAKES_OTHER_VALUE, bytes, bytes, spelling);
}

static void read_struct(const ModuleReader *reader)
{
    IdFacts *type = id_at(reader, 1);
    size_t bytes = 0, widest = 1;
    bool is_known = true;
    for (unsigned i = 2; i < reader->length; i++) {
        const IdFacts *member = id_at(reader, i);
        size_t alignment = type->is_packed ? 1 : MAX(member->alignment, 1);
        bytes = (bytes + alignment - 1) / alignment * alignment + member->bytes;
        widest = MAX(widest, alignment);
        is_known &= member->bytes != 0;
    }
    set_type(type, TAKES_OTHER_VALUE, is_known ? (bytes + widest - 1) / widest * widest : 0, widest,
             "struct");
}

static void read_image(const ModuleReader *reader)
{
    static const ImageKind kinds[] = { [SpvDim1D] = IMAGE_1D,
                                       [SpvDim2D] = IMAGE_2D,
                                       [SpvDim3D] = IMAGE_3D,
                                       [SpvDimBuffer] = IMAGE_TEXELS };
    enum { DIM = 3, DEPTH, ARRAYED, MULTISAMPLED, ACCESS = 9 };
    IdFacts *type = id_at(reader, 1);
    bool is_plain = word_at(reader, DIM) < G_N_ELEMENTS(kinds) && word_at(reader, DEPTH) != 1 &&
                    !word_at(reader, ARRAYED) && !word_at(reader, MULTISAMPLED);
    type->image = is_plain ? kinds[word_at(reader, DIM)] : IMAGE_NONE;
    type->is_read_only = word_at(reader, ACCESS) == SpvAccessQualifierReadOnly;
    type->is_write_only = word_at(reader, ACCESS) == SpvAccessQualifierWriteOnly;
    set_type(type, type->image ? TAKES_IMAGE : TAKES_OBJECT, 0, 0, "image");
}

static void read_pointer(const ModuleReader *reader)
{
    uint32_t storage = word_at(reader, 2);
    ParameterKind kind = storage == SpvStorageClassCrossWorkgroup    ? TAKES_GLOBAL
                         : storage == SpvStorageClassUniformConstant ? TAKES_CONSTANT
                         : storage == SpvStorageClassWorkgroup       ? TAKES_LOCAL
                                                                     : TAKES_UNKNOWN;
    IdFacts *type = id_at(reader, 1);
    size_t bytes = reader->module->pointer_bytes;
    type->pointee = id_at(reader, 3);
    g_autofree char *spelling = g_strdup_printf("%.16s*", type->pointee->spelling);
    set_type(type, kind, bytes, bytes, spelling);
}

static void read_decoration(const ModuleReader *reader)
{
    IdFacts *target = id_at(reader, 1);
    bool is_attribute = word_at(reader, 2) == SpvDecorationFuncParamAttr;
    target->is_packed |= word_at(reader, 2) == SpvDecorationCPacked;
    target->is_by_value |= is_attribute && word_at(reader, 3) == SpvFunctionParameterAttributeByVal;
    target->is_read_only |=
        is_attribute && word_at(reader, 3) == SpvFunctionParameterAttributeNoWrite;
}

static void read_group_decoration(const ModuleReader *reader)
{
    const IdFacts *group = id_at(reader, 1);
    for (unsigned i = 2; i < reader->length; i++) {
        IdFacts *target = id_at(reader, i);
        target->is_packed |= group->is_packed;
        target->is_by_value |= group->is_by_value;
        target->is_read_only |= group->is_read_only;
    }
}

static void read_entry_point(ModuleReader *reader)
{
    KernelModule *module = reader->module;
    char *name = text_at(reader, 3);
    g_ptr_array_add(module->kernels, name);
    if (module->parameters || strcmp(name, reader->entry) != 0)
        return;
    reader->entry_id = word_at(reader, 2);
    module->parameters = opencl_new_parameters(0);
}

/* Compilers pass a struct by value as a pointer with the ByVal attribute. */
static void read_parameter(const ModuleReader *reader)
{
    const IdFacts *type = id_at(reader, 1), *own = id_at(reader, 2);
    if (own->is_by_value && type->pointee)
        type = type->pointee;
    KernelParameter parameter = { type->kind,
                                  type->pointee ? 0 : type->bytes,
                                  own->is_read_only || type->is_read_only,
                                  g_strjoin(" ", type->spelling, own->name, NULL),
                                  type->image,
                                  type->is_write_only };
    g_array_append_val(reader->module->parameters, parameter);
}

static void read_instruction(ModuleReader *reader)
{
    KernelModule *module = reader->module;
    uint32_t opcode = *reader->words & SpvOpCodeMask, first = word_at(reader, 1);
    switch (opcode) {
    case SpvOpCapability:
        g_array_append_val(module->capabilities, first);
        break;
    case SpvOpExtension:
        g_ptr_array_add(module->extensions, text_at(reader, 1));
        break;
    case SpvOpMemoryModel:
        module->pointer_bytes = first == SpvAddressingModelPhysical64   ? 8
                                : first == SpvAddressingModelPhysical32 ? 4
                                                                        : 0;
        break;
    case SpvOpEntryPoint:
        read_entry_point(reader);
        break;
    case SpvOpName:
        g_free(id_at(reader, 1)->name);
        id_at(reader, 1)->name = text_at(reader, 2);
        break;
    case SpvOpDecorate:
        read_decoration(reader);
        break;
    case SpvOpGroupDecorate:
        read_group_decoration(reader);
        break;
    case SpvOpConstant:
        id_at(reader, 2)->value = word_at(reader, 3);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        read_scalar(reader, opcode == SpvOpTypeFloat);
        break;
    case SpvOpTypeVector:
        read_vector(reader);
        break;
    case SpvOpTypeArray:
        set_type(id_at(reader, 1), TAKES_OTHER_VALUE,
                 id_at(reader, 2)->bytes * id_at(reader, 3)->value, id_at(reader, 2)->alignment,
                 "array");
        break;
    case SpvOpTypeStruct:
        read_struct(reader);
        break;
    case SpvOpTypePointer:
    case OP_TYPE_UNTYPED_POINTER:
        read_pointer(reader);
        break;
    case SpvOpTypeImage:
        read_image(reader);
        break;
    case SpvOpTypeSampler:
        set_type(id_at(reader, 1), TAKES_SAMPLER, 0, 0, "sampler");
        break;
    case SpvOpTypePipe:
    case SpvOpTypeQueue:
        set_type(id_at(reader, 1), TAKES_OBJECT, 0, 0, "object");
        break;
    case SpvOpFunction:
        reader->function_id = word_at(reader, 2);
        break;
    case SpvOpFunctionParameter:
        if (module->parameters && reader->function_id == reader->entry_id)
            read_parameter(reader);
        break;
    default:
        break;
    }
}

KernelModule *kernel_module_read(GBytes *spirv, const char *entry)
{
    size_t bytes;
    const uint32_t *words = g_bytes_get_data(spirv, &bytes);
    KernelModule module = {
        words[1],
        .capabilities = g_array_new(false, false, sizeof(uint32_t)),
        .extensions = g_ptr_array_new_with_free_func(g_free),
        .kernels = g_ptr_array_new_with_free_func(g_free),
    };
    g_autoptr(GHashTable) ids = g_hash_table_new_full(NULL, NULL, NULL, facts_free);
    ModuleReader reader = { &module, entry, .ids = ids };
    for (size_t at = HEADER_WORDS; at < bytes / 4; at += reader.length) {
        reader.words = &words[at];
        reader.length = words[at] >> SpvWordCountShift;
        if (!reader.length || reader.length > bytes / 4 - at)
            break;
        read_instruction(&reader);
    }
    return g_memdup2(&module, sizeof module);
}

void kernel_module_free(KernelModule *module)
{
    g_array_unref(module->capabilities);
    g_ptr_array_unref(module->extensions);
    g_ptr_array_unref(module->kernels);
    g_clear_pointer(&module->parameters, g_array_unref);
    g_free(module);
}
