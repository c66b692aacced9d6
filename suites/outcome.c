#include "suites/outcome.h"

#include "references/explain.h"
#include "references/loose_bound.h"

#include <inttypes.h>
#include <math.h>

void example_free(void *data)
{
    Example *example = data;
    g_free(example->what);
    g_free(example->inputs);
    g_free(example->got);
    g_free(example->exact);
    g_free(example->allowed);
    g_free(example->bound);
    g_free(example->clause);
    g_free(example);
}

void outcome_init(Outcome *outcome)
{
    *outcome = (Outcome){
        .worst = g_ptr_array_new_with_free_func(example_free),
        .deviating = g_ptr_array_new_with_free_func(example_free),
    };
}

void outcome_clear(Outcome *outcome)
{
    g_ptr_array_unref(outcome->worst);
    g_ptr_array_unref(outcome->deviating);
    g_clear_pointer(&outcome->largest, example_free);
    g_clear_pointer(&outcome->value, example_free);
    g_free(outcome->range);
    g_free(outcome->stray_place);
    g_clear_pointer(&outcome->outputs, g_bytes_unref);
    g_clear_error(&outcome->error);
}

/* Of values that are equally far off, the earlier ones are kept. */
static Example *add_example(GPtrArray *examples, double rank)
{
    unsigned place = examples->len;
    while (place > 0 && rank > ((const Example *)examples->pdata[place - 1])->rank)
        place--;
    if (place == OUTCOME_EXAMPLES)
        return NULL;
    if (examples->len == OUTCOME_EXAMPLES)
        g_ptr_array_set_size(examples, OUTCOME_EXAMPLES - 1);
    Example *example = g_memdup2(&(Example){ .ulp = NAN, .rank = rank }, sizeof(Example));
    g_ptr_array_insert(examples, (int)place, example);
    return example;
}

Example *outcome_forbid_at(Outcome *outcome, double distance)
{
    outcome->forbidden++;
    return add_example(outcome->worst, isnan(distance) ? INFINITY : judge_coarse_error(distance));
}

Example *outcome_forbid(Outcome *outcome)
{
    return outcome_forbid_at(outcome, INFINITY);
}

Example *outcome_count(Outcome *outcome, Ruling ruling)
{
    outcome->undefined += ruling.verdict == VERDICT_UNDEFINED;
    outcome->checked += ruling.verdict != VERDICT_UNDEFINED;
    if (ruling.verdict == VERDICT_FORBIDDEN)
        return outcome_forbid_at(outcome, ruling.distance);
    outcome->deviates += ruling.deviates;
    return ruling.deviates ? add_example(outcome->deviating, judge_coarse_error(ruling.distance))
                           : NULL;
}

/* Returns the ruling that it explained. */
static Ruling fill_in(Example *example, const Judge *judge, const Sample *sample)
{
    g_auto(Explanation) explanation = explain(judge, sample->operands, sample->got);
    GString *inputs = g_string_new(NULL);
    for (unsigned i = 0; i < operator_arity(judge->op); i++)
        g_string_append_printf(inputs, "%sbits:0x%" PRIx64, i ? "," : "", sample->operands[i]);
    *example = (Example){
        .what = g_steal_pointer(&explanation.call),
        .inputs = g_string_free(inputs, false),
        .got = g_steal_pointer(&explanation.got),
        .exact = g_steal_pointer(&explanation.exact),
        .allowed = g_steal_pointer(&explanation.allowed),
        .bound = g_steal_pointer(&explanation.bound),
        .clause = g_strdup(explanation.clause),
        .ulp = explanation.ruling.error,
        .rank = sample->error,
    };
    return explanation.ruling;
}

Example *example_explain(const Judge *judge, const Sample *sample)
{
    Example *example = g_new(Example, 1);
    fill_in(example, judge, sample);
    return example;
}

void outcome_set_value(Outcome *outcome, const Judge *judge, const uint64_t *operands, uint64_t got)
{
    outcome->value =
        example_explain(judge, &(Sample){ { operands[0], operands[1], operands[2] }, got });
}

static void add_examples(GPtrArray *examples, const Worst *worst, DescribeSample *describe,
                         const void *context)
{
    for (const Sample *sample = worst->samples; sample < worst->samples + worst->count; sample++) {
        Example *example = add_example(examples, sample->error);
        if (example)
            describe(example, sample, context);
    }
}

void outcome_add_counts(Outcome *outcome, const Tally *tally, DescribeSample *describe,
                        const void *context)
{
    outcome->checked += tally->checked;
    outcome->forbidden += tally->forbidden;
    outcome->undefined += tally->undefined;
    outcome->deviates += tally->deviates;
    add_examples(outcome->worst, &tally->worst_forbidden, describe, context);
    add_examples(outcome->deviating, &tally->worst_deviating, describe, context);
}

/* A value that is excused or has no promise has no error, but it is still some ulps away. */
static void describe_judged(Example *example, const Sample *sample, const void *context)
{
    const Judge *judge = context;
    Ruling ruling = fill_in(example, judge, sample);
    if (ruling.deviates && dtype_is_float(operator_result_type(judge->op, judge->type)))
        example->ulp = ruling.distance;
}

void outcome_add_tally(Outcome *outcome, const Judge *judge, const Tally *tally)
{
    outcome_add_counts(outcome, tally, describe_judged, judge);
    outcome->loose_bits = loose_bits_of_judge(judge);
    outcome->binade_type = operator_operand_type(judge->op, judge->type, 0);
    for (unsigned i = 0; i < TALLY_BINADES; i++) {
        if (tally->binade_errors[i] > outcome->binade_errors[i]) {
            outcome->binade_errors[i] = tally->binade_errors[i];
            outcome->binade_bounds[i] = (float)explain_reach(judge, tally->binade_operands[i]);
        }
    }
    if (!tally->largest_errors.count)
        return;
    Example *largest = example_explain(judge, &tally->largest_errors.samples[0]);
    if (outcome->largest && outcome->largest->ulp >= largest->ulp) {
        example_free(largest);
        return;
    }
    g_clear_pointer(&outcome->largest, example_free);
    outcome->largest = largest;
}
