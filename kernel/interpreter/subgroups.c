#include "kernel/interpreter/subgroups.h"

#include "kernel/interpreter/arithmetic.h"

uint64_t subgroup_query(const Machine *machine, const Expr *expr, unsigned thread)
{
    unsigned size = machine->subgroup_size;
    switch (operation_id(expr->operation.op)) {
    case OP_GET_SUB_GROUP_ID:
        return thread / size;
    case OP_GET_SUB_GROUP_LOCAL_ID:
        return thread % size;
    case OP_GET_NUM_SUB_GROUPS:
        return (machine->kernel->group_size + size - 1) / size;
    default:
        return size;
    }
}

/* The members' values are `stride` apart. */
static void combine_lane(Machine *machine, const Expr *expr, uint64_t *values, size_t stride,
                         unsigned members)
{
    const Operation *op = expr->operation.op;
    bool is_exclusive = operation_id(op) == OP_SUB_GROUP_SCAN_EXCLUSIVE_ADD;
    bool is_scan = is_exclusive || operation_id(op) == OP_SUB_GROUP_SCAN_INCLUSIVE_ADD;
    uint64_t total = 0;
    for (unsigned i = 0; i < members; i++) {
        const uint64_t operands[MAX_ARITY] = { total, values[i * stride] };
        total = i ? apply_operation(machine, expr, op->combines, expr->type.dtype, operands)
                  : operands[1];
        values[i * stride] = is_exclusive ? operands[0] : total;
    }
    for (unsigned i = 0; !is_scan && i < members; i++)
        values[i * stride] = total;
}

void subgroup_combine(Machine *machine, const Expr *expr, Threads threads, uint64_t *values)
{
    unsigned size = machine->subgroup_size, lanes = expr->type.lanes;
    for (unsigned i = 0; i < threads.count; i += size) {
        unsigned subgroup = threads.ids[i] / size;
        unsigned members = MIN(size, machine->kernel->group_size - subgroup * size);
        if (i + members > threads.count || threads.ids[i + members - 1] / size != subgroup) {
            machine_fail(machine, UNDEFINED_DIVERGENCE, expr->where,
                         "only some threads of subgroup %u reach %s", subgroup,
                         expr->operation.op->name);
            return;
        }
        for (unsigned lane = 0; lane < lanes; lane++)
            combine_lane(machine, expr, values + (size_t)i * lanes + lane, lanes, members);
    }
}
