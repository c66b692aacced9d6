#include "references/judge/narrowing.h"

#include <math.h>

/* A NaN keeps its sign and its payload, and so may still signal. */
static uint64_t widen(Dtype type, uint64_t bits)
{
    double value = dtype_decode(type, bits);
    if (!isnan(value))
        return dtype_encode(DTYPE_F32, value, ROUND_NEAREST_EVEN);
    uint64_t sign = bits & dtype_sign_bit(type) ? dtype_sign_bit(DTYPE_F32) : 0;
    if (dtypes[type].specials != SPECIALS_IEEE)
        return sign | 0x7fc00000;
    return sign | 0x7f800000 | (bits & (dtype_sign_bit(type) - 1)) << (24 - dtypes[type].precision);
}

static bool narrows_to(Dtype type, double value, double narrow)
{
    double rounded = dtype_round(type, value, ROUND_NEAREST_EVEN);
    return isnan(narrow) ? isnan(rounded)
                         : rounded == narrow && !signbit(rounded) == !signbit(narrow);
}

/* Of the f32 values that narrow to `narrow`, the one closest to the f32 value `target`. */
static double closest_source(Dtype type, double narrow, double target)
{
    const DtypeInfo *info = &dtypes[type];
    if (narrows_to(type, target, narrow))
        return target;
    if (isnan(target) || (isnan(narrow) && info->specials == SPECIALS_IEEE))
        return narrow;
    /* Overflow to NaN, and a zero that has no sign, are reached from both sides. */
    bool is_unsigned = isnan(narrow) || (narrow == 0 && info->specials == SPECIALS_FNUZ);
    double sign = copysign(1, is_unsigned ? target : narrow), size = fabs(narrow);
    int side = !isfinite(narrow) || sign * target <= size ? -1 : 1;
    double tie = !isfinite(narrow) ? info->max + dtype_gap(type, info->max) / 2
                 : side > 0        ? size + dtype_gap(type, size) / 2
                 : size > 0        ? (size + dtype_step(type, size, -1)) / 2
                                   : 0;
    return sign * (narrows_to(type, sign * tie, narrow) ? tie : dtype_step(DTYPE_F32, tie, -side));
}

typedef struct {
    const Judge *wide;
    uint64_t operands[MAX_OPERANDS];
    double values[MAX_OPERANDS];
    const double *fast_value;
} WideCall;

static Ruling ask(const WideCall *call, uint64_t got)
{
    return call->fast_value
               ? judge_fast(call->wide, call->operands, call->values, *call->fast_value, got)
               : judge_exactly(call->wide, call->operands, got);
}

/* Flushing and the like allow results that are far from the exact one. */
static bool is_allowed_elsewhere(const WideCall *call, Dtype type, double narrow, double tried,
                                 Ruling *ruling)
{
    g_autoptr(GArray) landmarks = judge_landmarks(call->wide, call->values);
    g_array_append_vals(landmarks, &(double){ NAN }, 1);
    for (unsigned i = 0; i < landmarks->len; i++) {
        double source = closest_source(type, narrow, g_array_index(landmarks, double, i));
        if (source == tried && source != 0)
            continue;
        Ruling other = ask(call, dtype_encode(DTYPE_F32, source, ROUND_NEAREST_EVEN));
        if (other.verdict != VERDICT_FORBIDDEN) {
            *ruling = (Ruling){ other.verdict, other.deviates, 0 };
            return true;
        }
    }
    return false;
}

static Ruling rule_narrowed(const Judge *judge, const uint64_t *operands, const double *fast_value,
                            uint64_t got)
{
    Dtype type = judge->type;
    WideCall call = { judge->wide, .fast_value = fast_value };
    for (unsigned i = 0; i < judge->op->arity; i++) {
        bool is_narrow = operation_operand_type(judge->op, type, i) == type;
        call.operands[i] = is_narrow ? widen(type, operands[i]) : operands[i];
    }
    judge_decode(call.wide, call.operands, call.values);
    if (operation_result_type(judge->op, type) != type)
        return ask(&call, got);

    /* The fast reference only proposes an f32 result; the wide judge rules on it. */
    double rough = fast_value ? *fast_value : 0, narrow = dtype_decode(type, got);
    if (!fast_value)
        judge_fast_values(judge, &rough,
                          (const double *[]){ call.values, call.values + 1, call.values + 2 }, 1);
    double target = dtype_round(DTYPE_F32, rough, ROUND_NEAREST_EVEN);
    double source = closest_source(type, narrow, target);
    Ruling ruling = ask(&call, dtype_encode(DTYPE_F32, source, ROUND_NEAREST_EVEN));
    bool forbidden = ruling.verdict == VERDICT_FORBIDDEN;
    bool is_excused = forbidden && is_allowed_elsewhere(&call, type, narrow, source, &ruling);
    /* The nearest f32 result narrows to the same value, and the portable contract allows that. */
    if (is_excused && source == target)
        ruling.deviates = false;
    bool is_finite = isfinite(narrow) && isfinite(rough);
    double distance =
        is_finite ? fabs(narrow - rough) / dtype_gap(type, nextafter(fabs(rough), 0)) : INFINITY;
    ruling.distance = ruling.verdict == VERDICT_FORBIDDEN || ruling.deviates ? distance : 0;
    if (is_excused)
        return ruling;

    bool by_distance =
        ruling.verdict != VERDICT_UNDEFINED && (ruling.error > 0 || source == target);
    if (!is_finite)
        ruling.error = forbidden ? INFINITY : 0;
    else if (by_distance)
        ruling.error = distance;
    return ruling;
}

void narrowing_init(Judge *judge, const Judge *wide, Dtype type)
{
    *judge = *wide;
    judge->wide = wide;
    judge->rule_narrowed = rule_narrowed;
    judge->type = type;
    /* The bounds are in f32's units, and say nothing of this type directly. */
    judge->own.bound = judge->portable.bound = (Bound)NO_BOUND;
}
