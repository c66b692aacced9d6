/* SPIR-V's types and constants, and the instructions that turn one type into another. */
#pragma once

#include "kernel/print/spirv/printer.h"

#define SPIRV_U32 type_scalar(DTYPE_U32)

/* A condition for each lane of a number. The tree has no such vector, but SPIR-V does. */
static inline Type spirv_conditions_for(Type number)
{
    return (Type){ TYPE_BOOL, .lanes = number.lanes };
}

/* Declares the type, with the capabilities that it needs. It has no layout. */
SpirvId spirv_type(SpirvPrinter *printer, Type type);
SpirvId spirv_pointer_type(SpirvPrinter *printer, SpvStorageClass storage, SpirvId pointee);

/* Appends a number in the one or two words that OpConstant and OpSwitch take. */
void spirv_add_literal(const SpirvPrinter *printer, GArray *list, Dtype dtype, uint64_t bits);
/* A condition or a number. Each lane of a vector has these bits. */
SpirvId spirv_constant(SpirvPrinter *printer, Type type, uint64_t bits);
SpirvId spirv_u32(SpirvPrinter *printer, uint32_t value);
/* The bits of a small whole number in any format. */
uint64_t spirv_whole_number(Dtype dtype, unsigned value);

/* Adds an instruction whose result has this type. */
SpirvId spirv_op(SpirvPrinter *printer, SpvOp opcode, Type type, SpirvWords operands);
/* The same, for an instruction of the environment's extended set. */
SpirvId spirv_extended(SpirvPrinter *printer, uint32_t instruction, SpirvId type,
                       SpirvWords operands);
uint32_t spirv_opcode_for(SpirvOpcodes opcodes, Dtype dtype);
/* Loads an input variable of the API. */
SpirvId spirv_load_builtin(SpirvPrinter *printer, SpvBuiltIn builtin, Type type);

/* The same bits in another type of the same width. */
SpirvId spirv_bitcast(SpirvPrinter *printer, Type type, SpirvValue value);
/* As EXPR_CAST. It adds no instruction if the two are one type in SPIR-V. */
SpirvId spirv_cast(SpirvPrinter *printer, Type type, SpirvValue value);
/* A 32-bit integer for an access chain, which takes every index as signed. */
SpirvId spirv_index(SpirvPrinter *printer, SpirvValue index);
