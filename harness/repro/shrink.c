#include "harness/repro/shrink.h"

#include "harness/repro/symptom.h"
#include "suites/lib/repro_hooks.h"

typedef struct {
    ReproSession *session;
    FailingRun *best;
    gint64 deadline;
    bool ran_out;
    GPtrArray *shrink_notes;
} Shrinker;

/* A smaller shape has other inputs, and a race has no fixed result. In those cases any wrong value
 * will do, and the request makes sure that it is of the same kind. */
static FailingRun *try_for_same_failure(Shrinker *shrinker, json_t *request, bool keeps_inputs)
{
    ReproSession *session = shrinker->session;
    g_autoptr(FailingRun) found = session_try(session, request);
    bool may_differ = session_seeks_value(session) && (!keeps_inputs || session->is_flaky);
    return found && (may_differ || symptom_matches(found, shrinker->best)) ? g_steal_pointer(&found)
                                                                           : NULL;
}

/* Tries the best request so far with `changes`, which it takes. The result becomes the best if it
 * shows the same bug twice, so that a race is not shrunk until it hardly ever happens. */
static bool try_with(Shrinker *shrinker, json_t *changes, bool keeps_inputs)
{
    g_autoptr(json_t) request = json_deep_copy(shrinker->best->request);
    json_object_update_new(request, changes);
    if (failing_run_has_value(shrinker->best))
        json_object_update_new(
            request,
            json_pack("{ss ss}", "what", member_text(shrinker->best->trace->mismatch, "what"),
                      "got", member_text(shrinker->best->trace->mismatch, "got")));
    /* Operands that are given take the place of all the case's parts. */
    if (json_object_get(request, "operands"))
        json_object_del(request, "part");
    shrinker->ran_out |= g_get_monotonic_time() >= shrinker->deadline;
    g_autoptr(FailingRun) found =
        shrinker->ran_out ? NULL : try_for_same_failure(shrinker, request, keeps_inputs);
    if (found && shrinker->session->status != STATUS_TIMEOUT) {
        g_autoptr(FailingRun) once = found;
        found = try_for_same_failure(shrinker, request, keeps_inputs);
        shrinker->session->is_flaky |= !found || !symptom_matches(found, once);
    }
    /* At another width, another value could be wrong for another reason. */
    if (!found ||
        (json_object_get(request, "operands") &&
         strcmp(member_text(found->trace->mismatch, "what"), member_text(request, "what")) != 0))
        return false;
    failing_run_unref(shrinker->best);
    shrinker->best = g_steal_pointer(&found);
    return true;
}

static bool may_go_on(const Shrinker *shrinker)
{
    return !shrinker->ran_out && !session_is_stopped(shrinker->session);
}

static void shrink_batch(Shrinker *shrinker)
{
    json_int_t kept[2] = { integer_at(shrinker->best->trace->batch, 0),
                           integer_at(shrinker->best->trace->batch, 1) };
    json_int_t whole = kept[0] + kept[1];
    for (int side = 0; side < 2; side++) {
        for (json_int_t least = 0, wanted = 0; least < kept[side] && may_go_on(shrinker);
             wanted = (least + kept[side]) / 2) {
            json_int_t tried[2] = { kept[0], kept[1] };
            tried[side] = wanted;
            if (try_with(shrinker, json_pack("{s[II]}", "batch", tried[0], tried[1]), true))
                kept[side] = wanted;
            else
                least = wanted + 1;
        }
    }
    g_ptr_array_add(
        shrinker->shrink_notes,
        g_strdup_printf(
            "It did not show when the case was built alone. Of the %" JSON_INTEGER_FORMAT
            " other cases of its batch, %" JSON_INTEGER_FORMAT " are built with it.",
            whole, kept[0] + kept[1]));
}

typedef struct {
    Shrinker *shrinker;
    json_int_t part;
    ShrinkAxis axes[MAX_SHRINK_AXES];
    unsigned rank;
} PartWindow;

static bool try_window(PartWindow *focus, unsigned axis, size_t first, size_t count)
{
    json_t *windows = json_array();
    for (unsigned i = 0; i < focus->rank; i++)
        json_array_append_new(
            windows, json_pack("[II]", (json_int_t)(i == axis ? first : focus->axes[i].first),
                               (json_int_t)(i == axis ? count : focus->axes[i].count)));
    if (!try_with(focus->shrinker, json_pack("{sI so}", "part", focus->part, "axes", windows),
                  focus->axes[axis].stride != 0))
        return false;
    focus->axes[axis].first = first;
    focus->axes[axis].count = count;
    return true;
}

/* Doubles up to a size that shows the bug, and then bisects. */
static void shrink_size(PartWindow *focus, unsigned axis)
{
    size_t too_few = 0;
    for (size_t count = 1; count < focus->axes[axis].count && !try_window(focus, axis, 0, count);
         count *= 2)
        too_few = count;
    while (too_few + 1 < focus->axes[axis].count && may_go_on(focus->shrinker)) {
        size_t count = (too_few + focus->axes[axis].count) / 2;
        if (!try_window(focus, axis, 0, count))
            too_few = count;
    }
}

/* Aligned windows keep a value's neighbours in its subgroup and its group. */
static void shrink_around(PartWindow *focus, unsigned axis, size_t place)
{
    size_t whole = focus->axes[axis].count;
    for (size_t count = 1; count < whole; count *= 2) {
        size_t first = place / count * count;
        if (try_window(focus, axis, first, MIN(count, whole - first)))
            return;
    }
}

static void shrink_by_halves(PartWindow *focus, unsigned axis)
{
    const ShrinkAxis *window = &focus->axes[axis];
    if (window->count > 2 && try_window(focus, axis, 0, 1))
        return;
    while (window->count > 1) {
        size_t half = window->count / 2;
        if (!try_window(focus, axis, window->first, half) &&
            !try_window(focus, axis, window->first + half, window->count - half))
            return;
    }
}

static void append_sizes(GString *text, const ShrinkAxis *axes, unsigned rank)
{
    for (unsigned i = 0; i < rank; i++)
        g_string_append_printf(text, "%s%zu", i ? " x " : "", axes[i].count);
}

static void shrink_part(Shrinker *shrinker)
{
    g_autoptr(FailingRun) start = failing_run_ref(shrinker->best);
    const json_t *axes = json_object_get(start->trace->part, "axes");
    PartWindow focus = { shrinker, member_integer(start->trace->part, "number"),
                         .rank = (unsigned)MIN(json_array_size(axes), MAX_SHRINK_AXES) };
    for (unsigned i = 0; i < focus.rank; i++)
        focus.axes[i] = (ShrinkAxis){ (size_t)member_integer(json_array_get(axes, i), "count"),
                                      (size_t)member_integer(json_array_get(axes, i), "stride") };
    const PartWindow whole = focus;
    bool is_placed =
        start->trace->mismatch && member_integer(start->request, "symptom") != SYMPTOM_STRAY;
    size_t index = (size_t)member_integer(start->trace->mismatch, "index");
    for (unsigned i = 0; i < focus.rank; i++) {
        ShrinkAxis axis = whole.axes[i];
        if (!axis.stride)
            shrink_size(&focus, i);
        else if (is_placed && axis.count)
            shrink_around(&focus, i, index / axis.stride % axis.count);
        else
            shrink_by_halves(&focus, i);
    }
    if (shrinker->best == start)
        return;
    GString *text = g_string_new("The size went from ");
    append_sizes(text, whole.axes, whole.rank);
    append_sizes(g_string_append(text, " to "), focus.axes, focus.rank);
    g_ptr_array_add(shrinker->shrink_notes, g_string_free(g_string_append_c(text, '.'), false));
}

/* Operands that have the wrong value in its lane, and those of lane `other` in every other lane. */
static json_t *vector_beside(const json_t *mismatch, size_t width, size_t other)
{
    const json_t *vector = json_object_get(mismatch, "vector");
    size_t lane = (size_t)member_integer(mismatch, "lane");
    json_t *operands = json_array();
    for (size_t i = 0; i < width; i++)
        json_array_append(operands,
                          json_array_get(vector, i == MIN(lane, width - 1) ? lane : other));
    return operands;
}

/* Vectors of other widths are the cases whose names differ in ".vN". */
static void shrink_vector(Shrinker *shrinker)
{
    g_autoptr(FailingRun) start = failing_run_ref(shrinker->best);
    const json_t *mismatch = start->trace->mismatch;
    size_t lanes = json_array_size(json_object_get(mismatch, "vector"));
    size_t lane = (size_t)member_integer(mismatch, "lane");
    g_autofree char *own = g_strdup_printf(".v%zu", lanes);
    if (!lanes || !strstr(member_text(start->request, "name"), own))
        return;
    for (size_t width = 1; width <= lanes; width++) {
        g_autoptr(GString) name = g_string_new(member_text(start->request, "name"));
        g_autofree char *narrower = g_strdup_printf(".v%zu", width);
        g_string_replace(name, own, narrower, 1);
        for (size_t turn = 0; turn < (width == 1 ? 1 : lanes); turn++) {
            json_t *changes = json_pack("{ss so sO}", "name", name->str, "operands",
                                        vector_beside(mismatch, width, (lane + turn) % lanes),
                                        "what", json_object_get(mismatch, "what"));
            if (try_with(shrinker, changes, true)) {
                const char *need = turn ? "; the bug needs another value in the same vector" : "";
                g_ptr_array_add(
                    shrinker->shrink_notes,
                    width == lanes
                        ? g_strdup_printf("The vector keeps its %zu lanes%s.", lanes, need)
                        : g_strdup_printf("The vector went from %zu lanes to %zu%s.", lanes, width,
                                          need));
                return;
            }
            if (shrinker->session->last_result->status == STATUS_SKIP)
                break;
        }
    }
}

FailingRun *shrink_failure(ReproSession *session, FailingRun *first, double seconds,
                           GPtrArray *shrink_notes)
{
    Shrinker shrinker = { session, failing_run_ref(first),
                          g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC), false,
                          shrink_notes };
    bool in_batch = json_object_get(first->request, "batch") != NULL;
    if (in_batch)
        shrink_batch(&shrinker);
    if (!json_object_get(first->request, "watched"))
        shrink_part(&shrinker);
    if (!in_batch)
        shrink_vector(&shrinker);
    if (shrinker.ran_out)
        g_ptr_array_add(
            shrink_notes,
            g_strdup("Shrinking ran out of time, so a smaller case may still show the bug."));
    return shrinker.best;
}
