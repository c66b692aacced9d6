#include "harness/runner/discovery.h"

#include "backends/target.h"
#include "config.h"
#include "harness/runner/device_id.h"
#include "harness/runner/install_paths.h"
#include "harness/runner/signals.h"

typedef struct {
    const char *name;
    const char *not_built; /* the reason, or "" */
} KnownBackend;

static const KnownBackend known_backends[] = { BACKEND_TABLE{ 0 } };

typedef struct {
    Discovery *discovery;
    const Settings *settings;
    GArray *targets;   /* of Target, one for each --target */
    GPtrArray *probes; /* of Probe */
    GHashTable *ids;
    GHashTable *identities;
    bool *claimed;     /* for each --driver */
    GString *unusable; /* why backends could not be asked about --driver files */
    GError *error;
} DeviceSearch;

/* A request for a backend's drivers, or for a driver's devices. Starting a driver takes long, so
 * all requests are sent before any reply is read. */
typedef struct {
    const char *backend;
    char *driver;
    const char *label;
    json_t *request;
    const char *target; /* as typed; NULL for a real driver */
    char *id;           /* a target's */
    GStrv variables;    /* a target's */
    WorkerStep step;
    Worker worker;
    unsigned kills;
} Probe;

static void probe_free(void *data)
{
    Probe *probe = data;
    g_free(probe->driver);
    g_free(probe->id);
    g_strfreev(probe->variables);
    json_decref(probe->request);
    worker_stop(&probe->worker);
    g_free(probe);
}

static void send_probe(DeviceSearch *search, Probe *probe)
{
    g_autofree char *subject =
        g_strjoin(" ", probe->backend, *probe->driver ? probe->driver : NULL, NULL);
    if (worker_start(&probe->worker, NULL, search->settings->timeout, probe->variables,
                     &search->error))
        worker_send(&probe->worker, probe->step, json_incref(probe->request), subject,
                    &probe->kills);
}

static void start_probe(DeviceSearch *search, GPtrArray *probes, WorkerStep step, Probe probe)
{
    Probe *own = g_memdup2(&probe, sizeof probe);
    own->step = step;
    g_ptr_array_add(probes, own);
    send_probe(search, own);
}

/* Returns NULL after a signal, or after an error of the host. */
static Reply *wait_for_probe(DeviceSearch *search, Probe *probe)
{
    for (;;) {
        g_autoptr(Reply) reply = worker_wait(&probe->worker, &search->error);
        if (!reply || !reply->was_killed)
            return g_steal_pointer(&reply);
        send_probe(search, probe);
    }
}

static bool compiles_for_target(const DeviceSearch *search, const char *file)
{
    for (unsigned i = 0; i < search->targets->len; i++) {
        if (target_accepts(&g_array_index(search->targets, Target, i), file))
            return true;
    }
    return false;
}

static AbsentRecord *add_absence(DeviceSearch *search, const char *backend, const char *prefix,
                                 const char *reason)
{
    AbsentRecord *absence = record_new(&absent_record_type);
    field_set(&absence->backend, backend);
    field_printf(&absence->reason, "%s%s", prefix, reason);
    g_ptr_array_add(search->discovery->absent, absence);
    return absence;
}

/* If the probe failed, notes that as an absence or as a run error, and returns true. */
static bool note_failure(DeviceSearch *search, const Probe *probe, const CaseRecord *result)
{
    const char *driver = probe->driver;
    if (result->status == STATUS_PASS)
        return false;
    if (result->status == STATUS_SKIP && !probe->target) {
        AbsentRecord *absence = add_absence(search, probe->backend, "", result->reason);
        field_set(&absence->log, result->log);
        /* A compiler that was chosen for a target is in use, with or without a GPU. */
        if (!compiles_for_target(search, driver))
            field_set(&absence->file, driver);
        /* With --driver, a backend that none of those drivers needs is not selected. */
        absence->broken = result->broken && (*driver || !search->settings->drivers->len);
        return true;
    }
    /* A preloaded shim that does not know the family aborts before the worker can try it. */
    const TargetDriver *stand_in = probe->target ? target_driver_of(probe->target) : NULL;
    g_autofree char *unknown = stand_in && stand_in->shim && result->status == STATUS_CRASH
                                   ? target_driver_complaint(probe->target, "crashes as it starts")
                                   : NULL;
    RunError *error = run_error_new(
        unknown ? unknown : result->reason, "%s %s%s%s", probe->target ? "target" : "probe",
        probe->target ? probe->target : probe->backend, *driver ? " " : "", driver);
    if (result->status != STATUS_SKIP && !unknown)
        error->result.status = result->status;
    field_set(&error->backend, probe->backend);
    field_set(&error->file, driver);
    field_set(&error->result.log, result->log);
    g_ptr_array_add(search->discovery->run_errors, error);
    return true;
}

/* Returns NULL if --device leaves it out. */
static char *claim_id(DeviceSearch *search, const Probe *probe, const char *family)
{
    g_autofree char *id = device_id_new(search->ids, probe->backend, family, probe->label);
    const Patterns *wanted = search->settings->devices;
    if (!wanted->len || patterns_match(wanted, id))
        return g_steal_pointer(&id);
    g_ptr_array_add(search->discovery->passed_over, g_steal_pointer(&id));
    return NULL;
}

static void add_device(DeviceSearch *search, Probe *probe, const char *id, const Reply *reply,
                       size_t index)
{
    const json_t *probed = json_array_get(json_object_get(reply->message, "devices"), index);
    DeviceRecord *record = record_from_json(&device_record_type, json_object_get(probed, "record"));
    field_set(&record->id, id);
    field_set(&record->backend, probe->backend);
    field_set(&record->label, probe->label);
    field_set(&record->file, probe->driver);
    field_set(&record->libraries, member_text(reply->message, "libraries"));
    field_set(&record->target, probe->target);
    record->compile_only = probe->target || search->settings->compile_only;
    FoundDevice device = { record->id, record, json_incref(probe->request),
                           g_strdupv(probe->variables), g_steal_pointer(&probe->worker.process) };
    g_ptr_array_add(search->discovery->devices, g_memdup2(&device, sizeof device));
}

static json_t *probe_request(const DeviceSearch *search, const char *module, const char *driver,
                             const char *target)
{
    json_t *without = json_array();
    for (char **name = search->settings->without; name && *name; name++)
        json_array_append_new(without, json_string(*name));
    return json_pack("{ss so so ss* sb}", "backend", module, "driver", channel_from_path(driver),
                     "without", without, "target", target, "compile_only",
                     target || search->settings->compile_only);
}

static void ask_for_devices(DeviceSearch *search, const char *backend, const char *driver,
                            const char *label)
{
    json_t *request = probe_request(search, backend, driver, NULL);
    start_probe(search, search->probes, STEP_PROBE,
                (Probe){ backend, g_strdup(driver), label, request });
}

static void take_devices(DeviceSearch *search, Probe *probe)
{
    g_autoptr(Reply) reply = wait_for_probe(search, probe);
    if (!reply || note_failure(search, probe, reply->result))
        return;
    const json_t *devices = json_object_get(reply->message, "devices");
    /* A machine often names one driver twice, in a file and in a variable. */
    const char *identity = member_text(json_array_get(devices, 0), "identity");
    if (*identity && !search->settings->drivers->len &&
        !g_hash_table_add(search->identities, g_strconcat(probe->backend, identity, NULL)))
        return;
    unsigned known = search->discovery->devices->len;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *probed = json_array_get(devices, i);
        g_autofree char *id = claim_id(search, probe, member_text(probed, "family"));
        if (id)
            add_device(search, probe, id, reply, i);
    }
    if (search->discovery->devices->len > known)
        field_set(&((FoundDevice *)search->discovery->devices->pdata[known])->record->log,
                  reply->result->log);
}

static void ask_for_drivers(DeviceSearch *search, GPtrArray *probes, const KnownBackend *backend)
{
    const Settings *settings = search->settings;
    g_autofree char *id_start = g_strconcat(backend->name, "-", NULL);
    if (*backend->not_built) {
        add_absence(search, backend->name, "not built: ", backend->not_built);
        g_string_append_printf(search->unusable, "; %s was not built", backend->name);
        return;
    }
    if (settings->devices->len && !settings->drivers->len &&
        !patterns_may_match(settings->devices, id_start)) {
        add_absence(search, backend->name, "not probed: ", "--device matches none of its ids");
        return;
    }
    json_t *files = json_array();
    for (unsigned i = 0; i < settings->drivers->len; i++)
        json_array_append_new(
            files, channel_from_path(g_array_index(settings->drivers, DriverChoice, i).file));
    json_t *request = json_pack("{ss so}", "backend", backend->name, "files", files);
    start_probe(search, probes, STEP_LIST_DRIVERS,
                (Probe){ backend->name, g_strdup(""), .request = request });
}

static void take_drivers(DeviceSearch *search, Probe *probe)
{
    const char *backend = probe->backend;
    g_autoptr(Reply) reply = wait_for_probe(search, probe);
    if (!reply)
        return;
    if (note_failure(search, probe, reply->result)) {
        g_string_append_printf(search->unusable, "; %s: %s", backend, reply->result->reason);
        return;
    }

    const json_t *found = json_object_get(reply->message, "found");
    for (size_t i = 0; i < json_array_size(found); i++) {
        g_autofree char *driver = channel_to_path(json_array_get(found, i));
        ask_for_devices(search, backend, driver, NULL);
    }
    const GArray *chosen = search->settings->drivers;
    bool took_one = !chosen->len;
    for (unsigned i = 0; i < chosen->len; i++) {
        const DriverChoice *choice = &g_array_index(chosen, DriverChoice, i);
        if (json_is_true(json_array_get(json_object_get(reply->message, "accepted"), i))) {
            search->claimed[i] = took_one = true;
            ask_for_devices(search, backend, choice->file, choice->label);
        }
    }
    if (!took_one)
        add_absence(search, backend, "", "no --driver is one of its drivers");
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

/* If a real card has the id that a target would get, the target gets another. */
static char *family_beside_cards(GHashTable *cards, const Target *target, const char *label)
{
    g_autofree char *family = target_family(target);
    g_autoptr(GHashTable) none = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *id = device_id_new(none, target->backend, family, label);
    return g_strconcat(family, g_hash_table_contains(cards, id) ? " target" : "", NULL);
}

static void ask_for_target(DeviceSearch *search, GHashTable *cards, unsigned index,
                           const DriverChoice *compiler)
{
    const Target *target = &g_array_index(search->targets, Target, index);
    Probe probe = { target->backend, .label = compiler->label,
                    .target = search->settings->targets[index] };
    g_autofree char *family = family_beside_cards(cards, target, compiler->label);
    probe.id = claim_id(search, &probe, family);
    if (!probe.id)
        return;
    g_autoptr(GError) missing = NULL;
    probe.driver = target->driver ? target_driver_file(target->driver, compiler->file, &missing)
                                  : g_strdup(compiler->file);
    if (g_str_equal(target->module, METAL_MODULE) && *METAL_NOT_BUILT) {
        g_clear_pointer(&probe.driver, g_free);
        missing = g_error_new(G_FILE_ERROR, G_FILE_ERROR_NOENT, "not built: %s", METAL_NOT_BUILT);
    }
    if (missing) {
        g_autoptr(CaseRecord) result = case_record_new(STATUS_ERROR, missing->message);
        note_failure(search, &(Probe){ probe.backend, compiler->file, .target = probe.target },
                     result);
        g_free(probe.id);
        return;
    }
    g_autofree char *driver = target->driver ? g_strdup(probe.driver)
                                             : g_strconcat(probe.target, " ", probe.driver, NULL);
    probe.variables = target_environment(probe.target, probe.driver);
    probe.request = probe_request(search, target->module, driver, probe.target);
    start_probe(search, search->probes, STEP_PROBE, probe);
}

/* Each target is built by every chosen compiler of its vendor, or else by the installed one. */
static void find_targets(DeviceSearch *search)
{
    const GArray *chosen = search->settings->drivers;
    g_autoptr(GHashTable) cards = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter ids;
    g_hash_table_iter_init(&ids, search->ids);
    for (void *id; g_hash_table_iter_next(&ids, &id, NULL);)
        g_hash_table_add(cards, id);

    g_ptr_array_set_size(search->probes, 0);
    for (unsigned i = 0; i < search->targets->len; i++) {
        bool is_asked = is_repeated(search->targets, i);
        for (unsigned k = 0; !is_repeated(search->targets, i) && k < chosen->len; k++) {
            const DriverChoice *choice = &g_array_index(chosen, DriverChoice, k);
            if (target_accepts(&g_array_index(search->targets, Target, i), choice->file)) {
                search->claimed[k] = is_asked = true;
                ask_for_target(search, cards, i, choice);
            }
        }
        if (!is_asked)
            ask_for_target(search, cards, i, &(DriverChoice){ .file = "" });
    }
    for (unsigned i = 0; i < search->probes->len; i++) {
        Probe *probe = search->probes->pdata[i];
        g_autoptr(Reply) reply = wait_for_probe(search, probe);
        if (reply && !note_failure(search, probe, reply->result))
            add_device(search, probe, probe->id, reply, 0);
    }
}

/* With no device at all, the exit status says so. But where some devices run, nothing else would
 * show that a driver which is broken, or was asked for, goes untested. */
static void report_untested_drivers(Discovery *discovery, const Settings *settings)
{
    for (unsigned i = 0; i < discovery->absent->len; i++) {
        const AbsentRecord *absence = discovery->absent->pdata[i];
        const char *file = absence->file;
        if (!absence->broken && !(settings->drivers->len && *file))
            continue;
        RunError *error = run_error_new(absence->reason, "%s %s", *file ? "driver" : "backend",
                                        *file ? file : absence->backend);
        record_fill(error, absence);
        g_ptr_array_add(discovery->run_errors, error);
    }
}

/* Such a pattern is mistyped, or its device has gone missing. The other devices still run. */
static void report_unmatched_patterns(Discovery *discovery, const Patterns *wanted)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    for (unsigned i = 0; i < discovery->devices->len; i++)
        g_ptr_array_add(ids, (char *)((const FoundDevice *)discovery->devices->pdata[i])->id);
    for (unsigned i = 0; i < wanted->len; i++) {
        if (!pattern_matches_any(wanted->pdata[i], ids))
            g_ptr_array_add(
                discovery->run_errors,
                run_error_new("this pattern matches no device; 'gpuconform devices' prints the ids",
                              "--device %s", pattern_text(wanted->pdata[i])));
    }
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
    *discovery =
        (Discovery){ g_ptr_array_new_with_free_func((GDestroyNotify)found_device_free),
                     g_ptr_array_new_with_free_func(g_free), record_list_new(), record_list_new() };
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree bool *claimed = g_new0(bool, settings->drivers->len + 1);
    g_autoptr(GString) unusable = g_string_new(NULL);
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(probe_free);
    g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func(probe_free);
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(Target));
    if (!read_targets(targets, settings->targets, error))
        return false;
    DeviceSearch search = {
        discovery, settings, targets, probes, ids, identities, claimed, unusable
    };
    for (const KnownBackend *backend = known_backends; backend->name; backend++)
        ask_for_drivers(&search, queries, backend);
    if (wants_null_backend(settings))
        ask_for_drivers(&search, queries, &(KnownBackend){ "null", "" });
    for (unsigned i = 0; i < queries->len; i++)
        take_drivers(&search, queries->pdata[i]);
    g_ptr_array_set_size(queries, 0);
    for (unsigned i = 0; i < probes->len; i++)
        take_devices(&search, probes->pdata[i]);
    find_targets(&search);
    if (search.error) {
        g_propagate_error(error, search.error);
        return false;
    }
    for (unsigned i = 0; i < settings->drivers->len && !signal_caught(); i++) {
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
    g_clear_pointer(&discovery->passed_over, g_ptr_array_unref);
    g_clear_pointer(&discovery->absent, g_ptr_array_unref);
    g_clear_pointer(&discovery->run_errors, g_ptr_array_unref);
}

int discovery_complain_empty(const Discovery *discovery)
{
    g_autoptr(GString) others = g_string_new(NULL);
    for (unsigned i = 0; i < discovery->passed_over->len; i++)
        g_string_append_printf(others, "%s%s", i ? ", " : "",
                               (char *)discovery->passed_over->pdata[i]);
    if (others->len)
        return complain(EXIT_NOTHING_TO_DO, "no device matches --device; found: %s", others->str);
    return complain(EXIT_NOTHING_TO_DO, "no device was found");
}

void discovery_print_absences(const Discovery *discovery, const Settings *settings)
{
    for (unsigned i = 0; !discovery->devices->len && i < discovery->absent->len; i++) {
        const AbsentRecord *absence = discovery->absent->pdata[i];
        bool was_asked_for = settings->drivers->len && *absence->file;
        g_autofree char *text = absence_text(absence);
        if (was_asked_for || absence->broken || !discovery->passed_over->len)
            printf("absent: %s\n", text);
    }
}

char *absence_text(const AbsentRecord *absence)
{
    const char *file = absence->file;
    return g_strdup_printf("%s%s%s: %s", absence->backend, *file ? " " : "", file, absence->reason);
}
