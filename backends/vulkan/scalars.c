/* Checks a shader's push constants or uniform block against the scalars that its kernel is given.
 */
#include "backends/vulkan/module_checks.h"

typedef struct {
    const Kernel *kernel;
    const Module *module;
    const size_t *offsets; /* where each of the kernel's parameters lies */
    GError **error;
} Check;

/* A type, and where it lies in the block. */
typedef struct {
    Instruction type;
    uint64_t offset;
    /* The bytes from one column, and from one row, to the next. Both are 0 outside a matrix. */
    uint32_t column_stride, row_stride;
    const char *name; /* of the block's member that holds it, or NULL if that has none */
} BlockPart;

static bool is_pointer(Instruction type)
{
    return instruction_opcode(type) == SpvOpTypePointer;
}

static bool is_number(Instruction type)
{
    return instruction_opcode(type) == SpvOpTypeInt || instruction_opcode(type) == SpvOpTypeFloat;
}

/* The number of members, elements, columns or components. */
static uint32_t count_parts(const Module *module, Instruction type)
{
    switch (instruction_opcode(type)) {
    case SpvOpTypeStruct:
        return instruction_words(type) - 2;
    case SpvOpTypeArray:
        return module_array_length(module, type);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return type[3];
    default:
        return 0;
    }
}

static BlockPart member_of(const Module *module, BlockPart whole, uint32_t member)
{
    uint32_t id = whole.type[1];
    const uint32_t *offset = module_member_decoration(module, id, member, SpvDecorationOffset);
    const uint32_t *stride =
        module_member_decoration(module, id, member, SpvDecorationMatrixStride);
    BlockPart part = { module_definition(module, whole.type[2 + member]),
                       whole.offset + (offset ? *offset : 0) };
    Instruction name = module_find(module, NULL, SpvOpMemberName, id, member);
    part.name = whole.name ? whole.name : name ? (const char *)&name[3] : NULL;
    if (stride && module_member_decoration(module, id, member, SpvDecorationRowMajor))
        part.row_stride = *stride;
    else if (stride)
        part.column_stride = *stride;
    return part;
}

static BlockPart part_of(const Module *module, BlockPart whole, uint32_t index)
{
    uint32_t opcode = instruction_opcode(whole.type);
    if (opcode == SpvOpTypeStruct)
        return member_of(module, whole, index);
    BlockPart part = whole;
    part.type = module_definition(module, whole.type[2]);
    uint64_t stride = opcode == SpvOpTypeMatrix ? whole.column_stride : whole.row_stride;
    if (opcode == SpvOpTypeArray) {
        const uint32_t *given = module_decoration(module, whole.type[1], SpvDecorationArrayStride);
        stride = given ? *given : 0;
    } else if (!stride) {
        stride =
            (is_number(part.type) ? part.type : module_definition(module, part.type[2]))[2] / 8;
    }
    part.offset += index * stride;
    return part;
}

static uint64_t end_of(const Module *module, BlockPart place)
{
    uint64_t end = place.offset + (is_number(place.type)    ? place.type[2] / 8
                                   : is_pointer(place.type) ? 8
                                                            : 0);
    uint32_t count = count_parts(module, place.type);
    /* Only the members of a structure may be out of order. */
    bool is_ordered = count && instruction_opcode(place.type) != SpvOpTypeStruct;
    for (uint32_t i = is_ordered ? count - 1 : 0; i < count; i++) {
        uint64_t part_end = end_of(module, part_of(module, place, i));
        end = MAX(end, part_end);
    }
    return end;
}

/* The index of the scalar or address that holds a byte, or the number of parameters if none does.
 */
static unsigned scalar_at(const Check *check, uint64_t byte)
{
    unsigned i = 0;
    for (; i < check->kernel->params->len; i++) {
        const Param *param = kernel_param(check->kernel, i);
        bool is_address = param_is_buffer(param) && vulkan_takes_addresses(check->kernel);
        size_t size = is_address ? sizeof(uint64_t) : param_is_value(param) ? param_size(param) : 0;
        if (byte - check->offsets[i] < size)
            break;
    }
    return i;
}

/* A float must be one scalar of its type. An integer may be pieced together from any integers, or
 * from narrow floats, which shaders often unpack by hand. */
static bool check_number(const Check *check, BlockPart place)
{
    bool is_float = instruction_opcode(place.type) == SpvOpTypeFloat;
    Dtype type = module_dtype(place.type);
    unsigned bytes = dtype_bytes(type);
    g_autofree char *read = g_strdup_printf(
        "the shader reads %s%s%s as %s at byte %" G_GUINT64_FORMAT " of its arguments",
        place.name ? "'" : "a value", place.name ? place.name : "", place.name ? "'" : "",
        dtypes[type].name, place.offset);
    for (uint64_t byte = place.offset; byte < place.offset + bytes; byte++) {
        unsigned index = scalar_at(check, byte);
        if (index == check->kernel->params->len)
            return backend_mismatch(
                check->error,
                "%s, but no scalar lies at byte %" G_GUINT64_FORMAT
                ". Check 'passing' and each scalar's 'dtype', or add a scalar to fill the gap",
                read, byte);
        const Param *param = kernel_param(check->kernel, index);
        if (is_float && param_is_buffer(param))
            return backend_mismatch(check->error, "%s, but the address of '%s' lies there", read,
                                    param->name);
        if (is_float ? param->type != type || check->offsets[index] != place.offset
                     : !param_is_buffer(param) && !dtype_passes_as_integer(param->type))
            return backend_mismatch(check->error,
                                    "%s, but the scalar there is '%s', which is %s. Give it "
                                    "'dtype: %s', or check the order of the arguments",
                                    read, param->name, dtypes[param->type].name, dtypes[type].name);
    }
    return true;
}

/* A pointer must be a buffer's address, or null. */
static bool check_pointer(const Check *check, BlockPart place)
{
    unsigned index = scalar_at(check, place.offset);
    if (index < check->kernel->params->len && check->offsets[index] == place.offset) {
        const Param *param = kernel_param(check->kernel, index);
        if (param_is_buffer(param) || (param->is_zero && param_size(param) == sizeof(uint64_t)))
            return true;
    }
    return backend_mismatch(check->error,
                            "the shader reads an address at byte %" G_GUINT64_FORMAT
                            " of its arguments, but no buffer's address lies there. Check the "
                            "order of the arguments",
                            place.offset);
}

static bool check_whole(const Check *check, BlockPart place)
{
    if (is_pointer(place.type))
        return check_pointer(check, place);
    for (uint32_t i = 0; i < count_parts(check->module, place.type); i++) {
        if (!check_whole(check, part_of(check->module, place, i)))
            return false;
    }
    return !is_number(place.type) || check_number(check, place);
}

/* The part that an access chain or an extraction leads to. Where an index is not constant, or is
 * past the end as it may be in dead code, only the first element is sure to be meant. */
static BlockPart follow_indices(const Module *module, BlockPart place, Instruction user)
{
    for (uint32_t i = 4; i < instruction_words(user) && count_parts(module, place.type); i++) {
        uint32_t index = user[i];
        if (instruction_opcode(user) != SpvOpCompositeExtract &&
            !module_constant(module, user[i], &index))
            index = 0;
        place = part_of(module, place, index < count_parts(module, place.type) ? index : 0);
    }
    return place;
}

/* A shuffle numbers the components of its first vector, and then those of its second. */
static bool check_shuffle(const Check *check, BlockPart place, Instruction vector,
                          Instruction shuffle)
{
    uint32_t in_first = count_parts(check->module, module_type_of(check->module, shuffle[3]));
    for (uint32_t i = 5; i < instruction_words(shuffle); i++) {
        bool is_first = shuffle[i] < in_first;
        uint32_t component = is_first ? shuffle[i] : shuffle[i] - in_first;
        if (shuffle[is_first ? 3 : 4] == vector[2] &&
            component < count_parts(check->module, place.type) &&
            !check_whole(check, part_of(check->module, place, component)))
            return false;
    }
    return true;
}

/* Checks the parts of a place that the shader uses. The result of `source` is a pointer to the
 * place, or its value. A shader may load a whole vector and then use only some of it. */
static bool check_uses(const Check *check, BlockPart place, Instruction source)
{
    const GPtrArray *users = module_users(check->module, source);
    if (users && !count_parts(check->module, place.type))
        return check_whole(check, place);
    bool fits = true;
    for (unsigned i = 0; fits && users && i < users->len; i++) {
        Instruction user = users->pdata[i];
        switch (instruction_opcode(user)) {
        case SpvOpLoad:
            fits = check_uses(check, place, user);
            break;
        case SpvOpAccessChain:
        case SpvOpInBoundsAccessChain:
        case SpvOpCompositeExtract:
            fits = check_uses(check, follow_indices(check->module, place, user), user);
            break;
        case SpvOpVectorShuffle:
            fits = check_shuffle(check, place, source, user);
            break;
        default:
            fits = check_whole(check, place);
        }
    }
    return fits;
}

bool vulkan_check_scalars(const Kernel *kernel, const Module *module, Instruction variable,
                          GError **error)
{
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    size_t given = kernel_layout(kernel, 0, offsets);
    BlockPart block = { module_variable_type(module, variable) };
    uint64_t declared = end_of(module, block);
    if (variable[3] == SpvStorageClassPushConstant && kernel->arg_layout.uniform)
        return backend_mismatch(error, "the shader has push constants, but 'passing: uniform' puts "
                                       "the scalars in a uniform block");
    /* The range of push constants is a whole number of words, and must hold all of the block. */
    if (variable[3] == SpvStorageClassPushConstant && declared > (given + 3) / 4 * 4)
        return backend_mismatch(
            error,
            "the shader has %" G_GUINT64_FORMAT
            " bytes of push constants, but %zu are given. Add scalars to fill the whole "
            "block, even the padding before a vector and the members that the shader does not use",
            declared, given);
    return check_uses(&(Check){ kernel, module, offsets, error }, block, variable);
}
