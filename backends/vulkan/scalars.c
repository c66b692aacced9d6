/* A shader's push constants or uniform block, against the scalars that its kernel is given. */
#include "backends/vulkan/inspect.h"

typedef struct {
    const Kernel *kernel;
    const Module *module;
    const size_t *offsets; /* of the kernel's parameters */
    const char *member;    /* the name of the block's member that is being checked */
    GError **error;
} Check;

/* A type, and where it lies in the block. */
typedef struct {
    Instruction type;
    uint64_t offset;
    /* The bytes from one column, and from one row, to the next. Both are 0 outside a matrix. */
    uint32_t column_stride, row_stride;
} Place;

static bool is_number(Instruction type)
{
    return instruction_opcode(type) == SPV_OP_TYPE_INT ||
           instruction_opcode(type) == SPV_OP_TYPE_FLOAT;
}

/* The number of members, elements, columns or components. */
static uint32_t count_parts(const Module *module, Instruction type)
{
    switch (instruction_opcode(type)) {
    case SPV_OP_TYPE_STRUCT:
        return instruction_words(type) - 2;
    case SPV_OP_TYPE_ARRAY:
        return module_array_length(module, type);
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_MATRIX:
        return type[3];
    default:
        return 0;
    }
}

static Place member_of(const Module *module, Place whole, uint32_t member)
{
    uint32_t id = whole.type[1];
    const uint32_t *offset = module_member_decoration(module, id, member, SPV_DECORATION_OFFSET);
    const uint32_t *stride =
        module_member_decoration(module, id, member, SPV_DECORATION_MATRIX_STRIDE);
    Place part = { module_definition(module, whole.type[2 + member]),
                   whole.offset + (offset ? *offset : 0) };
    if (stride && module_member_decoration(module, id, member, SPV_DECORATION_ROW_MAJOR))
        part.row_stride = *stride;
    else if (stride)
        part.column_stride = *stride;
    return part;
}

static Place part_of(const Module *module, Place whole, uint32_t index)
{
    uint32_t opcode = instruction_opcode(whole.type);
    if (opcode == SPV_OP_TYPE_STRUCT)
        return member_of(module, whole, index);
    Place part = whole;
    part.type = module_definition(module, whole.type[2]);
    uint64_t stride = opcode == SPV_OP_TYPE_MATRIX ? whole.column_stride : whole.row_stride;
    if (opcode == SPV_OP_TYPE_ARRAY) {
        const uint32_t *given =
            module_decoration(module, whole.type[1], SPV_DECORATION_ARRAY_STRIDE);
        stride = given ? *given : 0;
    } else if (!stride) {
        stride =
            (is_number(part.type) ? part.type : module_definition(module, part.type[2]))[2] / 8;
    }
    part.offset += index * stride;
    return part;
}

static uint64_t end_of(const Module *module, Place place)
{
    uint64_t end = place.offset + (is_number(place.type) ? place.type[2] / 8 : 0);
    uint32_t count = count_parts(module, place.type);
    /* Only the members of a structure may be out of order. */
    bool is_ordered = count && instruction_opcode(place.type) != SPV_OP_TYPE_STRUCT;
    for (uint32_t i = is_ordered ? count - 1 : 0; i < count; i++) {
        uint64_t part_end = end_of(module, part_of(module, place, i));
        end = MAX(end, part_end);
    }
    return end;
}

/* The index of the scalar that holds a byte, or the number of parameters if none does. */
static unsigned scalar_at(const Check *check, uint64_t byte)
{
    unsigned i = 0;
    for (; i < check->kernel->params->len; i++) {
        const Param *param = kernel_param(check->kernel, i);
        if (param_is_value(param) && byte - check->offsets[i] < param_size(param))
            break;
    }
    return i;
}

/* A float must be one scalar of its type. An integer may be pieced together from any integers, or
 * from narrow floats, which shaders often unpack by hand. */
static bool check_number(const Check *check, Place place)
{
    bool is_float = instruction_opcode(place.type) == SPV_OP_TYPE_FLOAT;
    unsigned bytes = place.type[2] / 8;
    Dtype type = !is_float    ? dtype_integer(bytes, place.type[3])
                 : bytes == 2 ? DTYPE_F16
                 : bytes == 4 ? DTYPE_F32
                              : DTYPE_F64;
    g_autofree char *read = g_strdup_printf(
        "the shader reads %s%s%s as %s at byte %" G_GUINT64_FORMAT " of its arguments",
        *check->member ? "'" : "a value", check->member, *check->member ? "'" : "",
        dtypes[type].name, place.offset);
    for (uint64_t byte = place.offset; byte < place.offset + bytes; byte++) {
        unsigned index = scalar_at(check, byte);
        if (index == check->kernel->params->len)
            return backend_mismatch(check->error,
                                    "%s, but no scalar lies at byte %" G_GUINT64_FORMAT
                                    ". Check 'scalars' and 'passing'",
                                    read, byte);
        const Param *param = kernel_param(check->kernel, index);
        if (is_float ? param->type != type || check->offsets[index] != place.offset
                     : !dtype_passes_as_integer(param->type))
            return backend_mismatch(check->error,
                                    "%s, but the scalar there is '%s', which is %s. Give it "
                                    "'dtype: %s', or check the order of the arguments",
                                    read, param->name, dtypes[param->type].name, dtypes[type].name);
    }
    return true;
}

/* Checks what an access chain's indices lead to. Of an array or a vector whose index is not
 * constant, only the first element is sure to be meant. */
static bool check_access(const Check *check, Place place, const uint32_t *indices, uint32_t depth)
{
    uint32_t count = count_parts(check->module, place.type), index = 0;
    if (is_number(place.type))
        return check_number(check, place);
    if (depth && !module_constant(check->module, *indices, &index))
        index = 0;
    for (uint32_t end = depth ? MIN(index + 1, count) : count; index < end; index++) {
        Check inner = *check;
        if (!check->member) {
            Instruction name =
                module_find(check->module, NULL, SPV_OP_MEMBER_NAME, place.type[1], index);
            inner.member = name ? (const char *)&name[3] : "";
        }
        if (!check_access(&inner, part_of(check->module, place, index), indices + (depth > 0),
                          depth - (depth > 0)))
            return false;
    }
    return true;
}

bool vulkan_check_scalars(const Kernel *kernel, const Module *module, Instruction variable,
                          GError **error)
{
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    size_t given = kernel_layout(kernel, 0, offsets);
    Place block = { module_variable_type(module, variable) };
    uint64_t declared = end_of(module, block);
    if (variable[3] == SPV_CLASS_PUSH_CONSTANT && kernel->passing.uniform)
        return backend_mismatch(error, "the shader has push constants, but 'passing: uniform' puts "
                                       "the scalars in a uniform block");
    /* The range of push constants is a whole number of words, and must hold all of the block. */
    if (variable[3] == SPV_CLASS_PUSH_CONSTANT && declared > (given + 3) / 4 * 4)
        return backend_mismatch(error,
                                "the shader has %" G_GUINT64_FORMAT
                                " bytes of push constants, but %zu are given. Where the block has "
                                "padding, as before a vector, add scalars to fill it",
                                declared, given);

    for (unsigned i = 0; i < module->uses->len; i++) {
        VariableUse use = g_array_index(module->uses, VariableUse, i);
        bool is_chain = instruction_opcode(use.user) == SPV_OP_ACCESS_CHAIN ||
                        instruction_opcode(use.user) == SPV_OP_IN_BOUNDS_ACCESS_CHAIN;
        if (use.variable == variable &&
            !check_access(&(Check){ kernel, module, offsets, NULL, error }, block,
                          is_chain ? &use.user[4] : NULL,
                          is_chain ? instruction_words(use.user) - 4 : 0))
            return false;
    }
    return true;
}
