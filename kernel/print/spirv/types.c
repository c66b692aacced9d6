#include "kernel/print/spirv/types.h"

static const struct {
    uint32_t capability;
    bool has_encoding;
    uint32_t encoding;
} formats[DTYPE_COUNT] = {
    [DTYPE_I8] = { SpvCapabilityInt8 },
    [DTYPE_U8] = { SpvCapabilityInt8 },
    [DTYPE_I16] = { SpvCapabilityInt16 },
    [DTYPE_U16] = { SpvCapabilityInt16 },
    [DTYPE_I64] = { SpvCapabilityInt64 },
    [DTYPE_U64] = { SpvCapabilityInt64 },
    [DTYPE_F16] = { SpvCapabilityFloat16 },
    [DTYPE_F64] = { SpvCapabilityFloat64 },
    [DTYPE_BF16] = { SpvCapabilityBFloat16TypeKHR, true, SpvFPEncodingBFloat16KHR },
    [DTYPE_F8E4M3FN] = { SpvCapabilityFloat8EXT, true, SpvFPEncodingFloat8E4M3EXT },
    [DTYPE_F8E5M2] = { SpvCapabilityFloat8EXT, true, SpvFPEncodingFloat8E5M2EXT },
};

static bool has_sign(const SpirvPrinter *printer, Dtype dtype)
{
    return printer->environment->has_signed_types && dtype_in(dtype, TYPES_SIGNED);
}

static SpirvId scalar_type(SpirvPrinter *printer, Dtype dtype)
{
    SpirvId *id = &printer->scalar_types[dtype];
    if (*id)
        return *id;
    if (formats[dtype].capability)
        spirv_require(printer->module, formats[dtype].capability);
    bool is_float = dtype_is_float(dtype);
    const uint32_t operands[] = { dtype_width(dtype),
                                  is_float ? formats[dtype].encoding : has_sign(printer, dtype) };
    return *id = spirv_intern(
               printer->module, is_float ? SpvOpTypeFloat : SpvOpTypeInt, 0,
               (SpirvWords){ operands, is_float && !formats[dtype].has_encoding ? 1 : 2 });
}

/* Structs with equal members are one type, so the sections of a fused entry point agree on the type
 * of a parameter. */
static SpirvId struct_type(SpirvPrinter *printer, const Struct *structure)
{
    SpirvModule *module = printer->module;
    SpirvId id = spirv_id_of(printer, structure);
    if (id)
        return id;
    g_autoptr(GArray) members = spirv_list_new();
    for (unsigned i = 0; i < structure->member_count; i++)
        spirv_list_add(members, spirv_type(printer, structure->members[i].type));
    SpirvId newest = module->last_id;
    id = spirv_intern(module, SpvOpTypeStruct, 0, spirv_list_words(members));
    spirv_set_id(printer, structure, id);
    if (id > newest) {
        spirv_name(module, id, structure->name);
        for (unsigned i = 0; i < structure->member_count; i++)
            spirv_name_member(module, id, i, structure->members[i].name);
    }
    return id;
}

SpirvId spirv_type(SpirvPrinter *printer, Type type)
{
    SpirvModule *module = printer->module;
    if (type.kind == TYPE_VOID)
        return spirv_intern(module, SpvOpTypeVoid, 0, SPIRV_NO_WORDS);
    if (type.kind == TYPE_STRUCT)
        return struct_type(printer, type.structure);
    if (type.kind == TYPE_ARRAY) {
        SpirvId element = spirv_type(printer, *type.element);
        return spirv_intern(module, SpvOpTypeArray, 0,
                            SPIRV_WORDS(element, spirv_u32(printer, type.length)));
    }
    SpirvId lane = type.kind == TYPE_BOOL ? spirv_intern(module, SpvOpTypeBool, 0, SPIRV_NO_WORDS)
                                          : scalar_type(printer, type.dtype);
    if (type.lanes > 4)
        spirv_require(module, SpvCapabilityVector16);
    return type.lanes > 1 ? spirv_intern(module, SpvOpTypeVector, 0, SPIRV_WORDS(lane, type.lanes))
                          : lane;
}

SpirvId spirv_pointer_type(SpirvPrinter *printer, SpvStorageClass storage, SpirvId pointee)
{
    return spirv_intern(printer->module, SpvOpTypePointer, 0, SPIRV_WORDS(storage, pointee));
}

void spirv_add_literal(const SpirvPrinter *printer, GArray *list, Dtype dtype, uint64_t bits)
{
    bits &= dtype_mask(dtype);
    if (has_sign(printer, dtype))
        bits = (uint64_t)dtype_extend(dtype, bits);
    spirv_list_add(list, (uint32_t)bits);
    if (dtype_width(dtype) == 64)
        spirv_list_add(list, (uint32_t)(bits >> 32));
}

SpirvId spirv_constant(SpirvPrinter *printer, Type type, uint64_t bits)
{
    SpirvId id = spirv_type(printer, type);
    g_autoptr(GArray) operands = spirv_list_new();
    SpvOp opcode = bits ? SpvOpConstantTrue : SpvOpConstantFalse;
    if (type_is_vector(type)) {
        opcode = SpvOpConstantComposite;
        for (unsigned lane = 0; lane < type.lanes; lane++)
            spirv_list_add(operands, spirv_constant(printer, type_scalar(type.dtype), bits));
    } else if (type.kind == TYPE_NUMBER) {
        opcode = SpvOpConstant;
        spirv_add_literal(printer, operands, type.dtype, bits);
    }
    return spirv_intern(printer->module, opcode, id, spirv_list_words(operands));
}

SpirvId spirv_u32(SpirvPrinter *printer, uint32_t value)
{
    return spirv_constant(printer, SPIRV_U32, value);
}

uint64_t spirv_whole_number(Dtype dtype, unsigned value)
{
    return dtype_is_float(dtype) ? dtype_encode(dtype, value, ROUND_NEAREST_EVEN) : value;
}

SpirvId spirv_op(SpirvPrinter *printer, SpvOp opcode, Type type, SpirvWords operands)
{
    return spirv_emit(printer, opcode, spirv_type(printer, type), operands);
}

SpirvId spirv_extended(SpirvPrinter *printer, uint32_t instruction, SpirvId type,
                       SpirvWords operands)
{
    g_autoptr(GArray) words = spirv_list_new();
    spirv_list_add(words, spirv_import(printer->module, printer->environment->extended_set));
    spirv_list_add(words, instruction);
    g_array_append_vals(words, operands.at, operands.count);
    return spirv_emit(printer, SpvOpExtInst, type, spirv_list_words(words));
}

uint32_t spirv_opcode_for(SpirvOpcodes opcodes, Dtype dtype)
{
    if (dtype_in(dtype, TYPES_UNSIGNED | DTYPE_BIT(DTYPE_BOOL)) && opcodes.of_unsigned)
        return opcodes.of_unsigned;
    return !dtype_is_float(dtype) && opcodes.of_signed ? opcodes.of_signed : opcodes.of_float;
}

SpirvId spirv_load_builtin(SpirvPrinter *printer, SpvBuiltIn builtin, Type type)
{
    void *key = GUINT_TO_POINTER(builtin);
    SpirvId variable = GPOINTER_TO_UINT(g_hash_table_lookup(printer->builtins, key));
    if (!variable) {
        SpirvId pointer =
            spirv_pointer_type(printer, SpvStorageClassInput, spirv_type(printer, type));
        variable = spirv_declare(printer->module, SpvOpVariable, pointer,
                                 SPIRV_WORDS(SpvStorageClassInput));
        spirv_decorate(printer->module, variable, SPIRV_WORDS(SpvDecorationBuiltIn, builtin));
        spirv_list_add(printer->inputs, variable);
        g_hash_table_insert(printer->builtins, key, GUINT_TO_POINTER(variable));
    }
    return spirv_op(printer, SpvOpLoad, type, SPIRV_WORDS(variable));
}

SpirvId spirv_bitcast(SpirvPrinter *printer, Type type, SpirvValue value)
{
    SpirvId to = spirv_type(printer, type);
    if (to == spirv_type(printer, value.type))
        return value.id;
    return spirv_emit(printer, SpvOpBitcast, to, SPIRV_WORDS(value.id));
}

static SpirvId is_not_zero(SpirvPrinter *printer, SpirvValue value)
{
    return spirv_op(printer, type_is_float(value.type) ? SpvOpFUnordNotEqual : SpvOpINotEqual,
                    spirv_conditions_for(value.type),
                    SPIRV_WORDS(value.id, spirv_constant(printer, value.type, 0)));
}

static SpirvId cast_integer(SpirvPrinter *printer, Type type, SpirvValue value)
{
    if (dtype_width(type.dtype) == dtype_width(value.type.dtype))
        return spirv_bitcast(printer, type, value);
    if (dtype_in(value.type.dtype, TYPES_SIGNED))
        return spirv_op(printer, SpvOpSConvert, type, SPIRV_WORDS(value.id));
    /* The result of OpUConvert must be unsigned. */
    Type resized = type_vector(dtype_integer(dtype_bytes(type.dtype), false), type.lanes);
    SpirvId id = spirv_op(printer, SpvOpUConvert, resized, SPIRV_WORDS(value.id));
    return spirv_bitcast(printer, type, (SpirvValue){ id, resized });
}

SpirvId spirv_cast(SpirvPrinter *printer, Type type, SpirvValue value)
{
    Type from = value.type;
    if (type_equal(type, from))
        return value.id;
    if (type_is_vector(type) && from.lanes <= 1) {
        SpirvId lanes[MAX_LANES] = { spirv_cast(printer, type_scalar(type.dtype), value) };
        for (unsigned lane = 1; lane < type.lanes; lane++)
            lanes[lane] = lanes[0];
        return spirv_op(printer, SpvOpCompositeConstruct, type, (SpirvWords){ lanes, type.lanes });
    }
    if (type.kind == TYPE_BOOL)
        return is_not_zero(printer, value);
    if (from.kind == TYPE_BOOL) {
        SpirvId one = spirv_constant(printer, type, spirv_whole_number(type.dtype, 1));
        return spirv_op(printer, SpvOpSelect, type,
                        SPIRV_WORDS(value.id, one, spirv_constant(printer, type, 0)));
    }
    if (type_is_integer(type) && type_is_integer(from))
        return cast_integer(printer, type, value);
    static const SpirvOpcodes to_float = { SpvOpFConvert, SpvOpConvertSToF, SpvOpConvertUToF },
                              from_float = { SpvOpFConvert, SpvOpConvertFToS, SpvOpConvertFToU };
    return spirv_op(printer,
                    type_is_float(type) ? spirv_opcode_for(to_float, from.dtype)
                                        : spirv_opcode_for(from_float, type.dtype),
                    type, SPIRV_WORDS(value.id));
}

SpirvId spirv_index(SpirvPrinter *printer, SpirvValue index)
{
    return dtype_width(index.type.dtype) == 32 ? index.id : spirv_cast(printer, SPIRV_U32, index);
}
