#include "harness/selftest/hunt.h"

#include "reports/journal/status.h"

/* A fault that so many cases let through is a survivor, without running the rest of a suite. */
enum { MOST_TRIES = 48 };

/* A planted hang would cost the whole timeout. It first gets this, and more if that was not enough
 * to reach the hang. */
static const double first_patience = 2;

static const char *name_at(const Plan *plan, unsigned index)
{
    return ((const Case *)plan->cases->pdata[index])->name;
}

static bool hangs(const Fault *fault)
{
    return g_strcmp0(fault->shows_as, status_names[STATUS_TIMEOUT]) == 0;
}

Hunt *hunt_new(const Fault *fault, const Plan *plan, const Settings *settings, bool is_legal)
{
    Hunt hunt = { fault, plan, settings, is_legal, g_array_new(false, false, sizeof(unsigned)) };
    hunt.timeout = hangs(fault) ? MIN(first_patience, settings->timeout) : settings->timeout;
    hunt.detail = g_strdup_printf("no selected case matches %s", fault->cases);
    g_autoptr(GRegex) where = g_regex_new(fault->cases, 0, 0, NULL);
    for (unsigned i = 0; i < plan->cases->len; i++) {
        if (g_regex_match(where, name_at(plan, i), 0, NULL) &&
            settings_select(settings, plan->cases->pdata[i]))
            g_array_append_val(hunt.candidates, i);
    }
    return g_memdup2(&hunt, sizeof hunt);
}

void hunt_free(Hunt *hunt)
{
    g_array_unref(hunt->candidates);
    json_decref(hunt->suspicion);
    g_free(hunt->detail);
    g_free(hunt);
}

bool hunt_is_over(const Hunt *hunt)
{
    return hunt->finding >= FINDING_CAUGHT || hunt->next == hunt->candidates->len ||
           hunt->tries == MOST_TRIES;
}

Attempt hunt_attempt(const Hunt *hunt)
{
    unsigned index = g_array_index(hunt->candidates, unsigned, hunt->next);
    return hunt->suspicion ? (Attempt){ index, NULL, hunt->settings->timeout }
                           : (Attempt){ index, hunt->fault, hunt->timeout };
}

static void note(Hunt *hunt, Finding finding, const char *prefix, const json_t *result)
{
    if (finding > hunt->finding) {
        const char *reason = record_text(result, "reason");
        hunt->finding = finding;
        hunt->repro_hooks = name_at(hunt->plan, hunt_attempt(hunt).index);
        g_free(hunt->detail);
        hunt->detail =
            g_strconcat(prefix, record_text(result, "status"), *reason ? ": " : "", reason, NULL);
    }
    hunt->next++;
}

static Finding how_masked(const json_t *planted, const json_t *control, const char *expected)
{
    if (record_count(planted, "forbidden") > record_count(control, "forbidden"))
        return FINDING_WORSENED;
    bool is_alike = strcmp(record_text(planted, "status"), expected) == 0 &&
                    strcmp(record_text(planted, "reason"), record_text(control, "reason")) == 0;
    return is_alike ? FINDING_ALIKE : FINDING_MASKED;
}

static void learn_from_control(Hunt *hunt, const json_t *control)
{
    g_autoptr(json_t) planted = g_steal_pointer(&hunt->suspicion);
    const char *expected = hunt->fault->shows_as ? hunt->fault->shows_as : "fail";
    bool struck = json_is_true(json_object_get(planted, "struck"));
    if (record_status(control) != STATUS_PASS) {
        note(hunt,
             struck && !hunt->is_legal ? how_masked(planted, control, expected) : FINDING_MASKED,
             "without the fault, ", control);
    } else if (!struck) {
        note(hunt, FINDING_INCONCLUSIVE, "before the fault struck, ", planted);
    } else if (strcmp(record_text(planted, "status"), expected) != 0) {
        note(hunt, FINDING_INCONCLUSIVE, "not as the fault should show, ", planted);
    } else {
        note(hunt, hunt->is_legal ? FINDING_REFUSED : FINDING_CAUGHT, "", planted);
    }
}

void hunt_learn(Hunt *hunt, json_t *taken, bool struck)
{
    g_autoptr(json_t) result = taken;
    Status status = record_status(result);
    if (hunt->suspicion) {
        hunt->tries++;
        learn_from_control(hunt, result);
    } else if (status == STATUS_TIMEOUT && !struck && hunt->timeout < hunt->settings->timeout) {
        hunt->timeout = MIN(2 * hunt->timeout, hunt->settings->timeout);
    } else if (status_is_bad(status)) {
        json_object_set_new(result, "struck", json_boolean(struck));
        hunt->suspicion = g_steal_pointer(&result);
    } else if (status == STATUS_PASS) {
        hunt->tries++;
        if (struck)
            note(hunt, hunt->is_legal ? FINDING_ALLOWED : FINDING_SURVIVED, "", result);
        else
            note(hunt, FINDING_NOT_TRIGGERED, "", result);
    } else {
        bool fits = strcmp(record_text(result, "reason"), FAULT_FITS_NOTHING) != 0;
        note(hunt, fits ? FINDING_INAPPLICABLE : FINDING_NOT_TRIGGERED, "", result);
    }
}

void hunt_give_up(Hunt *hunt, const char *reason)
{
    hunt->finding = FINDING_INCONCLUSIVE;
    hunt->repro_hooks = NULL;
    hunt->next = hunt->candidates->len;
    g_free(hunt->detail);
    hunt->detail = g_strconcat("the device could not be opened: ", reason, NULL);
}
