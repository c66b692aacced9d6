#include "references/contracts/atomic_rules.h"

#include "base/order.h"
#include "references/judge/explain_exact.h"

const char *const update_names[UPDATE_COUNT] = {
    "add", "min", "max", "and", "or", "xor", "xchg", "cmpxchg",
};

uint64_t atomic_result(const Update *update, uint64_t old, uint64_t operand, uint64_t wanted)
{
    Dtype type = update->type;
    switch (update->op) {
    case UPDATE_ADD:
        if (!dtype_is_float(type))
            return (old + operand) & dtype_mask(type);
        return dtype_encode(type, dtype_decode(type, old) + dtype_decode(type, operand),
                            ROUND_NEAREST_EVEN);
    case UPDATE_MIN:
        return value_is_less(type, operand, old) ? operand : old;
    case UPDATE_MAX:
        return value_is_less(type, old, operand) ? operand : old;
    case UPDATE_AND:
        return old & operand;
    case UPDATE_OR:
        return old | operand;
    case UPDATE_XOR:
        return old ^ operand;
    case UPDATE_XCHG:
        return operand;
    default:
        return old == wanted ? operand : old;
    }
}

/* A device's modes and traits describe its arithmetic instructions. Only Vulkan's bind an atomic
 * addition, and its published text leaves out infinities and NaN. */
FloatTraits atomic_traits(const Contract *contract, const Update *update, FloatTraits device)
{
    if (update->via_cas)
        return device;
    if (update->op == UPDATE_ADD && contract->atomic_add_follows_traits)
        return (FloatTraits){ device.keeps_subnormals, false, device.rounding };
    return contract->most_lenient(update->type);
}

void atomic_init_judge(Judge *judge, const Contract *contract, const Update *update,
                       FloatTraits device)
{
    const char *op = update->op == UPDATE_XCHG ? "copy" : update_names[update->op];
    judge_init(judge, contract, operation_find(op), update->type,
               atomic_traits(contract, update, device), 1);
    /* CUDA's sum flushes whatever the compiler's flags say, and only Vulkan promises more. */
    if (update->op == UPDATE_ADD && update->type == DTYPE_F32 && !update->local &&
        !update->via_cas && !contract->atomic_add_follows_traits)
        judge->own.terms |= TERM_MAY_FLUSH;
}

static const char *integer_clause(const Contract *contract)
{
    static const struct {
        const char *contracts, *clause;
    } clauses[] = {
        { "opencl opencl-embedded", "OpenCL C, Atomic Functions" },
        { "vulkan", "SPIR-V, Atomic Instructions" },
        { "cuda", "CUDA Programming Guide, Atomic Functions" },
        { "hip", "HIP, C++ Language Extensions: Atomic functions" },
        { "portable", "portable: an atomic update of an integer is exact, and a sum wraps" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++) {
        if (contract_lists(clauses[i].contracts, contract->name))
            return clauses[i].clause;
    }
    g_assert_not_reached();
}

Explanation explain_atomic(const Contract *contract, const Update *update, FloatTraits device,
                           const uint64_t *operands, uint64_t stored)
{
    unsigned arity = atomic_arity(update);
    g_autofree char *name = g_strconcat("atomic.", update_names[update->op], NULL);
    char *call = explain_call(name, update->type, operands, arity);
    uint64_t operand = operands[arity - 1];
    if (!dtype_is_float(update->type)) {
        uint64_t exact = atomic_result(update, operands[0], operand, operands[1]);
        return explain_exact(call, update->type, &exact, stored, integer_clause(contract));
    }

    Judge judge;
    atomic_init_judge(&judge, contract, update, device);
    const uint64_t used[MAX_OPERANDS] = { update->op == UPDATE_XCHG ? operand : operands[0],
                                          operand };
    Explanation explanation = explain(&judge, used, stored);
    g_free(explanation.call);
    explanation.call = call;
    return explanation;
}
