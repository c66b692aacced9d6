/* The walk over the tree. Each node is visited once for all the threads that run it. */
#include "kernel/interpreter/interpreter.h"

#include "kernel/interpreter/arithmetic.h"
#include "kernel/interpreter/images.h"
#include "kernel/interpreter/storage.h"
#include "kernel/interpreter/subgroups.h"

#include <inttypes.h>

/* Returns a value that the caller frees. */
typedef uint64_t *ExprEvaluator(Machine *machine, const Expr *expr, Threads threads);

static ExprEvaluator evaluate, evaluate_wrapped;
static void run_statements(Machine *machine, const Stmt *list, Threads threads);

static void threads_clear(Threads *threads)
{
    g_free(threads->ids);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Threads, threads_clear)

static Threads threads_copy(Threads threads)
{
    return (Threads){ g_memdup2(threads.ids, threads.count * sizeof(unsigned)), threads.count };
}

static Threads threads_where(Threads threads, const uint64_t *conditions, bool wanted)
{
    Threads chosen = { g_new(unsigned, threads.count) };
    for (unsigned i = 0; i < threads.count; i++) {
        if ((conditions[i] != 0) == wanted)
            chosen.ids[chosen.count++] = threads.ids[i];
    }
    return chosen;
}

/* Places */

/* Where the scalars of an expression lie, for each thread. */
typedef struct {
    const Expr *expr;
    Storage *storage;
    Storage temporary; /* holds a value that is no variable, such as a call's result */
    size_t *offsets;   /* of each thread's first scalar */
    bool is_swizzled;
    uint8_t lanes[MAX_LANES];
} ResolvedPlace;

static void place_clear(ResolvedPlace *place)
{
    storage_clear(&place->temporary);
    g_free(place->offsets);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResolvedPlace, place_clear)

static size_t place_part(const ResolvedPlace *place, size_t scalar)
{
    return place->is_swizzled ? place->lanes[scalar] : scalar;
}

/* Moves from an array or a vector to the element that the expression's second operand selects. The
 * element takes `scalars` of them. */
static void locate_element(Machine *machine, const Expr *expr, Threads threads, unsigned scalars,
                           ResolvedPlace *place)
{
    Type whole = expr->operands[0]->type;
    Dtype index_type = expr->operands[1]->type.dtype;
    bool is_buffer = whole.kind == TYPE_ARRAY && !whole.length;
    size_t length = (is_buffer ? place->storage->length : type_scalars(whole)) / scalars;
    g_autofree uint64_t *indices = evaluate(machine, expr->operands[1], threads);
    for (unsigned i = 0; i < threads.count; i++) {
        int64_t index = dtype_extend(index_type, indices[i]);
        if ((uint64_t)index < length)
            place->offsets[i] += place_part(place, (size_t)index * scalars);
        else
            machine_fail(
                machine, UNDEFINED_OUT_OF_BOUNDS, expr->where,
                "thread %" PRIu64 " uses the index %" PRId64 " on '%s', where the length is %zu",
                machine_global_id(machine, threads.ids[i]), index, place->storage->name, length);
    }
    place->is_swizzled = false;
}

static void locate(Machine *machine, const Expr *expr, Threads threads, ResolvedPlace *place)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        place->storage = storage_of(machine, expr->variable);
        place->offsets = g_new(size_t, threads.count);
        for (unsigned i = 0; i < threads.count; i++)
            place->offsets[i] = threads.ids[i] * place->storage->stride;
        break;
    case EXPR_INDEX:
    case EXPR_LOAD:
        locate(machine, expr->operands[0], threads, place);
        locate_element(machine, expr, threads, type_scalars(expr->type), place);
        break;
    case EXPR_MEMBER: {
        locate(machine, expr->operands[0], threads, place);
        size_t before = 0;
        for (unsigned i = 0; i < expr->member; i++)
            before += type_scalars(expr->operands[0]->type.structure->members[i].type);
        for (unsigned i = 0; i < threads.count; i++)
            place->offsets[i] += before;
        break;
    }
    case EXPR_SWIZZLE: {
        locate(machine, expr->operands[0], threads, place);
        const ResolvedPlace vector = *place;
        for (unsigned lane = 0; lane < expr->type.lanes; lane++)
            place->lanes[lane] = (uint8_t)place_part(&vector, expr->swizzle[lane]);
        place->is_swizzled = true;
        break;
    }
    default:
        place->temporary = (Storage){ "a temporary value", evaluate(machine, expr, threads),
                                      DTYPE_U64, .owns_data = true };
        place->storage = &place->temporary;
        place->offsets = g_new(size_t, threads.count);
        for (size_t i = 0, scalars = type_scalars(expr->type); i < threads.count; i++)
            place->offsets[i] = i * scalars;
    }
    place->expr = expr;
}

static uint64_t *place_load(Machine *machine, const ResolvedPlace *place, Threads threads)
{
    unsigned scalars = type_scalars(place->expr->type);
    uint64_t *values = values_new(place->expr->type, threads), *value = values;
    for (unsigned i = 0; i < threads.count; i++) {
        for (unsigned k = 0; k < scalars; k++)
            *value++ =
                storage_load(machine, place->expr, place->storage,
                             place->offsets[i] + place_part(place, k), threads.ids[i], ACCESS_READ);
    }
    return values;
}

static void place_store(Machine *machine, const ResolvedPlace *place, Threads threads, Type type,
                        const uint64_t *values)
{
    unsigned scalars = type_scalars(type);
    for (unsigned i = 0; i < threads.count; i++) {
        for (unsigned k = 0; k < scalars; k++)
            storage_store(machine, place->expr, place->storage,
                          place->offsets[i] + place_part(place, k), threads.ids[i], ACCESS_WRITE,
                          *values++);
    }
}

/* With no values, the variable becomes uninitialised. */
static void initialize(Machine *machine, const Variable *variable, Threads threads,
                       const uint64_t *values)
{
    Storage *storage = storage_of(machine, variable);
    for (size_t i = 0, scalars = storage->stride; i < threads.count; i++) {
        size_t offset = threads.ids[i] * scalars;
        memset(storage->is_set + offset, values != NULL, scalars);
        if (values)
            memcpy((uint64_t *)storage->data + offset, values + i * scalars,
                   scalars * sizeof(uint64_t));
    }
}

/* Operators */

static bool is_narrow_scalar(Type type)
{
    return type_is_scalar(type) && type_is_integer(type) && dtype_width(type.dtype) < 32;
}

/* True if the low bits of the result depend only on the low bits of the left operand, and on those
 * of the right one unless it is a shift's count. */
static bool is_modular(BinaryOperator op)
{
    return op <= BINARY_OR && op != BINARY_DIV && op != BINARY_REM && op != BINARY_SHR;
}

/* True for an operator whose result C keeps as an int, while GLSL wraps it to 8 or 16 bits. */
static bool is_promoted(const Expr *expr)
{
    return is_narrow_scalar(expr->type) &&
           (expr->kind == EXPR_UNARY || (expr->kind == EXPR_BINARY && is_modular(expr->binary)));
}

static void cast_values(Machine *machine, const Expr *expr, Type from, Type to, Threads threads,
                        uint64_t *values)
{
    for (size_t i = 0, count = (size_t)threads.count * type_scalars(from); i < count; i++)
        values[i] = apply_cast(machine, expr, from, to, values[i]);
}

/* `get` evaluates the right operand, unless that is a shift's count. */
static uint64_t *evaluate_right(Machine *machine, const Expr *expr, Threads threads,
                                ExprEvaluator *get)
{
    return (binary_is_shift(expr->binary) ? evaluate : get)(machine, expr->operands[1], threads);
}

/* Applies an arithmetic operator in `type`, and leaves the results in `left`. */
static void apply_binary(Machine *machine, const Expr *expr, Threads threads, Type type,
                         uint64_t *left, uint64_t *right)
{
    const Expr *second = expr->operands[1];
    bool is_shift = binary_is_shift(expr->binary);
    for (size_t i = 0; i < (size_t)threads.count * type.lanes; i++) {
        if (is_shift)
            right[i] = check_shift(machine, expr, second->type.dtype, right[i]);
        left[i] = apply_operator(machine, expr, binary_operators[expr->binary].operation,
                                 type.dtype, left[i], right[i]);
    }
}

/* A unary or an arithmetic binary operator, on operands to which `get` gives the type `type`. */
static uint64_t *evaluate_operator(Machine *machine, const Expr *expr, Threads threads, Type type,
                                   ExprEvaluator *get)
{
    uint64_t *values = get(machine, expr->operands[0], threads);
    if (expr->kind == EXPR_BINARY) {
        g_autofree uint64_t *right = evaluate_right(machine, expr, threads, get);
        apply_binary(machine, expr, threads, type, values, right);
        return values;
    }
    OperationId id = expr->unary == UNARY_NEGATE ? OP_NEG : OP_NOT;
    for (size_t i = 0, count = (size_t)threads.count * type_scalars(type); i < count; i++)
        values[i] = expr->unary == UNARY_NOT
                        ? !values[i]
                        : apply_operator(machine, expr, id, type.dtype, values[i], 0);
    return values;
}

/* The i32 that C computes for an 8- or 16-bit integer. */
static uint64_t *evaluate_promoted(Machine *machine, const Expr *expr, Threads threads)
{
    if (is_promoted(expr))
        return evaluate_operator(machine, expr, threads, type_scalar(DTYPE_I32), evaluate_promoted);
    uint64_t *values = evaluate(machine, expr, threads);
    cast_values(machine, expr, expr->type, type_scalar(DTYPE_I32), threads, values);
    return values;
}

/* Wraps the result of a promoted operator to its own type. With `must_fit`, that must not change
 * it, because C would go on with the whole int. */
static uint64_t *evaluate_narrow(Machine *machine, const Expr *expr, Threads threads, bool must_fit)
{
    Dtype type = expr->type.dtype;
    uint64_t *values = evaluate_promoted(machine, expr, threads);
    for (unsigned i = 0; i < threads.count; i++) {
        int64_t in_c = dtype_extend(DTYPE_I32, values[i]);
        values[i] &= dtype_mask(type);
        if (must_fit && dtype_extend(type, values[i]) != in_c)
            machine_fail(machine, UNDEFINED_NARROW_ARITHMETIC, expr->where,
                         "this %s is %" PRId64 " in C but %" PRId64 " in GLSL; cast it to %s",
                         dtypes[type].name, in_c, dtype_extend(type, values[i]), dtypes[type].name);
    }
    return values;
}

/* Takes each thread's value from `yes` or `no`. If one is NULL, the condition is the value. */
static uint64_t *evaluate_choice(Machine *machine, const Expr *expr, Threads threads,
                                 const Expr *yes, const Expr *no, ExprEvaluator *get)
{
    size_t scalars = type_scalars(expr->type);
    g_autofree uint64_t *conditions = evaluate(machine, expr->operands[0], threads);
    uint64_t *values = values_new(expr->type, threads);
    for (int holds = 1; holds >= 0; holds--) {
        const Expr *branch = holds ? yes : no;
        g_auto(Threads) chosen = threads_where(threads, conditions, holds);
        g_autofree uint64_t *part = branch && chosen.count ? get(machine, branch, chosen) : NULL;
        for (size_t i = 0, taken = 0; i < threads.count; i++) {
            for (size_t k = 0; (conditions[i] != 0) == holds && k < scalars; k++)
                values[i * scalars + k] = part ? part[taken++] : conditions[i];
        }
    }
    return values;
}

/* For a value that C too converts to the expression's type, as it does in an assignment. */
static uint64_t *evaluate_wrapped(Machine *machine, const Expr *expr, Threads threads)
{
    if (expr->kind == EXPR_CONDITIONAL)
        return evaluate_choice(machine, expr, threads, expr->operands[1], expr->operands[2],
                               evaluate_wrapped);
    return is_promoted(expr) ? evaluate_narrow(machine, expr, threads, false)
                             : evaluate(machine, expr, threads);
}

static uint64_t *evaluate_binary(Machine *machine, const Expr *expr, Threads threads)
{
    const Expr *first = expr->operands[0], *second = expr->operands[1];
    if (expr->binary == BINARY_LOGICAL_AND)
        return evaluate_choice(machine, expr, threads, second, NULL, evaluate);
    if (expr->binary == BINARY_LOGICAL_OR)
        return evaluate_choice(machine, expr, threads, NULL, second, evaluate);
    if (!binary_is_comparison(expr->binary))
        return evaluate_operator(machine, expr, threads, expr->type, evaluate);
    uint64_t *left = evaluate(machine, first, threads);
    g_autofree uint64_t *right = evaluate(machine, second, threads);
    for (unsigned i = 0; i < threads.count; i++)
        left[i] = apply_comparison(expr->binary, first->type, left[i], right[i]);
    return left;
}

/* A compound assignment, an increment or a decrement. */
static uint64_t *evaluate_update(Machine *machine, const Expr *expr, Threads threads)
{
    g_auto(ResolvedPlace) place = { 0 };
    locate(machine, expr->operands[0], threads, &place);
    bool is_increment = expr->kind == EXPR_INCREMENT;
    bool promotes = is_narrow_scalar(expr->type) && (is_increment || is_modular(expr->binary));
    /* As in C, this comes first, because it may call a function that writes to the place. */
    g_autofree uint64_t *right =
        is_increment
            ? NULL
            : evaluate_right(machine, expr, threads, promotes ? evaluate_promoted : evaluate);
    uint64_t *values = place_load(machine, &place, threads);
    uint64_t *old = is_increment && expr->increment.is_postfix
                        ? g_memdup2(values, threads.count * sizeof(uint64_t))
                        : NULL;

    Type type = promotes ? type_scalar(DTYPE_I32) : expr->type;
    cast_values(machine, expr, expr->type, type, threads, values);
    if (is_increment) {
        uint64_t one = apply_cast(machine, expr, BOOL_TYPE, type, true);
        OperationId id = expr->increment.is_decrement ? OP_SUB : OP_ADD;
        for (unsigned i = 0; i < threads.count; i++)
            values[i] = apply_operator(machine, expr, id, type.dtype, values[i], one);
    } else {
        apply_binary(machine, expr, threads, type, values, right);
    }
    cast_values(machine, expr, type, expr->type, threads, values);
    place_store(machine, &place, threads, expr->type, values);
    if (old)
        g_free(values);
    return old ? old : values;
}

/* Other expressions */

static uint64_t *evaluate_leaf(Machine *machine, const Expr *expr, Threads threads)
{
    uint64_t *values = values_new(expr->type, threads);
    bool is_constant = expr->kind != EXPR_THREAD_ID || expr->thread_id == THREAD_GROUP_SIZE;
    for (unsigned i = 0; i < threads.count; i++) {
        if (is_constant)
            values[i] = expr->bits;
        else if (expr->thread_id == THREAD_LID)
            values[i] = threads.ids[i];
        else if (expr->thread_id == THREAD_GROUP_ID)
            values[i] = (uint32_t)machine->group;
        else
            values[i] = machine_global_id(machine, threads.ids[i]) & dtype_mask(expr->type.dtype);
    }
    return values;
}

static uint64_t *evaluate_construct(Machine *machine, const Expr *expr, Threads threads)
{
    uint64_t *values = values_new(expr->type, threads);
    size_t stride = type_scalars(expr->type);
    for (size_t k = 0, offset = 0; k < expr->operand_count; k++) {
        size_t scalars = type_scalars(expr->operands[k]->type);
        g_autofree uint64_t *part = evaluate_wrapped(machine, expr->operands[k], threads);
        for (size_t i = 0; i < threads.count; i++)
            memcpy(values + i * stride + offset, part + i * scalars, scalars * sizeof(uint64_t));
        offset += scalars;
    }
    return values;
}

static uint64_t *evaluate_cast(Machine *machine, const Expr *expr, Threads threads)
{
    Type from = expr->operands[0]->type, to = expr->type;
    bool truncates = type_is_integer(to) && dtype_width(to.dtype) <= dtype_width(from.dtype);
    g_autofree uint64_t *operands =
        (truncates ? evaluate_wrapped : evaluate)(machine, expr->operands[0], threads);
    cast_values(machine, expr, from, to, threads, operands);
    size_t copies = type_scalars(to) / type_scalars(from);
    if (copies == 1)
        return g_steal_pointer(&operands);
    uint64_t *values = values_new(to, threads);
    for (size_t i = 0; i < threads.count * copies; i++)
        values[i] = operands[i / copies];
    return values;
}

/* The values of the operands of an operation, an atomic or an image access. */
typedef struct {
    const Expr *expr;
    uint64_t *values[MAX_ARITY];
} OperandValues;

static void operands_clear(OperandValues *operands)
{
    for (unsigned k = 0; k < MAX_ARITY; k++)
        g_free(operands->values[k]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OperandValues, operands_clear)

static OperandValues evaluate_operands(Machine *machine, const Expr *expr, Threads threads,
                                       unsigned first, unsigned end)
{
    OperandValues operands = { expr };
    for (unsigned k = first; k < end; k++)
        operands.values[k] = evaluate(machine, expr->operands[k], threads);
    return operands;
}

/* One lane's operands for the thread at `index`. A scalar operand serves every lane. */
static void gather_lane(const OperandValues *operands, size_t index, unsigned lane, uint64_t *bits)
{
    for (unsigned k = 0; k < MAX_ARITY; k++) {
        unsigned lanes = operands->values[k] ? operands->expr->operands[k]->type.lanes : 0;
        bits[k] = lanes ? operands->values[k][index * lanes + lane % lanes] : 0;
    }
}

static uint64_t *apply_to_lanes(Machine *machine, const OperandValues *operands, Threads threads,
                                const Operation *op)
{
    const Expr *expr = operands->expr;
    uint64_t *values = values_new(expr->type, threads), *value = values;
    for (unsigned i = 0; i < threads.count; i++) {
        for (unsigned lane = 0; lane < expr->type.lanes; lane++) {
            uint64_t bits[MAX_ARITY];
            gather_lane(operands, i, lane, bits);
            if (op->kind == OPERATION_ARITHMETIC)
                *value++ = apply_operation(machine, expr, op, expr->operation.dtype, bits);
            else if (op->kind == OPERATION_SUBGROUP_QUERY)
                *value++ = subgroup_query(machine, expr, threads.ids[i]);
            else
                *value++ = bits[0];
        }
    }
    return values;
}

static uint64_t *evaluate_operation(Machine *machine, const Expr *expr, Threads threads)
{
    const Operation *op = expr->operation.op;
    g_auto(OperandValues) operands = evaluate_operands(machine, expr, threads, 0, op->arity);
    if (op->kind == OPERATION_DOT_PRODUCT)
        return apply_dot_product(machine, expr, threads, operands.values);
    if (op->kind == OPERATION_SUBGROUP_SHUFFLE)
        return subgroup_rotate(machine, expr, threads, operands.values);
    uint64_t *values = apply_to_lanes(machine, &operands, threads, op);
    if (op->kind == OPERATION_SUBGROUP_COLLECTIVE)
        subgroup_combine(machine, expr, threads, values);
    if (expr->operand_count > op->arity) {
        g_autofree uint64_t *second =
            apply_to_lanes(machine, &operands, threads, op->second_result);
        g_auto(ResolvedPlace) place = { 0 };
        locate(machine, expr->operands[op->arity], threads, &place);
        place_store(machine, &place, threads, place.expr->type, second);
    }
    return values;
}

static uint64_t *evaluate_atomic(Machine *machine, const Expr *expr, Threads threads)
{
    g_auto(ResolvedPlace) place = { 0 };
    locate(machine, expr->operands[0], threads, &place);
    g_auto(OperandValues) operands =
        evaluate_operands(machine, expr, threads, 1, expr->operand_count);
    uint64_t *old = values_new(expr->type, threads);
    for (unsigned i = 0; i < threads.count; i++) {
        uint64_t bits[MAX_ARITY];
        gather_lane(&operands, i, 0, bits);
        bits[0] = old[i] = storage_load(machine, expr, place.storage, place.offsets[i],
                                        threads.ids[i], ACCESS_ATOMIC);
        storage_store(
            machine, expr, place.storage, place.offsets[i], threads.ids[i], ACCESS_ATOMIC,
            apply_operation(machine, expr, expr->operation.op, expr->operation.dtype, bits));
    }
    return old;
}

static uint64_t *evaluate_image_access(Machine *machine, const Expr *expr, Threads threads)
{
    g_auto(OperandValues) operands =
        evaluate_operands(machine, expr, threads, 1, expr->operand_count);
    const uint64_t *x = operands.values[1], *y = operands.values[2];
    g_assert(x && y);
    uint64_t *texels = values_new(expr->type, threads);
    for (size_t i = 0; i < threads.count; i++) {
        if (expr->kind == EXPR_IMAGE_READ)
            interpret_image_read(machine, expr, threads.ids[i], x[i], y[i], texels + 4 * i);
        else
            interpret_image_write(machine, expr, threads.ids[i], x[i], y[i],
                                  operands.values[3] + 4 * i);
    }
    return texels;
}

/* An assignment, or the store of a vector. */
static uint64_t *evaluate_assign(Machine *machine, const Expr *expr, Threads threads)
{
    const Expr *source = expr->operands[expr->operand_count - 1];
    g_auto(ResolvedPlace) place = { 0 };
    locate(machine, expr->operands[0], threads, &place);
    if (expr->kind == EXPR_STORE)
        locate_element(machine, expr, threads, source->type.lanes, &place);
    uint64_t *values = evaluate_wrapped(machine, source, threads);
    place_store(machine, &place, threads, source->type, values);
    return values;
}

/* There is no recursion, so a function's variables need no stack. */
static uint64_t *evaluate_call(Machine *machine, const Expr *expr, Threads threads)
{
    const Function *function = expr->function;
    /* An argument may call the same function, so no parameter is set before all are known. */
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    for (unsigned k = 0; k < expr->operand_count; k++)
        g_ptr_array_add(arguments, evaluate_wrapped(machine, expr->operands[k], threads));
    for (unsigned k = 0; k < expr->operand_count; k++)
        initialize(machine, function->params[k], threads, arguments->pdata[k]);

    const CallFrame outer = machine->call;
    machine->call = (CallFrame){ threads, values_new(expr->type, threads) };
    run_statements(machine, function->body, threads);
    for (unsigned i = 0; i < threads.count; i++) {
        if (expr->type.kind != TYPE_VOID && machine->jumps[threads.ids[i]] != JUMP_RETURN)
            machine_fail(machine, UNDEFINED_MISSING_RETURN, function->where,
                         "'%s' ends without returning a value", function->name);
        machine->jumps[threads.ids[i]] = JUMP_NONE;
    }
    uint64_t *values = machine->call.results;
    machine->call = outer;
    return values;
}

static uint64_t *evaluate(Machine *machine, const Expr *expr, Threads threads)
{
    if (is_promoted(expr))
        return evaluate_narrow(machine, expr, threads, true);
    switch (expr->kind) {
    case EXPR_LITERAL:
    case EXPR_SPECIALIZED:
    case EXPR_LIMIT:
    case EXPR_THREAD_ID:
        return evaluate_leaf(machine, expr, threads);
    case EXPR_VARIABLE:
    case EXPR_INDEX:
    case EXPR_MEMBER:
    case EXPR_SWIZZLE:
    case EXPR_LOAD: {
        g_auto(ResolvedPlace) place = { 0 };
        locate(machine, expr, threads, &place);
        return place_load(machine, &place, threads);
    }
    case EXPR_CONSTRUCT:
        return evaluate_construct(machine, expr, threads);
    case EXPR_UNARY:
        return evaluate_operator(machine, expr, threads, expr->type, evaluate);
    case EXPR_BINARY:
        return evaluate_binary(machine, expr, threads);
    case EXPR_CONDITIONAL:
        return evaluate_choice(machine, expr, threads, expr->operands[1], expr->operands[2],
                               evaluate);
    case EXPR_COMMA:
        g_free(evaluate_wrapped(machine, expr->operands[0], threads));
        return evaluate(machine, expr->operands[1], threads);
    case EXPR_ASSIGN:
    case EXPR_STORE:
        return evaluate_assign(machine, expr, threads);
    case EXPR_COMPOUND:
    case EXPR_INCREMENT:
        return evaluate_update(machine, expr, threads);
    case EXPR_CAST:
        return evaluate_cast(machine, expr, threads);
    case EXPR_CONVERT: {
        uint64_t *values = evaluate(machine, expr->operands[0], threads);
        for (unsigned i = 0; i < threads.count; i++)
            values[i] = apply_conversion(machine, expr, values[i]);
        return values;
    }
    case EXPR_OPERATION:
        return evaluate_operation(machine, expr, threads);
    case EXPR_ATOMIC:
        return evaluate_atomic(machine, expr, threads);
    case EXPR_CALL:
        return evaluate_call(machine, expr, threads);
    case EXPR_BARRIER:
        if (threads.count != machine->kernel->group_size)
            machine_fail(machine, UNDEFINED_DIVERGENCE, expr->where,
                         "only %u of the group's %u threads reach this barrier", threads.count,
                         machine->kernel->group_size);
        storage_pass_barrier(machine);
        return values_new(expr->type, threads);
    case EXPR_IMAGE_READ:
    case EXPR_IMAGE_WRITE:
        return evaluate_image_access(machine, expr, threads);
    }
    g_assert_not_reached();
}

/* Statements */

static void count_step(Machine *machine, const Stmt *stmt, Threads threads)
{
    uint64_t limit = machine->launch->step_limit;
    machine->steps += threads.count;
    if (limit && machine->steps > limit)
        machine_fail(machine, INTERPRETER_STEP_LIMIT, stmt->where,
                     "the kernel has not ended after %" PRIu64 " steps", limit);
}

static void jump(Machine *machine, Threads threads, Jump how)
{
    machine->jump_count++;
    for (unsigned i = 0; i < threads.count; i++)
        machine->jumps[threads.ids[i]] = how;
}

/* The threads that made this kind of jump have arrived, and run again. */
static void end_jump(Machine *machine, Threads threads, Jump how)
{
    for (unsigned i = 0; i < threads.count; i++) {
        if (machine->jumps[threads.ids[i]] == how)
            machine->jumps[threads.ids[i]] = JUMP_NONE;
    }
}

static void drop_jumping(const Machine *machine, Threads *threads)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < threads->count; i++) {
        if (machine->jumps[threads->ids[i]] == JUMP_NONE)
            threads->ids[kept++] = threads->ids[i];
    }
    threads->count = kept;
}

static void run_if(Machine *machine, const Stmt *stmt, Threads threads)
{
    g_autofree uint64_t *conditions = evaluate(machine, stmt->expr, threads);
    g_auto(Threads) yes = threads_where(threads, conditions, true);
    g_auto(Threads) no = threads_where(threads, conditions, false);
    run_statements(machine, stmt->body, yes);
    run_statements(machine, stmt->otherwise, no);
}

static void run_loop(Machine *machine, const Stmt *stmt, Threads threads)
{
    run_statements(machine, stmt->init, threads);
    g_auto(Threads) looping = threads_copy(threads);
    for (bool tests = stmt->kind != STMT_DO; looping.count && !machine->error; tests = true) {
        count_step(machine, stmt, looping);
        if (tests && stmt->expr) {
            g_autofree uint64_t *conditions = evaluate(machine, stmt->expr, looping);
            g_auto(Threads) before = looping;
            looping = threads_where(before, conditions, true);
        }
        run_statements(machine, stmt->body, looping);
        end_jump(machine, looping, JUMP_CONTINUE);
        drop_jumping(machine, &looping);
        if (stmt->step && looping.count)
            g_free(evaluate_wrapped(machine, stmt->step, looping));
    }
    end_jump(machine, threads, JUMP_BREAK);
}

/* The case at which a value enters a switch, or NULL. */
static const Stmt *find_case(const Stmt *cases, uint64_t value)
{
    const Stmt *fallback = NULL;
    for (; cases; cases = cases->next) {
        if (!cases->expr)
            fallback = cases;
        else if (cases->expr->bits == value)
            return cases;
    }
    return fallback;
}

static void run_switch(Machine *machine, const Stmt *stmt, Threads threads)
{
    g_autofree uint64_t *values = evaluate(machine, stmt->expr, threads);
    g_autofree uint64_t *has_entered = values_new(BOOL_TYPE, threads);
    for (const Stmt *label = stmt->body; label; label = label->next) {
        for (unsigned i = 0; i < threads.count; i++)
            has_entered[i] = has_entered[i] || find_case(stmt->body, values[i]) == label;
        g_auto(Threads) inside = threads_where(threads, has_entered, true);
        drop_jumping(machine, &inside);
        run_statements(machine, label->body, inside);
    }
    end_jump(machine, threads, JUMP_BREAK);
}

static void set_results(const CallFrame *call, Type type, Threads threads, const uint64_t *values)
{
    size_t scalars = type_scalars(type);
    for (size_t i = 0, caller = 0; i < threads.count; i++) {
        while (call->threads.ids[caller] != threads.ids[i])
            caller++;
        memcpy(call->results + caller * scalars, values + i * scalars, scalars * sizeof(uint64_t));
    }
}

/* A statement that holds no others. */
static void run_simple(Machine *machine, const Stmt *stmt, Threads threads)
{
    g_autofree uint64_t *values =
        stmt->expr ? evaluate_wrapped(machine, stmt->expr, threads) : NULL;
    if (stmt->kind == STMT_DECLARATION)
        initialize(machine, stmt->variable, threads, values);
    if (stmt->kind == STMT_STATIC_ASSERT && values && !values[0])
        machine_fail(machine, INTERPRETER_STATIC_ASSERT, stmt->where, "the assertion is false");
    if (stmt->kind == STMT_RETURN) {
        if (values)
            set_results(&machine->call, stmt->expr->type, threads, values);
        jump(machine, threads, JUMP_RETURN);
    }
}

static void run_statement(Machine *machine, const Stmt *stmt, Threads threads)
{
    count_step(machine, stmt, threads);
    switch (stmt->kind) {
    case STMT_BLOCK:
        run_statements(machine, stmt->body, threads);
        break;
    case STMT_IF:
        run_if(machine, stmt, threads);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        run_loop(machine, stmt, threads);
        break;
    case STMT_SWITCH:
        run_switch(machine, stmt, threads);
        break;
    case STMT_BREAK:
        jump(machine, threads, JUMP_BREAK);
        break;
    case STMT_CONTINUE:
        jump(machine, threads, JUMP_CONTINUE);
        break;
    default:
        run_simple(machine, stmt, threads);
    }
}

static void run_statements(Machine *machine, const Stmt *list, Threads threads)
{
    if (!list || !threads.count)
        return;
    g_auto(Threads) running = threads_copy(threads);
    for (; list && running.count && !machine->error; list = list->next) {
        uint64_t jump_count = machine->jump_count;
        run_statement(machine, list, running);
        if (machine->jump_count != jump_count)
            drop_jumping(machine, &running);
    }
}

bool kernel_interpret(const Kernel *kernel, const HostLaunch *launch, GError **error)
{
    const Tree *tree = kernel->tree;
    unsigned size = kernel->group_size;
    g_autofree Storage *variables = g_new0(Storage, tree->variable_count);
    g_autofree Jump *jumps = g_new(Jump, size);
    g_auto(Threads) all = { g_new(unsigned, size), size };
    for (unsigned i = 0; i < size; i++)
        all.ids[i] = i;

    unsigned lanes = kernel->subgroup_size ? kernel->subgroup_size : launch->subgroup_size;
    Machine machine = { kernel, launch, variables, .jumps = jumps,
                        .subgroup_size = lanes ? lanes : size };
    for (; machine.group < launch->groups && !machine.error; machine.group++) {
        storage_begin_group(&machine);
        jump(&machine, all, JUMP_NONE);
        run_statements(&machine, tree->body, all);
    }
    for (unsigned i = 0; i < tree->variable_count; i++)
        storage_clear(&variables[i]);
    if (machine.error)
        g_propagate_error(error, machine.error);
    return !machine.error;
}
