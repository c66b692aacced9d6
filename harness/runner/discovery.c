#include "harness/runner/discovery.h"

#include "backends/target.h"
#include "config.h"
#include "harness/runner/device_id.h"
#include "harness/runner/install_paths.h"

typedef struct {
    const char *name;
    const char *not_built; /* the reason, or "" */
} KnownBackend;

static const KnownBackend known_backends[] = { BACKEND_TABLE{ 0 } };

typedef struct {
    Discovery *discovery;
    const Settings *settings;
    GArray *targets; /* of Target, one for each --target */
    GArray *probes;  /* of Question */
    GHashTable *ids;
    GHashTable *identities;
    bool *claimed;     /* for each --driver */
    GString *unusable; /* why backends could not be asked about --driver files */
    GError *error;
} Search;

/* A request in flight. Starting a driver takes long, so all are asked before any is heard. */
typedef struct {
    const char *backend;
    char *driver;
    const char *label;
    json_t *request;
    const char *target; /* as typed; NULL for a real driver */
    char *id;           /* a target's */
    Child *child;
} Question;

static void question_clear(void *data)
{
    Question *question = data;
    g_free(question->driver);
    g_free(question->id);
    json_decref(question->request);
    g_clear_pointer(&question->child, child_free);
}

static GArray *questions_new(void)
{
    GArray *questions = g_array_new(false, false, sizeof(Question));
    g_array_set_clear_func(questions, question_clear);
    return questions;
}

static void put_to_child(Search *search, Question *question)
{
    g_clear_pointer(&question->child, child_free);
    if (!search->error)
        question->child = child_start(search->settings->timeout, &search->error);
    if (question->child)
        child_send(question->child, json_incref(question->request));
}

static void ask(Search *search, GArray *questions, Question question)
{
    put_to_child(search, &question);
    g_array_append_val(questions, question);
}

/* Returns NULL after a signal, or after an error of the host. */
static json_t *hear(Search *search, Question *question)
{
    for (unsigned kills = 0;; kills++) {
        Event event = { EVENT_QUIET };
        while (question->child && event.kind == EVENT_QUIET)
            event = children_wait(&question->child, 1);
        g_autoptr(json_t) reply = event.message;
        if (kills == CHILD_KILLS_EXCUSED || !json_object_get(reply, "killed")) {
            g_autofree char *activity =
                g_strjoin(" ", "probing", question->backend,
                          *question->driver ? question->driver : NULL, NULL);
            return child_check_host(reply, activity, search->error ? NULL : &search->error)
                       ? g_steal_pointer(&reply)
                       : NULL;
        }
        put_to_child(search, question);
    }
}

static bool compiles_for_target(const Search *search, const char *file)
{
    for (unsigned i = 0; i < search->targets->len; i++) {
        if (vendor_accepts(g_array_index(search->targets, Target, i).vendor, file))
            return true;
    }
    return false;
}

/* Files a reply that brought no devices. Returns whether it was one. */
static bool note_failure(Search *search, const Question *question, json_t *reply)
{
    const char *backend = question->backend, *driver = question->driver;
    if (!json_object_get(reply, "status"))
        return false;
    json_t *entry =
        json_pack("{ss so* sO sO*}", "backend", backend, "file", *driver ? text_json(driver) : NULL,
                  "reason", json_object_get(reply, "reason"), "log", json_object_get(reply, "log"));
    bool is_absent = record_status(reply) == STATUS_SKIP;
    if (is_absent && !question->target) {
        /* A compiler that was chosen for a target is in use, with or without a GPU. */
        if (compiles_for_target(search, driver))
            json_object_del(entry, "file");
        /* With --driver, a backend that none of those drivers needs is not selected. */
        if (json_object_get(reply, "broken") && (*driver || !search->settings->drivers->len))
            json_object_set_new(entry, "broken", json_true());
        json_array_append_new(search->discovery->absent, entry);
        return true;
    }
    g_autofree char *name =
        g_strdup_printf("%s %s%s%s", question->target ? "target" : "probe",
                        question->target ? question->target : backend, *driver ? " " : "", driver);
    json_object_set_new(entry, "name", text_json(name));
    json_object_set_new(entry, "status",
                        json_string(status_names[is_absent ? STATUS_ERROR : record_status(reply)]));
    json_array_append_new(search->discovery->faults, entry);
    return true;
}

/* Returns NULL if --device leaves it out. */
static char *claim_id(Search *search, const Question *question, const char *family)
{
    g_autofree char *id = device_id_new(search->ids, question->backend, family, question->label);
    const Patterns *wanted = search->settings->devices;
    if (!wanted->len || patterns_match(wanted, id))
        return g_steal_pointer(&id);
    json_array_append_new(search->discovery->passed_over, json_string(id));
    return NULL;
}

static void add_device(Search *search, Question *question, const char *id, const json_t *reply,
                       size_t index)
{
    const json_t *probed = json_array_get(json_object_get(reply, "devices"), index);
    const char *backend = question->backend, *driver = question->driver;
    FoundDevice *device = g_new(FoundDevice, 1);
    device->record = json_pack("{ss ss ss* so*}", "id", id, "backend", backend, "label",
                               question->label, "file", *driver ? text_json(driver) : NULL);
    json_object_update(device->record, json_object_get(probed, "record"));
    json_object_set(device->record, "libraries", json_object_get(reply, "libraries"));
    if (question->target)
        json_object_update_new(
            device->record, json_pack("{sb ss}", "compile_only", true, "target", question->target));
    device->id = record_text(device->record, "id");
    device->address = json_copy(question->request);
    json_object_set(device->address, "index", json_object_get(device->record, "index"));
    json_object_set(device->address, "name", json_object_get(device->record, "name"));
    device->prober = g_steal_pointer(&question->child);
    g_ptr_array_add(search->discovery->devices, device);
}

static json_t *probe_request(const Search *search, const char *module, const char *driver)
{
    json_t *without = json_array();
    for (char **name = search->settings->without; name && *name; name++)
        json_array_append_new(without, json_string(*name));
    return json_pack("{ss ss so so}", "do", "probe", "backend", module, "driver",
                     channel_from_path(driver), "without", without);
}

static void ask_for_devices(Search *search, const char *backend, const char *driver,
                            const char *label)
{
    json_t *request = probe_request(search, backend, driver);
    ask(search, search->probes, (Question){ backend, g_strdup(driver), label, request });
}

static void hear_devices(Search *search, Question *question)
{
    g_autoptr(json_t) reply = hear(search, question);
    if (!reply || note_failure(search, question, reply))
        return;
    const json_t *devices = json_object_get(reply, "devices");
    /* A machine often names one driver twice, in a file and in a variable. */
    const char *identity = record_text(json_array_get(devices, 0), "identity");
    if (*identity && !search->settings->drivers->len &&
        !g_hash_table_add(search->identities, g_strconcat(question->backend, identity, NULL)))
        return;
    unsigned known = search->discovery->devices->len;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *probed = json_array_get(devices, i);
        g_autofree char *id = claim_id(search, question, record_text(probed, "family"));
        if (id)
            add_device(search, question, id, reply, i);
    }
    if (search->discovery->devices->len > known)
        json_object_set(((FoundDevice *)search->discovery->devices->pdata[known])->record, "log",
                        json_object_get(reply, "log"));
}

static void note_absence(Search *search, const char *backend, const char *prefix,
                         const char *reason)
{
    json_array_append_new(search->discovery->absent,
                          json_pack("{ss ss+}", "backend", backend, "reason", prefix, reason));
}

static void ask_for_drivers(Search *search, GArray *questions, const KnownBackend *backend)
{
    const Settings *settings = search->settings;
    g_autofree char *id_start = g_strconcat(backend->name, "-", NULL);
    if (*backend->not_built) {
        note_absence(search, backend->name, "not built: ", backend->not_built);
        g_string_append_printf(search->unusable, "; %s was not built", backend->name);
        return;
    }
    if (settings->devices->len && !settings->drivers->len &&
        !patterns_may_match(settings->devices, id_start)) {
        note_absence(search, backend->name, "not probed: ", "--device matches none of its ids");
        return;
    }
    json_t *files = json_array();
    for (unsigned i = 0; i < settings->drivers->len; i++)
        json_array_append_new(
            files, channel_from_path(g_array_index(settings->drivers, DriverChoice, i).file));
    json_t *request =
        json_pack("{ss ss so}", "do", "drivers", "backend", backend->name, "files", files);
    ask(search, questions, (Question){ backend->name, g_strdup(""), .request = request });
}

static void hear_drivers(Search *search, Question *question)
{
    const char *backend = question->backend;
    g_autoptr(json_t) reply = hear(search, question);
    if (!reply)
        return;
    if (note_failure(search, question, reply)) {
        g_string_append_printf(search->unusable, "; %s: %s", backend, record_text(reply, "reason"));
        return;
    }

    const json_t *found = json_object_get(reply, "found");
    for (size_t i = 0; i < json_array_size(found); i++) {
        g_autofree char *driver = channel_to_path(json_array_get(found, i));
        ask_for_devices(search, backend, driver, NULL);
    }
    const GArray *chosen = search->settings->drivers;
    bool took_one = !chosen->len;
    for (unsigned i = 0; i < chosen->len; i++) {
        const DriverChoice *choice = &g_array_index(chosen, DriverChoice, i);
        if (json_is_true(json_array_get(json_object_get(reply, "accepted"), i))) {
            search->claimed[i] = took_one = true;
            ask_for_devices(search, backend, choice->file, choice->label);
        }
    }
    if (!took_one)
        note_absence(search, backend, "", "no --driver is one of its drivers");
}

static bool read_targets(GArray *targets, GStrv texts, GError **error)
{
    for (; texts && *texts; texts++) {
        Target target;
        if (!target_parse(*texts, &target, error))
            return false;
        g_array_append_val(targets, target);
    }
    return true;
}

static bool is_repeated(const GArray *targets, unsigned index)
{
    const Target *target = &g_array_index(targets, Target, index);
    for (const Target *earlier = (Target *)targets->data; earlier < target; earlier++) {
        if (g_str_equal(earlier->architecture, target->architecture) &&
            earlier->wavefront == target->wavefront)
            return true;
    }
    return false;
}

/* A card keeps its id, so a target of the same architecture gives way. */
static char *family_beside_cards(GHashTable *cards, const Target *target, const char *label)
{
    g_autofree char *family = target_family(target);
    g_autoptr(GHashTable) none = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *id = device_id_new(none, target_backend(target), family, label);
    return g_strconcat(family, g_hash_table_contains(cards, id) ? " target" : "", NULL);
}

static void ask_for_target(Search *search, GHashTable *cards, unsigned index,
                           const DriverChoice *compiler)
{
    const Target *target = &g_array_index(search->targets, Target, index);
    Question question = { target_backend(target), .label = compiler->label,
                          .target = search->settings->targets[index] };
    g_autofree char *family = family_beside_cards(cards, target, compiler->label);
    question.id = claim_id(search, &question, family);
    if (!question.id)
        return;
    g_autofree char *driver = g_strconcat(question.target, " ", compiler->file, NULL);
    question.driver = g_strdup(compiler->file);
    question.request = probe_request(search, TARGET_MODULE, driver);
    ask(search, search->probes, question);
}

/* Each target is built by every chosen compiler of its vendor, or else by the installed one. */
static void find_targets(Search *search)
{
    const GArray *chosen = search->settings->drivers;
    g_autoptr(GHashTable) cards = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter ids;
    g_hash_table_iter_init(&ids, search->ids);
    for (void *id; g_hash_table_iter_next(&ids, &id, NULL);)
        g_hash_table_add(cards, id);

    g_array_set_size(search->probes, 0);
    for (unsigned i = 0; i < search->targets->len; i++) {
        bool is_asked = is_repeated(search->targets, i);
        for (unsigned k = 0; !is_repeated(search->targets, i) && k < chosen->len; k++) {
            const DriverChoice *choice = &g_array_index(chosen, DriverChoice, k);
            if (vendor_accepts(g_array_index(search->targets, Target, i).vendor, choice->file)) {
                search->claimed[k] = is_asked = true;
                ask_for_target(search, cards, i, choice);
            }
        }
        if (!is_asked)
            ask_for_target(search, cards, i, &(DriverChoice){ .file = "" });
    }
    for (unsigned i = 0; i < search->probes->len; i++) {
        Question *question = &g_array_index(search->probes, Question, i);
        g_autoptr(json_t) reply = hear(search, question);
        if (reply && !note_failure(search, question, reply))
            add_device(search, question, question->id, reply, 0);
    }
}

/* With no device at all, the exit status says so. But where some devices run, nothing else would
 * show that a driver which is broken, or was asked for, goes untested. */
static void report_untested_drivers(Discovery *discovery, const Settings *settings)
{
    for (size_t i = 0; i < json_array_size(discovery->absent); i++) {
        json_t *absence = json_array_get(discovery->absent, i);
        const char *file = record_text(absence, "file");
        if (!json_object_get(absence, "broken") && !(settings->drivers->len && *file))
            continue;
        json_t *fault = json_copy(absence);
        json_object_set_new(fault, "name",
                            *file ? json_sprintf("driver %s", file)
                                  : json_sprintf("backend %s", record_text(absence, "backend")));
        json_object_set_new(fault, "status", json_string("error"));
        json_array_append_new(discovery->faults, fault);
    }
}

/* Such a pattern is mistyped, or its device has gone missing. The other devices still run. */
static void report_unmatched_patterns(Discovery *discovery, const Patterns *wanted)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (unsigned i = 0; i < discovery->devices->len; i++)
        g_ptr_array_add(ids, (char *)((const FoundDevice *)discovery->devices->pdata[i])->id);
    for (unsigned i = 0; i < wanted->len; i++) {
        if (pattern_matches_any(wanted->pdata[i], ids))
            continue;
        g_autofree char *name = g_strconcat("--device ", pattern_text(wanted->pdata[i]), NULL);
        json_array_append_new(
            discovery->faults,
            json_pack("{so ss ss}", "name", text_json(name), "status", "error", "reason",
                      "this pattern matches no device; 'gpuconform devices' prints the ids"));
    }
}

static void found_device_free(void *data)
{
    FoundDevice *device = data;
    json_decref(device->record);
    json_decref(device->address);
    g_clear_pointer(&device->prober, child_free);
    g_free(device);
}

/* That backend serves the project's own tests, and its module exists only in a build tree. */
static bool wants_null_backend(const Settings *settings)
{
    g_autofree char *module = module_path("null");
    for (unsigned i = 0; i < settings->drivers->len; i++) {
        if (g_str_has_suffix(g_array_index(settings->drivers, DriverChoice, i).file, ".null"))
            return g_file_test(module, G_FILE_TEST_EXISTS);
    }
    return false;
}

bool discover(Discovery *discovery, const Settings *settings, GError **error)
{
    *discovery = (Discovery){ g_ptr_array_new_with_free_func(found_device_free), json_array(),
                              json_array(), json_array() };
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree bool *claimed = g_new0(bool, settings->drivers->len + 1);
    g_autoptr(GString) unusable = g_string_new(NULL);
    g_autoptr(GArray) units = questions_new(), probes = questions_new();
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(Target));
    if (!read_targets(targets, settings->targets, error))
        return false;
    Search search = { discovery, settings, targets, probes, ids, identities, claimed, unusable };
    for (const KnownBackend *backend = known_backends; backend->name; backend++)
        ask_for_drivers(&search, units, backend);
    if (wants_null_backend(settings))
        ask_for_drivers(&search, units, &(KnownBackend){ "null", "" });
    for (unsigned i = 0; i < units->len; i++)
        hear_drivers(&search, &g_array_index(units, Question, i));
    g_array_set_size(units, 0);
    for (unsigned i = 0; i < probes->len; i++)
        hear_devices(&search, &g_array_index(probes, Question, i));
    find_targets(&search);
    if (search.error) {
        g_propagate_error(error, search.error);
        return false;
    }
    for (unsigned i = 0; i < settings->drivers->len && !children_interrupted(); i++) {
        if (!claimed[i])
            return usage_error(error,
                               "--driver: no backend takes '%s': it must be a Vulkan .json, an "
                               "OpenCL .icd, or a hiprtc or NVRTC library%s",
                               g_array_index(settings->drivers, DriverChoice, i).file,
                               unusable->str);
    }
    if (discovery->devices->len) {
        report_untested_drivers(discovery, settings);
        report_unmatched_patterns(discovery, settings->devices);
    }
    return true;
}

void discovery_clear(Discovery *discovery)
{
    g_clear_pointer(&discovery->devices, g_ptr_array_unref);
    json_decref(discovery->passed_over);
    json_decref(discovery->absent);
    json_decref(discovery->faults);
}

int discovery_complain_empty(const Discovery *discovery)
{
    g_autoptr(GString) others = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(discovery->passed_over); i++)
        g_string_append_printf(others, "%s%s", i ? ", " : "",
                               json_string_value(json_array_get(discovery->passed_over, i)));
    if (others->len)
        return complain(EXIT_NOTHING_TO_DO, "no device matches --device; found: %s", others->str);
    return complain(EXIT_NOTHING_TO_DO, "no device was found");
}

void discovery_print_absences(const Discovery *discovery, const Settings *settings)
{
    for (size_t i = 0; !discovery->devices->len && i < json_array_size(discovery->absent); i++) {
        const json_t *absence = json_array_get(discovery->absent, i);
        bool was_asked_for = settings->drivers->len && *record_text(absence, "file");
        g_autofree char *text = absence_text(absence);
        if (was_asked_for || json_object_get(absence, "broken") ||
            !json_array_size(discovery->passed_over))
            printf("absent: %s\n", text);
    }
}

char *absence_text(const json_t *absence)
{
    const char *file = record_text(absence, "file");
    return g_strdup_printf("%s%s%s: %s", record_text(absence, "backend"), *file ? " " : "", file,
                           record_text(absence, "reason"));
}
