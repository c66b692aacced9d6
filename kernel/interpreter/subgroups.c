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

uint64_t *subgroup_rotate(Machine *machine, const Expr *expr, Threads threads,
                          uint64_t *const *operands)
{
    const char *name = expr->operation.op->name;
    unsigned size = machine->subgroup_size, lanes = expr->type.lanes;
    uint64_t *results = values_new(expr->type, threads);
    for (size_t i = 0; i < threads.count; i++) {
        unsigned thread = threads.ids[i];
        uint64_t delta = operands[1][i], cluster = operands[2] ? operands[2][i] : size;
        if (cluster > size)
            machine_fail(machine, UNDEFINED_OPERANDS, expr->where,
                         "the clusters of %s are larger than a subgroup", name);
        if (i && threads.ids[i - 1] / size == thread / size && operands[1][i - 1] != delta)
            machine_fail(machine, UNDEFINED_DIVERGENCE, expr->where,
                         "the threads of subgroup %u give %s different distances", thread / size,
                         name);
        uint64_t source = thread - thread % cluster + (thread + delta) % cluster;
        size_t at = i > size ? i - size : 0;
        while (at < threads.count && threads.ids[at] < source)
            at++;
        if (at < threads.count && threads.ids[at] == source)
            memcpy(results + i * lanes, operands[0] + at * lanes, lanes * sizeof *results);
        else if (!machine->launch->allows_undefined_calls)
            machine_fail(machine, UNDEFINED_DIVERGENCE, expr->where,
                         "%s reads from a thread that does not reach it", name);
    }
    return results;
}
