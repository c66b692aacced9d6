#include "harness/call.h"
#include "harness/commands.h"
#include "references/explain.h"
#include "references/narrowing.h"
#include "references/value_text.h"

#include <math.h>
#include <stdio.h>

static const char examples[] = CALL_VALUES_HELP
    "Examples:\n"
    "  gpuconform judge --contract opencl --op sin --dtype f32 --in 1 --got 0.841471\n"
    "  gpuconform judge --contract vulkan --op pow --dtype f16 --in 2,-3 --got bits:0x3001\n"
    "  gpuconform judge --contract cuda --op exp --dtype f32 --variant fast --in 10 --got 22026.5\n"
    "  gpuconform judge --contract opencl --op toi8 --dtype f32 --variant rte.sat --in 300 --got "
    "127\n";

static Explanation explain_math(const Call *call, const Contract *contract, Dtype computed,
                                uint64_t got)
{
    Judge native, narrowed;
    judge_init(&native, contract, call->op, computed, contract->most_lenient(computed), 1);
    if (call->kind != CALL_VIA_F32)
        return explain(&native, call->operands, got);
    narrowing_init(&narrowed, &native, call->type);
    return explain(&narrowed, call->operands, got);
}

static Explanation explain_cast(const Call *call, const Contract *contract, uint64_t got)
{
    FloatTraits traits[DTYPE_COUNT];
    for (Dtype type = 0; type < DTYPE_COUNT; type++)
        traits[type] = contract->most_lenient(type);
    ConversionPromise own = conversion_promise(contract, &call->conversion, traits);
    ConversionPromise portable = conversion_promise(&contract_portable, &call->conversion, traits);
    return explain_conversion(&own, &portable, call->operands[0], got);
}

static void print_assumptions(const Contract *contract, unsigned types)
{
    printf("  assuming the most lenient device that %s permits", contract->name);
    const char *separator = ": ";
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        if (!dtype_in(type, types & TYPES_FLOAT))
            continue;
        FloatTraits traits = contract->most_lenient(type);
        if (dtype_in(type, contract->types))
            printf("%s%s subnormals %s, infinities and NaN %s", separator, dtypes[type].name,
                   traits.keeps_subnormals ? "kept" : "flushed",
                   traits.keeps_specials ? "kept" : "not promised");
        else
            printf("%sit has no %s", separator, dtypes[type].name);
        separator = "; ";
    }
    putchar('\n');
}

int command_judge(char **argv)
{
    g_auto(Call) call = { 0 };
    g_autofree char *contract_name = NULL, *got_text = NULL;
    const GOptionEntry entries[] = {
        { "contract", 0, 0, G_OPTION_ARG_FILENAME, &contract_name, "The promises to apply",
          "NAME" },
        CALL_OPTIONS(call),
        { "got", 0, 0, G_OPTION_ARG_FILENAME, &got_text, "The result to judge", "VALUE" },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    if (!options_parse(argv, examples, entries, &error) || !call_read(&call, entries, &error))
        return complain(EXIT_USAGE, "%s", error->message);
    const Contract *contract = option_contract(contract_name, &error);
    if (!contract)
        return complain(EXIT_USAGE, "%s", error->message);
    uint64_t got;
    if (!value_parse(call_result_type(&call), got_text, &got, &error))
        return complain(EXIT_USAGE, "--got: %s", error->message);

    if (call.kind == CALL_FAST)
        contract = contract_fast(contract);
    Dtype computed =
        call.kind == CALL_VIA_F32 || call.kind == CALL_INTEGERS ? DTYPE_F32 : call.type;
    g_auto(Explanation) answer =
        call.op ? explain_math(&call, contract, computed, got) : explain_cast(&call, contract, got);
    printf("%s%s\n", verdict_names[answer.ruling.verdict],
           answer.ruling.deviates ? " (and deviates)" : "");
    printf("  %s = %s\n  exact    %s\n", answer.call, answer.got, answer.exact);
    if (answer.ruling.error > 0 && isfinite(answer.ruling.error))
        printf("  error    %.6g ulp\n", answer.ruling.error);
    printf("  allowed  %s (%s)\n  clause   %s\n", answer.allowed, answer.bound, answer.clause);
    print_assumptions(contract,
                      DTYPE_BIT(computed) | (call.op ? 0 : DTYPE_BIT(call.conversion.to)));
    if (call.kind == CALL_PLAIN && dtype_in(call.type, TYPES_FP8 | ~contract->types) &&
        answer.ruling.verdict == VERDICT_UNDEFINED)
        printf("  --variant viaf32 judges it as computed in f32 and narrowed\n");
    return answer.ruling.verdict == VERDICT_FORBIDDEN ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}
