#include "suites/outcome.h"

#include "references/explain.h"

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

static Example *add_example(GPtrArray *examples)
{
    if (examples->len == OUTCOME_EXAMPLES)
        return NULL;
    Example *example = g_new0(Example, 1);
    example->ulp = NAN;
    g_ptr_array_add(examples, example);
    return example;
}

Example *outcome_forbid(Outcome *outcome)
{
    outcome->forbidden++;
    return add_example(outcome->worst);
}

Example *outcome_count(Outcome *outcome, Ruling ruling)
{
    outcome->undefined += ruling.verdict == VERDICT_UNDEFINED;
    outcome->checked += ruling.verdict != VERDICT_UNDEFINED;
    if (ruling.verdict == VERDICT_FORBIDDEN)
        return outcome_forbid(outcome);
    outcome->deviates += ruling.deviates;
    return ruling.deviates ? add_example(outcome->deviating) : NULL;
}

Example *example_explain(const Judge *judge, const Sample *sample)
{
    g_auto(Explanation) explanation = explain(judge, sample->operands, sample->got);
    GString *inputs = g_string_new(NULL);
    for (unsigned i = 0; i < operator_arity(judge->op); i++)
        g_string_append_printf(inputs, "%sbits:0x%" PRIx64, i ? "," : "", sample->operands[i]);
    Example example = {
        .what = g_steal_pointer(&explanation.call),
        .inputs = g_string_free(inputs, false),
        .got = g_steal_pointer(&explanation.got),
        .exact = g_steal_pointer(&explanation.exact),
        .allowed = g_steal_pointer(&explanation.allowed),
        .bound = g_steal_pointer(&explanation.bound),
        .clause = g_strdup(explanation.clause),
        .ulp = explanation.ruling.error,
    };
    return g_memdup2(&example, sizeof example);
}

void outcome_set_value(Outcome *outcome, const Judge *judge, const uint64_t *operands, uint64_t got)
{
    outcome->value =
        example_explain(judge, &(Sample){ { operands[0], operands[1], operands[2] }, got });
}

static void add_examples(GPtrArray *examples, const Judge *judge, const Worst *worst)
{
    for (unsigned i = 0; i < worst->count && examples->len < OUTCOME_EXAMPLES; i++)
        g_ptr_array_add(examples, example_explain(judge, &worst->samples[i]));
}

void outcome_add_tally(Outcome *outcome, const Judge *judge, const Tally *tally)
{
    outcome->checked += tally->checked;
    outcome->forbidden += tally->forbidden;
    outcome->undefined += tally->undefined;
    outcome->deviates += tally->deviates;
    add_examples(outcome->worst, judge, &tally->worst_forbidden);
    add_examples(outcome->deviating, judge, &tally->worst_deviating);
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
