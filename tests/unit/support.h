/* What the unit suites share: inputs, judges, and tables of verdicts. */
#pragma once

#include "base/isa.h"
#include "base/random.h"
#include "references/judge/error_stats.h"
#include "tests/unit/unit.h"

#include <inttypes.h>
#include <math.h>

/* Check records each assertion that passes, which is too slow for inner loops. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

/* A suite with one test case, to which the caller adds tests. */
Suite *suite_with_case(const char *name, TCase **tests);

/* Those that have a name on the command line, and then their fast forms. Ends with NULL. */
const Contract *const *every_contract(void);
const Contract *draw_contract(Random *random);
FloatTraits draw_traits(Random *random, const Contract *contract, Dtype type);

/* RANGE_ROUNDS in the environment asks the sweeps' tests for a longer search. */
unsigned range_rounds(unsigned usual);

/* The counts are equal, and a kind that was counted has an example. */
bool same_counts(const ErrorStats *fast, const ErrorStats *slow);

/* The math functions are the first rows of the table of operations. */
int math_operation_count(void);

/* tcase_add_loop_test for a loop over operators that takes long. With UNIT_THINNING=N, as under an
 * emulator or a sanitizer, only every Nth round is run. */
void add_long_loop(TCase *tests, const TTest *test, int first, int end);

/* Equal as values, where NaN equals NaN and the two zeros differ. */
bool same_value(double a, double b);

uint64_t nearest_bits(Dtype type, double value);

/* A mix of edges, random patterns and everyday values. */
uint64_t draw_value(Random *random, Dtype type);
void draw_operands(Random *random, const Operation *op, Dtype type, uint64_t *operands);

/* The result of a faultless device, give or take a double rounding. */
uint64_t good_result(const Judge *judge, const uint64_t *operands);

Ruling fast_ruling(const Judge *judge, const uint64_t *operands, uint64_t got);

/* Leaves the thread as a careless driver might: rounding as told, and flushing subnormals. */
void disturb_host(int rounding);

typedef enum {
    LENIENT,    /* the most lenient device that the contract permits */
    IEEE,       /* keeps everything and rounds to nearest */
    TRUNCATING, /* keeps everything and rounds toward zero */
    CONTROLS2,  /* IEEE, with Vulkan's float_controls2 */
} DeviceKind;

/* `call` is "type operator operand...", as in "f32 pow -1 0.5". */
void prepare_call(const Contract *contract, DeviceKind device, const char *call, Judge *judge,
                  uint64_t *operands);

/* Each list holds results, separated by spaces, that must get that ruling. */
typedef struct {
    DeviceKind device;
    const char *call;
    const char *allowed, *forbidden;
    const char *deviating; /* allowed, but deviates */
    const char *undefined;
    const char *undefined_deviating;
} VerdictRow;

/* Asks both stages of the judge. */
void check_verdicts(const Contract *contract, const VerdictRow *row);
