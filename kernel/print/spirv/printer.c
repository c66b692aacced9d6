#include "kernel/print/spirv/printer.h"

/* SPIR-V allows NoContraction only on arithmetic instructions. That leaves out comparisons,
 * conversions and the extended instructions. */
static bool is_float_arithmetic(SpvOp opcode)
{
    return opcode == SpvOpFNegate || opcode == SpvOpFAdd || opcode == SpvOpFSub ||
           opcode == SpvOpFMul || opcode == SpvOpFDiv ||
           (opcode >= SpvOpFRem && opcode <= SpvOpDot);
}

SpirvId spirv_emit(SpirvPrinter *printer, SpvOp opcode, SpirvId type, SpirvWords operands)
{
    SpirvId id = spirv_new_id(printer->module);
    spirv_append_parts(printer->code, opcode, SPIRV_WORDS(type, id), NULL, operands);
    if (printer->forbids_contraction && is_float_arithmetic(opcode))
        spirv_decorate(printer->module, id, SPIRV_WORDS(SpvDecorationNoContraction));
    return id;
}

void spirv_emit_void(SpirvPrinter *printer, SpvOp opcode, SpirvWords operands)
{
    spirv_append(printer->code, opcode, operands);
}

SpirvId spirv_local(SpirvPrinter *printer, SpirvId type, const char *name)
{
    SpirvModule *module = printer->module;
    SpirvId pointer =
        spirv_intern(module, SpvOpTypePointer, 0, SPIRV_WORDS(SpvStorageClassFunction, type));
    SpirvId id = spirv_new_id(module);
    spirv_append(printer->variables, SpvOpVariable,
                 SPIRV_WORDS(pointer, id, SpvStorageClassFunction));
    if (name)
        spirv_name(module, id, name);
    return id;
}

void spirv_mark_reached(SpirvPrinter *printer, SpirvId label)
{
    g_hash_table_add(printer->reached, GUINT_TO_POINTER(label));
}

bool spirv_is_reached(const SpirvPrinter *printer, SpirvId label)
{
    return g_hash_table_contains(printer->reached, GUINT_TO_POINTER(label));
}

void spirv_open_block(SpirvPrinter *printer, SpirvId label)
{
    spirv_emit_void(printer, SpvOpLabel, SPIRV_WORDS(label));
    if (spirv_is_reached(printer, label))
        printer->block = label;
    else
        spirv_emit_void(printer, SpvOpUnreachable, SPIRV_NO_WORDS);
}

void spirv_branch(SpirvPrinter *printer, SpirvId label)
{
    if (!printer->block)
        return;
    spirv_emit_void(printer, SpvOpBranch, SPIRV_WORDS(label));
    spirv_mark_reached(printer, label);
    printer->block = 0;
}

void spirv_branch_if(SpirvPrinter *printer, SpirvId condition, SpirvId yes, SpirvId no)
{
    spirv_emit_void(printer, SpvOpBranchConditional, SPIRV_WORDS(condition, yes, no));
    spirv_mark_reached(printer, yes);
    spirv_mark_reached(printer, no);
    printer->block = 0;
}

void spirv_select_branch(SpirvPrinter *printer, SpirvId condition, SpirvId yes, SpirvId no,
                         SpirvId merge)
{
    spirv_emit_void(printer, SpvOpSelectionMerge, SPIRV_WORDS(merge, SpvSelectionControlMaskNone));
    spirv_branch_if(printer, condition, yes, no);
}
