/* Every contract has an entry for every operation. */
#include "references/contracts/tables.h"
#include "tests/unit/support.h"

static bool is_fast(const Contract *contract)
{
    return g_str_has_suffix(contract->name, "-fast");
}

static bool mentions_integer(const IntegerContract *integers, const Operation *op)
{
    bool found = integers->consensus_clause || operation_in(op, integers->absent.ids);
    for (const OperationClause *row = integers->defined; row->ids; row++)
        found |= operation_in(op, row->ids);
    return found;
}

static bool has_entry(const Contract *contract, const Operation *op)
{
    if (operation_is_math(op) && !contract_mentions(contract, op))
        return false;
    if (is_fast(contract))
        return true;
    if (operation_is_atomic(op))
        return contract->atomics_clause != NULL;
    return !op->integer || (contract->integers && mentions_integer(contract->integers, op));
}

START_TEST(no_contract_lacks_an_operation)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    for (const Contract *const *contract = every_contract(); *contract; contract++) {
        for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
            if (!has_entry(*contract, op))
                g_string_append_printf(missing, "\n  %s lacks %s", (*contract)->name, op->name);
        }
    }
    ck_assert_msg(!missing->len, "these need a row, or a place among the unspecified:%.2000s",
                  missing->str);
}
END_TEST

START_TEST(a_missing_entry_is_noticed)
{
    const Operation *op = &operations[OP_ERF];
    Contract incomplete = contract_vulkan;
    ck_assert(has_entry(&incomplete, op));
    incomplete.unspecified = NULL;
    ck_assert(!has_entry(&incomplete, op));
    incomplete.integers = &(IntegerContract){ 0 };
    ck_assert(!has_entry(&incomplete, &operations[OP_XOR]));
}
END_TEST

/* A second entry would never be read. */
START_TEST(no_function_has_two_entries)
{
    for (const Contract *const *contract = every_contract(); *contract; contract++) {
        for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
            unsigned count = operation_in(op, (*contract)->unspecified);
            for (const BoundRow *row = (*contract)->accuracy; row && row->ids; row++)
                count += operation_in(op, row->ids);
            REQUIRE(count <= operation_is_math(op), "%s has %u entries for %s", (*contract)->name,
                    count, op->name);
        }
    }
}
END_TEST

START_TEST(named_contracts_are_complete)
{
    for (const Contract *const *each = every_contract(); *each; each++) {
        const Contract *contract = *each;
        ck_assert_ptr_eq(contract_find(contract->name), is_fast(contract) ? NULL : contract);
        ck_assert_msg(is_fast(contract) || (contract->conversions && contract->images),
                      "%s lacks rules for conversions or images", contract->name);
    }
}
END_TEST

START_TEST(contracts_based_on_opencl_bound_every_function)
{
    for (const Contract *const *contract = contracts; *contract; contract++) {
        if (*contract != &contract_opencl && (*contract)->base != &contract_opencl)
            continue;
        for (int id = 0; id < math_operation_count(); id++) {
            const Operation *op = &operations[id];
            AccuracyRule rule = accuracy_rule(*contract, op, DTYPE_F32, ieee_traits(DTYPE_F32));
            bool is_exempt =
                id == OP_MAD || ((op->flags & OPERATION_NATIVE) && *contract != &contract_portable);
            REQUIRE(rule.bound.kind != BOUND_NONE || is_exempt, "%s in %s", op->name,
                    (*contract)->name);
        }
    }
}
END_TEST

Suite *unit_contracts(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("contracts", &tests);
    tcase_add_test(tests, no_contract_lacks_an_operation);
    tcase_add_test(tests, a_missing_entry_is_noticed);
    tcase_add_test(tests, no_function_has_two_entries);
    tcase_add_test(tests, named_contracts_are_complete);
    tcase_add_test(tests, contracts_based_on_opencl_bound_every_function);
    return suite;
}
