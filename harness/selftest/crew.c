#include "harness/selftest/crew.h"

#include "harness/runner/settings_record.h"

typedef enum { STEP_OPEN, STEP_PLANT, STEP_BUILD, STEP_RUN } Step;

typedef struct {
    Child *child;
    double timeout; /* the child's */
    FaultSearch *hunt;
    Step step;
    bool struck;
} Hunter;

typedef struct {
    const Settings *settings;
    const FoundDevice *device;
    GQueue waiting; /* of FaultSearch */
    GPtrArray *hunters;
    GError *error;
} Crew;

static void hunter_free(void *data)
{
    Hunter *hunter = data;
    g_clear_pointer(&hunter->child, child_free);
    g_free(hunter);
}

static json_t *request_for(const Crew *crew, const Hunter *hunter)
{
    SearchStep attempt = search_next_step(hunter->hunt);
    switch (hunter->step) {
    case STEP_OPEN:
        return open_request(crew->settings, crew->device);
    case STEP_PLANT:
        return json_pack("{ss ss*}", "do", "plant", "fault",
                         attempt.fault ? attempt.fault->name : NULL);
    case STEP_BUILD:
        return json_pack("{ss si si}", "do", "build", "first", attempt.index, "end",
                         attempt.index + 1);
    default:
        return json_pack("{ss si}", "do", "run", "case", attempt.index);
    }
}

/* Begins the next attempt of this hunt or another. Returns false if there is none. */
static bool begin_attempt(Crew *crew, Hunter *hunter)
{
    while (!hunter->hunt || search_is_over(hunter->hunt)) {
        hunter->hunt = g_queue_pop_head(&crew->waiting);
        if (!hunter->hunt)
            return false;
    }
    double timeout = search_next_step(hunter->hunt).timeout;
    if (timeout != hunter->timeout)
        g_clear_pointer(&hunter->child, child_free);
    hunter->step = hunter->child ? STEP_PLANT : STEP_OPEN;
    hunter->timeout = timeout;
    hunter->struck = false;
    if (!hunter->child && !crew->error)
        hunter->child = child_start(timeout, &crew->error);
    if (hunter->child)
        child_send(hunter->child, request_for(crew, hunter));
    return hunter->child != NULL;
}

/* Some devices take one process at a time, so only the last worker's failure counts. */
static void open_failed(Crew *crew, Hunter *hunter, const json_t *message)
{
    g_queue_push_head(&crew->waiting, hunter->hunt);
    for (FaultSearch *hunt; crew->hunters->len == 1 && (hunt = g_queue_pop_head(&crew->waiting));) {
        if (!search_is_over(hunt))
            search_give_up(hunt, record_text(message, "reason"));
    }
}

/* Returns whether the hunter goes on. */
static bool handle(Crew *crew, Hunter *hunter, json_t *message)
{
    if (!child_check_host(message, "testing a planted fault", crew->error ? NULL : &crew->error))
        return false;
    hunter->struck |= strstr(record_text(message, "log"), FAULT_TRIGGERED) != NULL;
    if (hunter->step != STEP_RUN && !json_object_get(message, "status")) {
        hunter->step++;
        child_send(hunter->child, request_for(crew, hunter));
        return true;
    }
    Status status = record_status(message);
    bool was_hurried = status == STATUS_TIMEOUT && hunter->timeout < crew->settings->timeout;
    if (hunter->step == STEP_OPEN && !was_hurried) {
        open_failed(crew, hunter, message);
        return false;
    }
    /* What one fault has damaged must not be taken for the work of the next. */
    if (status >= STATUS_ERROR || record_count(message, "stray_bytes"))
        g_clear_pointer(&hunter->child, child_free);
    search_learn(hunter->hunt, json_incref(message), hunter->struck);
    return begin_attempt(crew, hunter);
}

static void wait_and_handle(Crew *crew)
{
    GPtrArray *hunters = crew->hunters;
    g_autofree Child **children = g_new(Child *, hunters->len);
    for (unsigned i = 0; i < hunters->len; i++)
        children[i] = ((Hunter *)hunters->pdata[i])->child;
    Event event = children_wait(children, hunters->len);
    g_autoptr(json_t) message = event.message;
    if (message && !children_interrupted() && !handle(crew, hunters->pdata[event.child], message))
        g_ptr_array_remove_index(hunters, event.child);
}

bool crew_hunt(const Settings *settings, const FoundDevice *device, const GPtrArray *hunts,
               void (*show)(const FaultSearch *hunt, void *context), void *context, GError **error)
{
    g_autoptr(GPtrArray) hunters = g_ptr_array_new_with_free_func(hunter_free);
    Crew crew = { settings, device, G_QUEUE_INIT, hunters };
    for (unsigned i = 0; i < hunts->len; i++)
        g_queue_push_tail(&crew.waiting, hunts->pdata[i]);
    for (unsigned i = 0; i < settings->jobs; i++) {
        Hunter hunter = { 0 };
        if (begin_attempt(&crew, &hunter))
            g_ptr_array_add(hunters, g_memdup2(&hunter, sizeof hunter));
    }
    for (unsigned shown = 0; shown < hunts->len && !crew.error && !children_interrupted();) {
        if (search_is_over(hunts->pdata[shown]))
            show(hunts->pdata[shown++], context);
        else
            wait_and_handle(&crew);
    }
    g_queue_clear(&crew.waiting);
    if (crew.error)
        g_propagate_error(error, crew.error);
    return !crew.error;
}
