#include "base/operations/fast_reference.h"

#include "base/isa.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define PARAMETERS_1(type) type
#define PARAMETERS_2(type) type, type
#define ARGUMENTS_1(values) (values)[0]
#define ARGUMENTS_2(values) (values)[0], (values)[1]

/* sleef.h hides the wide functions unless the whole file is built for that CPU, so each is
 * declared here. The loop returns how many values it did. */
#define SLEEF_LOOP(loop, function, arity, Vector, cpu)                                             \
    __attribute__((cpu)) Vector function(PARAMETERS_##arity(Vector));                              \
    __attribute__((cpu)) static size_t loop(double *results, const double *const operands[],       \
                                            size_t first, size_t count)                            \
    {                                                                                              \
        const size_t lanes = sizeof(Vector) / sizeof *results;                                     \
        for (; first + lanes <= count; first += lanes) {                                           \
            Vector values[arity];                                                                  \
            for (int i = 0; i < (arity); i++)                                                      \
                memcpy(&values[i], operands[i] + first, sizeof(Vector));                           \
            Vector result = function(ARGUMENTS_##arity(values));                                   \
            memcpy(results + first, &result, sizeof result);                                       \
        }                                                                                          \
        return first;                                                                              \
    }

#ifdef __x86_64__
typedef double Double4 __attribute__((vector_size(32)));
typedef double Double8 __attribute__((vector_size(64)));
#define WIDE_LOOPS(name, arity, accuracy)                                                          \
    SLEEF_LOOP(name##_avx2, Sleef_##name##d4_##accuracy##avx2, arity, Double4, target("avx2,fma")) \
    SLEEF_LOOP(name##_avx512, Sleef_##name##d8_##accuracy##avx512f, arity, Double8,                \
               target("avx512f"))
SLEEF_REFERENCES(WIDE_LOOPS)
#define RUN_WIDE(name)                                                                             \
    (isa_in_use() == ISA_AVX512 ? name##_avx512(results, operands, 0, count)                       \
     : isa_in_use() == ISA_AVX2 ? name##_avx2(results, operands, 0, count)                         \
                                : 0)
#else
#define RUN_WIDE(name) 0
#endif

#define DEFINE_SLEEF_REFERENCE(name, arity, accuracy)                                              \
    SLEEF_LOOP(name##_scalar, Sleef_##name##_##accuracy, arity, double, )                          \
    void fast_##name(double *results, const double *const operands[], size_t count)                \
    {                                                                                              \
        name##_scalar(results, operands, count > 1 ? RUN_WIDE(name) : 0, count);                   \
    }
SLEEF_REFERENCES(DEFINE_SLEEF_REFERENCE)

double sum_to_odd(double a, double b)
{
    double sum = a + b, part = sum - a, lost = (a - (sum - part)) + (b - part);
    if (lost == 0 || !isfinite(sum))
        return sum;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    bits = (bits - ((lost < 0) != (sum < 0))) | 1;
    memcpy(&sum, &bits, sizeof sum);
    return sum;
}

/* C libraries differ on zeros and on signalling NaNs in fmax and fmin. */
static double larger(double a, double b)
{
    return isnan(a) || b > a || (b == a && signbit(a)) ? b : a;
}

static double smaller(double a, double b)
{
    return isnan(a) || b < a || (b == a && signbit(b)) ? b : a;
}

typedef struct {
    double rest;
    int quotient; /* its sign and its last seven bits */
} Division;

/* fmod, or with `to_nearest` remainder, in integers: glibc's remainder gets some ties and some
 * zeros wrong. */
static Division modulo(double a, double b, bool to_nearest)
{
    if (!isfinite(a) || isnan(b) || b == 0)
        return (Division){ NAN, 0 };
    double rest = fabs(a), divisor = fabs(b);
    int quotient = 0;
    if (rest >= divisor) {
        int high, low;
        uint64_t digits = (uint64_t)(frexp(rest, &high) * 0x1p53);
        uint64_t unit = (uint64_t)(frexp(divisor, &low) * 0x1p53);
        /* Modulo 128 divisors, the quotient's last bits are kept. */
        for (int shift = high - low; shift > 0; shift -= 64)
            digits = (uint64_t)(((unsigned __int128)digits << (shift < 64 ? shift : 64)) %
                                (128 * (unsigned __int128)unit));
        quotient = (int)(digits / unit);
        rest = ldexp((double)(digits % unit), low - 53);
    }
    if (to_nearest && (rest > divisor - rest || (rest == divisor - rest && quotient % 2))) {
        rest -= divisor;
        quotient = (quotient + 1) % 128;
    }
    return (Division){ signbit(a) ? -rest : rest,
                       !signbit(a) == !signbit(b) ? quotient : -quotient };
}

#define A operands[0][i]
#define B operands[1][i]
#define C operands[2][i]
#define DEFINE_IEEE_REFERENCE(name, expression)                                                    \
    void fast_##name(double *results, const double *const operands[], size_t count)                \
    {                                                                                              \
        for (size_t i = 0; i < count; i++)                                                         \
            results[i] = (expression);                                                             \
    }
IEEE_REFERENCES(DEFINE_IEEE_REFERENCE)
