#include "reports/journal/run_records.h"

const char *const record_kind_names[RECORD_KIND_COUNT] = {
    [RECORD_RUN] = "run",
    [RECORD_RESUME] = "resume",
    [RECORD_DEVICE] = "device",
    [RECORD_ABSENT] = "absent",
    [RECORD_ACCEPTED] = "accepted",
    [RECORD_PLAN] = "plan",
    [RECORD_CASE] = "case",
    [RECORD_PROGRESS] = "progress",
    [RECORD_RUN_ERROR] = "fault",
    [RECORD_LOG] = "log",
    [RECORD_STOP] = "stop",
    [RECORD_END] = "end",
    [RECORD_BACKGROUND] = "background",
};

static const RecordField option_fields[] = {
    { FIELD(RunOptions, include), .always = true },
    { FIELD(RunOptions, exclude), .always = true },
    { FIELD(RunOptions, device), .always = true },
    { FIELD(RunOptions, require), .always = true },
    { FIELD(RunOptions, driver), .always = true },
    { FIELD(RunOptions, target), .always = true },
    { FIELD(RunOptions, without), .always = true },
    { FIELD(RunOptions, cases), .always = true },
    { FIELD(RunOptions, caselist) },
    { FIELD(RunOptions, contract) },
    { FIELD(RunOptions, range) },
    { FIELD_AS(RunOptions, no_batch, "no-batch"), .always = true },
    { FIELD_AS(RunOptions, compile_only, "compile-only") },
    { FIELD(RunOptions, repeat) },
    { FIELD(RunOptions, timeout) },
};
static const RecordType run_options_type = RECORD_TYPE(RunOptions, option_fields, NULL);

static const RecordField digest_fields[] = {
    { FIELD(RunDigests, plan) },
    { FIELD(RunDigests, case_files) },
    { FIELD(RunDigests, expectations) },
};
static const RecordType run_digests_type = RECORD_TYPE(RunDigests, digest_fields, NULL);

static const RecordField merged_fields[] = {
    { FIELD(MergedRun, path), .always = true },
    { FIELD(MergedRun, shard), .always = true },
    { FIELD(MergedRun, host), .always = true },
    { FIELD(MergedRun, started), .always = true },
};
const RecordType merged_run_type = RECORD_TYPE(MergedRun, merged_fields, NULL);

static const RecordField header_fields[] = {
    { FIELD(RunHeader, format) },
    { FIELD(RunHeader, version) },
    { FIELD(RunHeader, command) },
    { FIELD(RunHeader, seed) },
    { FIELD(RunHeader, depth) },
    { FIELD(RunHeader, shard) },
    { FIELD(RunHeader, started) },
    { FIELD(RunHeader, host) },
    { FIELD(RunHeader, options), .type = &run_options_type, .is_inline = true },
    { FIELD(RunHeader, digests), .type = &run_digests_type, .is_inline = true },
    { FIELD(RunHeader, selected) },
    { FIELD(RunHeader, baseline) },
    { FIELD(RunHeader, merged), .type = &merged_run_type },
    { FIELD(RunHeader, mixed) },
};
const RecordType run_header_type = RECORD_TYPE(RunHeader, header_fields, NULL);

static const RecordField device_fields[] = {
    { FIELD(DeviceRecord, id) },
    { FIELD(DeviceRecord, backend) },
    { FIELD(DeviceRecord, label) },
    { FIELD(DeviceRecord, file) },
    { FIELD(DeviceRecord, name), .always = true },
    { FIELD(DeviceRecord, driver), .always = true },
    { FIELD(DeviceRecord, driver_version), .always = true },
    { FIELD(DeviceRecord, api_version), .always = true },
    { FIELD(DeviceRecord, index), .always = true },
    { FIELD(DeviceRecord, contract) },
    { FIELD(DeviceRecord, types), .always = true },
    { FIELD(DeviceRecord, features), .always = true },
    { FIELD(DeviceRecord, enabled) },
    { FIELD(DeviceRecord, lacks) },
    { FIELD_AS(DeviceRecord, floats, "float") },
    { FIELD(DeviceRecord, limits) },
    { FIELD(DeviceRecord, libraries) },
    { FIELD(DeviceRecord, compile_only) },
    { FIELD(DeviceRecord, target) },
    { FIELD(DeviceRecord, log) },
    { FIELD(DeviceRecord, run), .type = &run_header_type },
};
const RecordType device_record_type = RECORD_TYPE(DeviceRecord, device_fields, NULL);

static const RecordField absent_fields[] = {
    { FIELD(AbsentRecord, backend) },
    { FIELD(AbsentRecord, file) },
    { FIELD(AbsentRecord, reason), .always = true },
    { FIELD(AbsentRecord, log) },
    { FIELD(AbsentRecord, broken) },
};
const RecordType absent_record_type = RECORD_TYPE(AbsentRecord, absent_fields, NULL);

static const RecordField accepted_fields[] = {
    { FIELD(AcceptedRecord, id) },
    { FIELD(AcceptedRecord, label) },
    { FIELD(AcceptedRecord, lines), .always = true },
};
const RecordType accepted_record_type = RECORD_TYPE(AcceptedRecord, accepted_fields, NULL);

static const RecordField plan_fields[] = {
    { FIELD(PlanRecord, device) },
    { FIELD(PlanRecord, cases) },
};
const RecordType plan_record_type = RECORD_TYPE(PlanRecord, plan_fields, NULL);

static const RecordField background_fields[] = {
    { FIELD(BackgroundRecord, device) },
    { FIELD(BackgroundRecord, zlib) },
};
const RecordType background_record_type = RECORD_TYPE(BackgroundRecord, background_fields, NULL);

static const RecordField log_fields[] = {
    { FIELD(LogRecord, device) },
    { FIELD(LogRecord, during) },
    { FIELD(LogRecord, log) },
};
const RecordType log_record_type = RECORD_TYPE(LogRecord, log_fields, NULL);

static const RecordField end_fields[] = {
    { FIELD(EndRecord, reason) },
    { FIELD(EndRecord, seconds) },
};
const RecordType end_record_type = RECORD_TYPE(EndRecord, end_fields, NULL);

bool header_is_shard(const RunHeader *header)
{
    return *header->shard && strcmp(header->shard, "1/1") != 0;
}

DeviceRecord *device_record_named(const char *id, const char *label)
{
    DeviceRecord *device = record_from_json(&device_record_type, NULL);
    field_set(&device->id, id);
    field_set(&device->label, label);
    return device;
}

char *device_without_label(const DeviceRecord *device)
{
    const char *id = device->id, *label = device->label;
    bool has_label = *label && strlen(label) < strlen(id) && g_str_has_suffix(id, label);
    return g_strndup(id, strlen(id) - (has_label ? strlen(label) + 1 : 0));
}

bool is_device_id(const char *id)
{
    return *id && strlen(id) <= 200 && !id[strspn(id, G_CSET_a_2_z G_CSET_DIGITS "-")];
}

bool is_case_name(const char *name)
{
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_.")];
}
