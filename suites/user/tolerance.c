#include "suites/user/tolerance.h"

#include "suites/user/number.h"
#include "suites/user/piglit/types.h"

#include <math.h>

/* The second precision holds any sum of products of two doubles exactly. */
static const mpfr_prec_t value_precisions[] = { 128, 4400 };

/* Reads a number, or a mapping that gives one for each of the case's types. */
static const YamlNode *figure_for(CaseReader *reader, const YamlNode *node, const char *key,
                                  Dtype case_type)
{
    if (node->kind != NODE_MAPPING)
        return node;
    const YamlNode *found = NULL;
    for (unsigned i = 0; i < node_length(node); i++) {
        Dtype type;
        if (!read_dtype(reader, node_key(node, i), &type))
            return NULL;
        if (type == case_type && found)
            refuse(reader, node_key(node, i)->line, "duplicate type %s", dtypes[type].name);
        if (type == case_type)
            found = node_at(node, i);
    }
    if (!found)
        refuse(reader, node->line, "'%s' has no figure for %s", key, dtypes[case_type].name);
    return found;
}

static bool read_figure(CaseReader *reader, const YamlNode *output, const char *key,
                        Dtype case_type, Dtype type, double *figure)
{
    const YamlNode *node = node_get(output, key);
    if (!node)
        return true;
    if (node_get(output, "exact"))
        return refuse(reader, node->line, "give 'exact' or '%s', not both", key);
    node = figure_for(reader, node, key, case_type);
    mpq_t value;
    mpq_init(value);
    uint64_t bits = 0;
    if (read_rational(reader, node, key, type, value) &&
        (mpq_sgn(value) < 0 || !rational_fit(DTYPE_F64, value, &bits)))
        refuse(reader, node->line, "%s must be finite and not negative", key);
    mpq_clear(value);
    *figure = dtype_decode(DTYPE_F64, bits);
    return !reader->error;
}

bool read_tolerance(CaseReader *reader, const YamlNode *output, Dtype case_type, Dtype type,
                    OutputTolerance *tolerance)
{
    const YamlNode *exact = node_get(output, "exact");
    tolerance->by_bits = exact && node_choose(reader, exact, "value of 'exact'", "true bits") == 1;
    if (tolerance->by_bits && node_get(output, "formula"))
        return refuse(reader, exact->line, "a formula has a value but no bits; use 'exact: true'");
    const YamlNode *ignored;
    if (node_get(output, "nmse"))
        node_which(reader, output, "nmse ulp atol rtol agree", &ignored);
    return !reader->error &&
           read_figure(reader, output, "nmse", case_type, type, &tolerance->nmse) &&
           read_figure(reader, output, "ulp", case_type, type, &tolerance->ulp) &&
           read_figure(reader, output, "atol", case_type, type, &tolerance->atol) &&
           read_figure(reader, output, "rtol", case_type, type, &tolerance->rtol);
}

char *tolerance_format(const OutputTolerance *tolerance)
{
    if (tolerance->nmse > 0)
        return g_strdup_printf("nmse %g", tolerance->nmse);
    if (tolerance_is_exact(tolerance))
        return g_strdup(tolerance->by_bits ? "the same bits" : "exact");
    GString *text = g_string_new(NULL);
    if (tolerance->ulp > 0)
        g_string_printf(text, "%g ulp", tolerance->ulp);
    if (tolerance->atol > 0 || tolerance->rtol > 0)
        g_string_append_printf(text, "%satol %g, rtol %g", text->len ? ", or " : "",
                               tolerance->atol, tolerance->rtol);
    return g_string_free(text, false);
}

bool tolerance_allows_zero_for_all(const OutputTolerance *tolerance, Dtype type)
{
    /* A value is less than twice the power of two at which its spacing starts. */
    return tolerance->rtol >= 1 || tolerance->nmse >= 1 ||
           (dtype_is_float(type) && tolerance->ulp * dtype_gap(type, 1) >= 2);
}

bool tolerance_dwarfs(const OutputTolerance *tolerance, Dtype type, double expected)
{
    double allowance = fmax(tolerance->atol, dtype_is_float(type) ? 0 : tolerance->ulp);
    return allowance >= fmin(1000 * fmax(1, isfinite(expected) ? fabs(expected) : 0),
                             dtype_decode(type, dtype_limit(type, LIMIT_MAX)));
}

/* At a power of two, a real value has the spacing below it, as in the built-in suites. A listed one
 * may have been rounded from above, and has the spacing there, as in NumPy. */
static double ulp_at(Dtype type, mpfr_srcptr size, bool is_real)
{
    if (!dtype_is_float(type))
        return 1;
    double below = mpfr_get_d(size, MPFR_RNDZ);
    if (is_real && mpfr_cmp_d(size, below) == 0)
        below = nextafter(below, 0);
    return dtype_gap(type, below);
}

/* Turns the expected value's size into the distance that is allowed there. */
static void allowance_at(mpfr_ptr size, const OutputTolerance *tolerance, double ulp,
                         mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(in_ulps, 53);
    mpfr_set_d(in_ulps, tolerance->ulp, MPFR_RNDN);
    mpfr_mul_d(in_ulps, in_ulps, ulp, MPFR_RNDN);
    if (tolerance->rtol == 0)
        mpfr_set_zero(size, 1);
    mpfr_mul_d(size, size, tolerance->rtol, rounding);
    mpfr_add_d(size, size, tolerance->atol, rounding);
    mpfr_max(size, size, in_ulps, rounding);
}

static Ruling judge_distance(OutputTolerance tolerance, Dtype type, const Enclosure *expected,
                             uint64_t got, bool is_real)
{
    MPFR_DECL_INIT(point, NUMBER_BITS);
    Enclosure distance, size;
    enclosure_init(&distance, mpfr_get_prec(expected->low));
    enclosure_init(&size, mpfr_get_prec(expected->low));
    mpfr_set_zero(point, 1);
    enclosure_measure(&size, point, expected);
    number_load(point, type, got);
    if (mpfr_inf_p(point)) {
        /* For `ulp`, an infinity is one step past the largest value. For `atol` and `rtol` it is
         * never close, as in NumPy. */
        double max = dtypes[type].max, sign = mpfr_signbit(point) ? -1 : 1;
        mpfr_set_d(point, sign * max, MPFR_RNDN);
        mpfr_add_d(point, point, sign * dtype_gap(type, max), MPFR_RNDN);
        tolerance.atol = tolerance.rtol = 0;
    }
    enclosure_measure(&distance, point, expected);

    double least_ulp = ulp_at(type, size.low, is_real), most_ulp = ulp_at(type, size.high, is_real);
    allowance_at(size.low, &tolerance, least_ulp, MPFR_RNDD);
    allowance_at(size.high, &tolerance, most_ulp, MPFR_RNDU);
    Ruling ruling = { mpfr_lessequal_p(distance.high, size.low) ? VERDICT_ALLOWED
                      : mpfr_greater_p(distance.low, size.high) ? VERDICT_FORBIDDEN
                                                                : VERDICT_UNDEFINED };
    /* No precision shows that x / 3 * 3 is whole, but no other whole number is this close. */
    if (!dtype_is_float(type) && mpfr_zero_p(distance.low) &&
        mpfr_cmp_d(distance.high, 0x1p-64) < 0)
        ruling.verdict = VERDICT_ALLOWED;
    mpfr_div_d(distance.low, distance.low, most_ulp, MPFR_RNDN);
    ruling.error = mpfr_get_d(distance.low, MPFR_RNDN);
    enclosure_clear(&distance);
    enclosure_clear(&size);
    return ruling;
}

static bool are_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static Ruling judge_enclosure(const OutputTolerance *tolerance, Dtype type,
                              const Enclosure *expected, uint64_t got, bool is_real)
{
    if (expected->is_unknown)
        return (Ruling){ VERDICT_UNDEFINED };
    bool is_float = dtype_is_float(type), must_be_nearest = false, may_be_nearest = false;
    double value = dtype_decode(type, got);
    if (is_float) {
        double low = dtype_decode(type, number_round(type, expected->low));
        double high = dtype_decode(type, number_round(type, expected->high));
        must_be_nearest = are_same(value, low) && are_same(value, high);
        /* Formats with no infinity overflow to NaN, which compares with nothing. */
        may_be_nearest = isnan(value) ? isnan(low) || isnan(high)
                                      : !(value < low) && !(value > high) &&
                                            !(isnan(low) && mpfr_sgn(expected->low) >= 0) &&
                                            !(isnan(high) && mpfr_sgn(expected->high) <= 0);
    }
    if (must_be_nearest && !isfinite(value))
        return (Ruling){ VERDICT_ALLOWED };

    Ruling ruling = { VERDICT_FORBIDDEN, .error = INFINITY };
    if (!isnan(value) && (mpfr_number_p(expected->low) || !enclosure_is_point(expected)))
        ruling = judge_distance(*tolerance, type, expected, got, is_real);
    if (must_be_nearest)
        ruling.verdict = VERDICT_ALLOWED;
    else if (may_be_nearest && ruling.verdict == VERDICT_FORBIDDEN)
        ruling.verdict = VERDICT_UNDEFINED;
    return ruling;
}

Ruling tolerance_judge_real(const OutputTolerance *tolerance, Dtype type, const Enclosure *expected,
                            uint64_t got)
{
    return judge_enclosure(tolerance, type, expected, got, true);
}

/* Most results are far enough inside their tolerance for doubles to show it. */
static bool is_clearly_close(const OutputTolerance *tolerance, Dtype type, double expected,
                             double got, double *error)
{
    double distance = fabs(got - expected), ulp = dtype_gap(type, expected);
    double allowance =
        fmax(tolerance->ulp * ulp, tolerance->atol + tolerance->rtol * fabs(expected));
    *error = distance / ulp;
    /* The difference of values this near each other is exact, so it may be at the very bound. */
    if (distance <= fabs(expected) / 2 && isfinite(distance) && *error <= tolerance->ulp)
        return true;
    return distance < allowance * (1 - 0x1p-40) && allowance > 0x1p-900;
}

Ruling tolerance_judge_value(const OutputTolerance *tolerance, Dtype type, uint64_t expected,
                             uint64_t got)
{
    if (got == expected || isinf(tolerance->ulp))
        return (Ruling){ VERDICT_ALLOWED };
    if (tolerance->is_piglits && isinf(dtype_decode(type, got)))
        return (Ruling){ VERDICT_FORBIDDEN, .error = INFINITY };
    Ruling ruling = { VERDICT_UNDEFINED };
    if (dtype_is_float(type) && is_clearly_close(tolerance, type, dtype_decode(type, expected),
                                                 dtype_decode(type, got), &ruling.error))
        ruling.verdict = VERDICT_ALLOWED;
    for (size_t i = 0; i < G_N_ELEMENTS(value_precisions) && ruling.verdict == VERDICT_UNDEFINED;
         i++) {
        Enclosure point;
        enclosure_init(&point, value_precisions[i]);
        enclosure_set(&point, type, expected);
        ruling = judge_enclosure(tolerance, type, &point, got, false);
        enclosure_clear(&point);
    }
    if (tolerance->by_bits)
        ruling.verdict = VERDICT_FORBIDDEN;
    return ruling;
}

bool tolerance_overlooks(const OutputTolerance *tolerance, Dtype type, uint64_t expected,
                         uint64_t got)
{
    if (!tolerance->is_piglits || piglit_compares(type, expected))
        return false;
    double listed = dtype_decode(type, expected), value = dtype_decode(type, got);
    if (isnan(listed) || isnan(value))
        return isinf(value);
    /* An infinity counts as one step past the largest value. */
    double max = dtypes[type].max, gap = dtype_gap(type, max);
    double distance = max - fmin(fabs(value), max) + (isinf(listed) || isinf(value) ? gap : 0);
    return (value < 0) == (listed < 0) && distance <= fmax(tolerance->ulp * gap, tolerance->atol);
}
