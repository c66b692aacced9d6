#include "kernel/print/spirv/statement.h"

#include "kernel/print/spirv/expression.h"
#include "kernel/print/spirv/place.h"
#include "kernel/print/spirv/types.h"

void spirv_declare_variable(SpirvPrinter *printer, const Variable *variable, SpirvId value)
{
    SpirvPlace place = spirv_new_place(printer, variable->type, variable->name);
    spirv_set_id(printer, variable, place.pointer);
    if (value)
        spirv_store(printer, &place, value);
}

/* Prints a block that starts at `label`, and goes on to `next` unless it ends in a jump. */
static void print_block(SpirvPrinter *printer, SpirvId label, const Stmt *list, SpirvId next)
{
    spirv_open_block(printer, label);
    spirv_statements(printer, list);
    spirv_branch(printer, next);
}

void spirv_if(SpirvPrinter *printer, SpirvId condition, const Stmt *body, const Stmt *otherwise)
{
    SpirvId yes = spirv_new_id(printer->module), merge = spirv_new_id(printer->module);
    SpirvId no = otherwise ? spirv_new_id(printer->module) : merge;
    spirv_select_branch(printer, condition, yes, no, merge);
    print_block(printer, yes, body, merge);
    if (otherwise)
        print_block(printer, no, otherwise, merge);
    spirv_open_block(printer, merge);
}

/* The continue construct, which holds the loop's only branch back to its header. SPIR-V requires
 * that branch even if nothing reaches it. */
static void print_back_edge(SpirvPrinter *printer, const Stmt *loop, SpirvId header)
{
    if (!spirv_is_reached(printer, printer->continue_target)) {
        spirv_emit_void(printer, SpvOpLabel, SPIRV_WORDS(printer->continue_target));
        spirv_emit_void(printer, SpvOpBranch, SPIRV_WORDS(header));
        return;
    }
    spirv_open_block(printer, printer->continue_target);
    if (loop->step)
        spirv_expr(printer, loop->step);
    if (loop->kind == STMT_DO)
        spirv_branch_if(printer, spirv_expr(printer, loop->expr), header, printer->break_target);
    else
        spirv_branch(printer, header);
}

static void print_loop(SpirvPrinter *printer, const Stmt *loop)
{
    SpirvModule *module = printer->module;
    spirv_statements(printer, loop->init);
    SpirvId outer_break = printer->break_target, outer_continue = printer->continue_target;
    SpirvId header = spirv_new_id(module), body = spirv_new_id(module);
    SpirvId again = printer->continue_target = spirv_new_id(module);
    SpirvId merge = printer->break_target = spirv_new_id(module);
    spirv_branch(printer, header);
    spirv_open_block(printer, header);
    spirv_emit_void(printer, SpvOpLoopMerge, SPIRV_WORDS(merge, again, SpvLoopControlMaskNone));
    if (loop->expr && loop->kind != STMT_DO) {
        /* The condition may have branches of its own, which a header cannot hold. */
        SpirvId test = spirv_new_id(module);
        spirv_branch(printer, test);
        spirv_open_block(printer, test);
        spirv_branch_if(printer, spirv_expr(printer, loop->expr), body, merge);
    } else {
        spirv_branch(printer, body);
    }
    print_block(printer, body, loop->body, again);
    print_back_edge(printer, loop, header);
    spirv_open_block(printer, merge);
    printer->break_target = outer_break;
    printer->continue_target = outer_continue;
}

/* A case with no statements shares the block of the next. */
static bool ends_block(const Stmt *label)
{
    return label->body || !label->next;
}

/* The cases keep their order, so one that falls through comes just before its successor, as SPIR-V
 * requires. */
static void print_switch(SpirvPrinter *printer, const Stmt *stmt)
{
    SpirvId selector = spirv_expr(printer, stmt->expr);
    SpirvId outer_break = printer->break_target;
    SpirvId merge = printer->break_target = spirv_new_id(printer->module), fallback = merge;
    g_autoptr(GArray) blocks = spirv_list_new(), targets = spirv_list_new();
    SpirvId block = 0;
    for (const Stmt *label = stmt->body; label; label = label->next) {
        if (!block) {
            spirv_list_add(blocks, block = spirv_new_id(printer->module));
            spirv_mark_reached(printer, block);
        }
        if (label->expr) {
            spirv_add_literal(printer, targets, stmt->expr->type.dtype, label->expr->bits);
            spirv_list_add(targets, block);
        } else {
            fallback = block;
        }
        block = ends_block(label) ? 0 : block;
    }
    spirv_list_add(blocks, merge);
    spirv_mark_reached(printer, fallback);
    spirv_emit_void(printer, SpvOpSelectionMerge, SPIRV_WORDS(merge, SpvSelectionControlMaskNone));
    spirv_append_parts(printer->code, SpvOpSwitch, SPIRV_WORDS(selector, fallback), NULL,
                       spirv_list_words(targets));
    printer->block = 0;

    const SpirvId *next = spirv_list_words(blocks).at;
    for (const Stmt *label = stmt->body; label; label = label->next) {
        if (ends_block(label)) {
            print_block(printer, next[0], label->body, next[1]);
            next++;
        }
    }
    spirv_open_block(printer, merge);
    printer->break_target = outer_break;
}

static void print_return(SpirvPrinter *printer, const Expr *result)
{
    if (result)
        spirv_emit_void(printer, SpvOpReturnValue, SPIRV_WORDS(spirv_expr(printer, result)));
    else
        spirv_emit_void(printer, SpvOpReturn, SPIRV_NO_WORDS);
    printer->block = 0;
}

static void print_statement(SpirvPrinter *printer, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EXPRESSION:
        spirv_expr(printer, stmt->expr);
        break;
    case STMT_DECLARATION:
        spirv_declare_variable(printer, stmt->variable,
                               stmt->expr ? spirv_expr(printer, stmt->expr) : 0);
        break;
    case STMT_BLOCK:
        spirv_statements(printer, stmt->body);
        break;
    case STMT_IF:
        spirv_if(printer, spirv_expr(printer, stmt->expr), stmt->body, stmt->otherwise);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        print_loop(printer, stmt);
        break;
    case STMT_SWITCH:
        print_switch(printer, stmt);
        break;
    case STMT_BREAK:
        spirv_branch(printer, printer->break_target);
        break;
    case STMT_CONTINUE:
        spirv_branch(printer, printer->continue_target);
        break;
    case STMT_RETURN:
        print_return(printer, stmt->expr);
        break;
    case STMT_PRAGMA: /* It speaks to a compiler of source text. */
        break;
    case STMT_CASE:
    case STMT_STATIC_ASSERT:
        g_assert_not_reached();
    }
}

void spirv_statements(SpirvPrinter *printer, const Stmt *list)
{
    for (const Stmt *stmt = list; stmt && printer->block; stmt = stmt->next)
        print_statement(printer, stmt);
}
