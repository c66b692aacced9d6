#include "harness/runner/worker/records.h"

#include <math.h>

static void add_support(json_t *has, json_t *lacks, const char *name, const char *missing)
{
    if (missing)
        json_object_set_new(lacks, name, text_json(missing));
    else
        json_array_append_new(has, json_string(name));
}

static json_t *float_traits(const DeviceInfo *info)
{
    static const char *const roundings[] = {
        [ROUND_NEAREST_EVEN] = "nearest-even",
        [ROUND_TOWARD_ZERO] = "toward-zero",
        [ROUND_EITHER] = "either",
    };
    json_t *all = json_object();
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        const FloatTraits *traits = &info->traits[type];
        if (dtype_in(type, TYPES_ARITHMETIC_FLOAT) && !info->lacks_type[type])
            json_object_set_new(all, dtypes[type].name,
                                json_pack("{sb sb ss}", "subnormals", traits->keeps_subnormals,
                                          "specials", traits->keeps_specials, "rounding",
                                          roundings[traits->rounding]));
    }
    return all;
}

json_t *record_of_device(const DeviceInfo *info)
{
    json_t *types = json_array(), *features = json_array(), *lacks = json_object();
    for (Dtype type = 0; type < DTYPE_COUNT; type++)
        add_support(types, lacks, dtypes[type].name, info->lacks_type[type]);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        add_support(features, lacks, feature_names[feature], info->lacks_feature[feature]);
    json_t *limits = json_pack("{sI sI sI sI}", "group_size", (json_int_t)info->max_group_size,
                               "buffer_bytes", (json_int_t)MIN(info->max_buffer_bytes, INT64_MAX),
                               "shared_bytes", (json_int_t)info->max_shared_bytes, "argument_bytes",
                               (json_int_t)info->max_argument_bytes);
    return json_pack("{so so so so si ss so so so so so}", "name", text_json(info->name), "driver",
                     text_json(info->driver_name), "driver_version",
                     text_json(info->driver_version), "api_version", text_json(info->api_version),
                     "index", info->index, "contract", info->contract, "types", types, "features",
                     features, "lacks", lacks, "float", float_traits(info), "limits", limits);
}

json_t *record_of_error(const GError *error)
{
    bool broken = g_error_matches(error, BACKEND_ERROR, BACKEND_ERROR_BROKEN);
    bool lacks = broken || error_is_skip(error);
    size_t length = strcspn(error->message, "\n");
    g_autofree char *reason = g_strndup(error->message, length);
    const char *log = error->message[length] ? error->message + length + 1 : NULL;
    bool mismatch = g_error_matches(error, BACKEND_ERROR, BACKEND_ERROR_MISMATCH);
    return json_pack("{ss so so* so* so*}", "status",
                     status_names[lacks ? STATUS_SKIP : STATUS_ERROR], "reason", text_json(reason),
                     "log", text_json(log), "bad_case", mismatch ? json_true() : NULL, "broken",
                     broken ? json_true() : NULL);
}

/* The ranges of a sweep are joined by the ranks of their examples. */
static json_t *mismatch_json(const CaseResult *result, const Mismatch *mismatch)
{
    bool is_ranked = result->range && isfinite(mismatch->rank);
    return json_pack("{so* so* so* so* so* so* so* so* so*}", "what", text_json(mismatch->what),
                     "inputs", text_json(mismatch->inputs), "got", text_json(mismatch->got),
                     "exact", text_json(mismatch->exact), "allowed", text_json(mismatch->allowed),
                     "bound", text_json(mismatch->bound), "clause", text_json(mismatch->clause),
                     "ulp", isfinite(mismatch->ulp) ? json_real(mismatch->ulp) : NULL, "rank",
                     is_ranked ? json_real(mismatch->rank) : NULL);
}

static void set_mismatches(json_t *record, const CaseResult *result, const char *key,
                           const GPtrArray *mismatches)
{
    if (!mismatches->len)
        return;
    json_t *array = json_array();
    for (unsigned i = 0; i < mismatches->len; i++)
        json_array_append_new(array, mismatch_json(result, mismatches->pdata[i]));
    json_object_set_new(record, key, array);
}

static json_t *three_digits(double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.3g", number);
    return isfinite(number) ? json_real(g_ascii_strtod(digits, NULL)) : json_null();
}

/* One for each binade, or a single one if it holds for all. */
static json_t *binade_bounds(const CaseResult *result, unsigned first, unsigned end)
{
    g_autoptr(json_t) bounds = json_array();
    bool varies = false;
    for (unsigned i = first; i < end; i++) {
        bool is_known = result->binade_errors[i] > 0;
        json_t *bound = three_digits(is_known ? result->binade_bounds[i] : NAN);
        json_array_append_new(bounds, bound);
        varies |= is_known && !json_equal(bound, json_array_get(bounds, 0));
    }
    return json_incref(varies ? bounds : json_array_get(bounds, 0));
}

/* NULL where there was no error to plot. */
static json_t *binade_errors(const CaseResult *result)
{
    unsigned first = 0, end = STATS_BINADES;
    while (end > 0 && result->binade_errors[end - 1] == 0)
        end--;
    if (end == 0 || !dtype_is_float(result->binade_type))
        return NULL;
    while (result->binade_errors[first] == 0)
        first++;
    json_t *errors = json_array();
    for (unsigned i = first; i < end; i++)
        json_array_append_new(errors, three_digits(result->binade_errors[i]));
    int width = result->binade_type == DTYPE_F64 ? 8 : 1;
    return json_pack("{si si so so}", "exponent",
                     dtypes[result->binade_type].min_exponent - 1 + (int)first * width, "width",
                     width, "ulp", errors, "bound", binade_bounds(result, first, end));
}

static json_t *verdict_of(const CaseResult *result)
{
    bool wrong = result->forbidden || result->stray_bytes;
    /* A wrong value that was already seen outweighs a part that cannot be run. */
    if (result->error && !(wrong && error_is_skip(result->error)))
        return record_of_error(result->error);
    if (wrong)
        return json_pack("{ss ss}", "status", "fail", "reason", "");
    if (result->checked)
        return json_pack("{ss ss}", "status", "pass", "reason", "");
    if (result->undefined)
        return json_pack("{ss ss}", "status", "skip", "reason",
                         "the contract promises nothing for any input");
    return json_pack("{ss ss}", "status", "error", "reason", "the case judged no value");
}

json_t *record_of_case_result(const CaseResult *result)
{
    json_t *record = verdict_of(result);
    const struct {
        const char *key;
        uint64_t count;
    } counts[] = {
        { "checked", result->checked },       { "forbidden", result->forbidden },
        { "undefined", result->undefined },   { "deviates", result->deviates },
        { "unwritten", result->unwritten },   { "stray_bytes", result->stray_bytes },
        { "loose_bits", result->loose_bits },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i].count)
            json_object_set_new(record, counts[i].key, json_integer((json_int_t)counts[i].count));
    }
    if (result->stray_place)
        json_object_set_new(record, "stray_place", text_json(result->stray_place));
    if (record_status(record) == STATUS_FAIL)
        json_object_set_new(record, "reason", failure_reason(record));
    if (result->range)
        json_object_set_new(record, "range", json_string(result->range));
    if (result->outputs) {
        g_autofree char *encoded = g_base64_encode(g_bytes_get_data(result->outputs, NULL),
                                                   g_bytes_get_size(result->outputs));
        json_object_set_new(record, "outputs", json_string(encoded));
    }
    if (result->emulated)
        json_object_set_new(record, "emulated", json_true());
    if (result->largest) {
        json_object_set_new(record, "max_ulp", json_real(result->largest->ulp));
        if (result->largest->ulp > 0)
            json_object_set_new(record, "largest", mismatch_json(result, result->largest));
    }
    json_t *binades = binade_errors(result);
    if (binades)
        json_object_set_new(record, "binades", binades);
    if (result->value)
        json_object_set_new(record, "value", mismatch_json(result, result->value));
    set_mismatches(record, result, "worst", result->worst);
    set_mismatches(record, result, "deviating", result->deviating);
    return record;
}
