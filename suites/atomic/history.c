/* Values are the nodes of a graph and steps its edges. With one more edge from the final value to
 * the initial one, a serial order is an Euler circuit. One exists if and only if every node has as
 * many edges in as out, and the graph is connected. */
#include "suites/atomic/history.h"

#include <glib.h>

static int compare_values(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

typedef struct {
    const uint64_t *values; /* sorted, and each once */
    size_t count;
    size_t *parents;
} Components;

static size_t component_of(const Components *components, uint64_t value)
{
    const uint64_t *found =
        bsearch(&value, components->values, components->count, sizeof value, compare_values);
    size_t node = found - components->values, *parents = components->parents;
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

HistoryVerdict history_check(const Transition *steps, size_t count, uint64_t initial,
                             uint64_t final, uint64_t *value)
{
    g_autofree uint64_t *found = g_new(uint64_t, count + 1);
    g_autofree uint64_t *left = g_new(uint64_t, count + 1);
    for (size_t i = 0; i <= count; i++) {
        found[i] = i < count ? steps[i].from : final;
        left[i] = i < count ? steps[i].to : initial;
    }
    qsort(found, count + 1, sizeof *found, compare_values);
    qsort(left, count + 1, sizeof *left, compare_values);

    g_autoptr(GArray) forest = g_array_new(false, true, sizeof(size_t));
    size_t *parents = (size_t *)g_array_set_size(forest, count + 1)->data;
    Components components = { left, 0, parents };
    for (size_t i = 0; i <= count; i++) {
        if (found[i] != left[i]) {
            *value = MIN(found[i], left[i]);
            return found[i] < left[i] ? HISTORY_FOUND_TOO_OFTEN : HISTORY_LOST;
        }
        if (i == 0 || found[i] != found[i - 1]) {
            parents[components.count] = components.count;
            left[components.count++] = found[i];
        }
    }

    for (size_t i = 0; i < count; i++) {
        size_t from = component_of(&components, steps[i].from);
        parents[from] = component_of(&components, steps[i].to);
    }
    for (size_t i = 0; i < count; i++) {
        *value = steps[i].from;
        if (component_of(&components, *value) != component_of(&components, initial))
            return HISTORY_UNREACHED;
    }
    return HISTORY_SERIAL;
}
