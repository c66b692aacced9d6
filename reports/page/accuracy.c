#include "reports/page/accuracy.h"

#include <math.h>

static bool is_emulated(const ResultMatrix *matrix, unsigned row)
{
    /* A crash or a skip does not say whether the case is emulated, so every device is asked. */
    for (unsigned i = 0; i < matrix->width; i++) {
        const CaseSummary *result = matrix->columns[i].cells[row];
        if (result && result->emulated)
            return true;
    }
    return false;
}

static FunctionAccuracy *accuracy_new(const ResultMatrix *matrix, unsigned row, bool emulated)
{
    FunctionAccuracy *accuracy = g_malloc(sizeof *accuracy + matrix->width * sizeof(AccuracyPeak));
    accuracy->name = matrix->names->pdata[row];
    accuracy->emulated = emulated;
    for (unsigned i = 0; i < matrix->width; i++)
        accuracy->peaks[i] = (AccuracyPeak){ -1, (int)row };
    return accuracy;
}

/* Returns whether any device ran the case. */
static bool take_row(FunctionAccuracy *accuracy, const ResultMatrix *matrix, unsigned row)
{
    bool ran = false;
    for (unsigned i = 0; i < matrix->width; i++) {
        const CaseSummary **cells = matrix->columns[i].cells, *result = cells[row];
        AccuracyPeak *peak = &accuracy->peaks[i];
        if (mark_of(result) < mark_of(cells[peak->worst]))
            peak->worst = (int)row;
        if (mark_of(result) > MARK_RIGHT)
            continue;
        ran = true;
        if (isfinite(result->max_ulp) &&
            (peak->largest < 0 || result->max_ulp > cells[peak->largest]->max_ulp))
            peak->largest = (int)row;
    }
    return ran;
}

static void add_function(GPtrArray *all, const ResultMatrix *matrix, unsigned first, unsigned end,
                         bool emulated)
{
    g_autofree FunctionAccuracy *accuracy = NULL;
    bool ran = false;
    for (unsigned row = first; row < end; row++) {
        if (is_emulated(matrix, row) != emulated)
            continue;
        if (!accuracy)
            accuracy = accuracy_new(matrix, row, emulated);
        ran |= take_row(accuracy, matrix, row);
    }
    if (ran)
        g_ptr_array_add(all, g_steal_pointer(&accuracy));
}

GPtrArray *accuracies_of(const ResultMatrix *matrix)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (unsigned first = 0, end; first < matrix->names->len; first = end) {
        end = matrix_span(matrix, first, 3);
        if (g_str_has_prefix(matrix->names->pdata[first], "math.")) {
            add_function(all, matrix, first, end, false);
            add_function(all, matrix, first, end, true);
        }
    }
    return all;
}
