#include "harness/commands/call.h"
#include "harness/commands/commands.h"

#include <math.h>
#include <stdio.h>

static const char examples[] = CALL_VALUES_HELP
    "Examples:\n"
    "  gpuconform judge --contract opencl --op sin --dtype f32 --in 1 --got 0.841471\n"
    "  gpuconform judge --contract vulkan --op pow --dtype f16 --in 2,-3 --got bits:0x3001\n"
    "  gpuconform judge --contract vulkan --extension maintenance8 --op rem --dtype i32 --in -7,2 "
    "--got -1\n"
    "  gpuconform judge --contract cuda --op exp --dtype f32 --variant fast --in 10 --got 22026.5\n"
    "  gpuconform judge --contract opencl --op toi8 --dtype f32 --variant rte.sat --in 300 --got "
    "127\n"
    "  gpuconform judge --contract opencl --op div --dtype i32 --in 7,2 --got 3\n"
    "  gpuconform judge --contract cuda --op atomic.cmpxchg --dtype u32 --in 5,5,0xff --got 255\n"
    "  gpuconform judge --contract vulkan --op texture.write --dtype u8 --in 0.5 --got 127\n";

static bool add_extension(Contract *contract, const char *name, GError **error)
{
    if (!contract->extensions)
        return usage_error(error, "--extension: the %s contract has none", contract->name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ContractExtension *row = contract->extensions; row->name; row++)
        g_ptr_array_add(names, (char *)row->name);
    unsigned index;
    if (!option_choose("--extension", name, names, &index, error))
        return false;
    const ContractExtension *extension = &contract->extensions[index];
    if (extension->most_lenient)
        contract->most_lenient = extension->most_lenient;
    contract->defined_hazards |= extension->defined_hazards;
    return true;
}

static void print_assumptions(const Contract *contract, GStrv extensions, unsigned types)
{
    printf("  assuming the most lenient device that %s permits", contract->name);
    for (char **name = extensions; name && *name; name++)
        printf(" %s %s", name == extensions ? "with" : "and", *name);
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
    g_auto(GStrv) extensions = NULL;
    /* The first is no part of the call, so call_read does not get it. */
    const GOptionEntry entries[] = {
        { "extension", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &extensions,
          "Assume a device with this extension, such as float_controls2", "NAME" },
        { "contract", 0, 0, G_OPTION_ARG_FILENAME, &contract_name, "The rules to apply", "NAME" },
        CALL_OPTIONS(call),
        { "got", 0, 0, G_OPTION_ARG_FILENAME, &got_text, "The result to judge", "VALUE" },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    if (!options_parse(argv, examples, entries, &error) || !call_read(&call, entries + 1, &error))
        return complain(EXIT_USAGE, "%s", error->message);
    const Contract *contract = option_contract(contract_name, &error);
    if (!contract)
        return complain(EXIT_USAGE, "%s", error->message);
    Contract extended = *contract;
    for (char **name = extensions; name && *name; name++) {
        if (!add_extension(&extended, *name, &error))
            return complain(EXIT_USAGE, "%s", error->message);
        contract = &extended;
    }
    uint64_t got;
    if (!call_read_value("--got", call.result_type, got_text, &got, &error))
        return complain(EXIT_USAGE, "%s", error->message);

    /* Fast math has a contract of its own, which no extension changes. */
    bool is_fast = call.form == MATH_FAST;
    if (is_fast)
        contract = contract_fast(contract);
    g_auto(Explanation) answer = call_explain(&call, contract, got);
    printf("%s%s\n", verdict_names[answer.ruling.verdict],
           answer.ruling.deviates ? " (and deviates)" : "");
    printf("  %s = %s\n  exact    %s\n", answer.call, answer.got, answer.exact);
    if (answer.ruling.error > 0 && isfinite(answer.ruling.error))
        printf("  error    %.6g ulp\n", answer.ruling.error);
    printf("  allowed  %s (%s)\n  clause   %s\n", answer.allowed, answer.bound, answer.clause);
    if (call.float_types)
        print_assumptions(contract, is_fast ? NULL : extensions, call.float_types);
    if (is_fast && extensions)
        printf("  --extension changes nothing for --variant fast\n");
    if (call.kind == &call_kind_math && call.form == MATH_PLAIN &&
        !dtype_in(call.type, contract_math_types(contract)) &&
        answer.ruling.verdict == VERDICT_UNDEFINED)
        printf("  --variant viaf32 judges it as computed in f32 and narrowed\n");
    return answer.ruling.verdict == VERDICT_FORBIDDEN ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
}
