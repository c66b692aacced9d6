#include "suites/user/allowed.h"

#include <math.h>

bool allowed_holds(uint64_t bits, const void *element)
{
    const ValueSet *set = &((const AllowedElement *)element)->values;
    for (unsigned i = 0; i < set->runs->len; i++) {
        if (value_run_holds(set->type, g_array_index(set->runs, ValueRun, i), bits))
            return true;
    }
    return set->has_nan && dtype_is_nan(set->type, bits);
}

uint64_t allowed_example(const AllowedElement *element)
{
    const ValueSet *set = &element->values;
    return set->runs->len ? g_array_index(set->runs, ValueRun, 0).least
                          : dtype_encode(set->type, NAN, ROUND_NEAREST_EVEN);
}

/* Reads a value, or a range of them. */
static bool read_choice(CaseReader *reader, const YamlNode *node, ValueSet *set)
{
    bool is_range = node->kind == NODE_LIST;
    ValueRun run = { 0 };
    if ((!is_range || node_length(node) == 2) &&
        read_value(reader, node_one_of_many(node, 0), set->type, &run.least) &&
        read_value(reader, node_one_of_many(node, is_range), set->type, &run.greatest)) {
        if (value_run_holds(set->type, run, run.least) &&
            value_run_holds(set->type, run, run.greatest))
            return g_array_append_val(set->runs, run);
        if (!is_range)
            return set->has_nan = true;
    }
    return refuse(reader, node->line, "a range is [least, greatest], and has no NaN");
}

static bool allows_everything(const ValueSet *set)
{
    Dtype type = set->type;
    for (unsigned i = 0; i < set->runs->len; i++) {
        ValueRun run = g_array_index(set->runs, ValueRun, i);
        if (value_run_holds(type, run, dtype_limit(type, LIMIT_LOWEST)) &&
            value_run_holds(type, run, dtype_limit(type, LIMIT_MAX)))
            return set->has_nan || !dtype_is_float(type);
    }
    return false;
}

static void element_clear(void *element)
{
    value_set_clear(&((AllowedElement *)element)->values);
}

static bool read_element(CaseReader *reader, const YamlNode *key, const YamlNode *choices,
                         CaseArgument *argument)
{
    uint64_t index;
    if (!read_count(reader, key, "an index", 0, argument_length(argument) - 1, &index))
        return false;
    AllowedElement element = { index, value_set_new(argument->type) };
    for (unsigned i = 0; i < node_many(choices) && !reader->error; i++)
        read_choice(reader, node_one_of_many(choices, i), &element.values);
    g_array_append_val(argument->allowed, element);
    if (!node_many(choices) || allows_everything(&element.values))
        refuse(reader, key->line, "element %s allows %s value", key->text,
               node_many(choices) ? "every" : "no");
    return !reader->error;
}

bool read_allowed(CaseReader *reader, const YamlNode *output, const Shape *given,
                  CaseArgument *argument)
{
    const YamlNode *node = NULL;
    if (node_which(reader, output, "allowed " TOLERANCE_KEYS, &node) != 0)
        return false;
    if (!given || !shape_count(given))
        return refuse(reader, argument->line, "'%s' needs a 'count' or a 'shape'", argument->name);
    if (node->kind != NODE_MAPPING || !node_length(node))
        return refuse(reader, node->line,
                      "'allowed' gives values by index, as in {2: [0, [1, 1.5]]}");
    argument->shape = *given;
    argument->allowed = g_array_new(false, false, sizeof(AllowedElement));
    g_array_set_clear_func(argument->allowed, element_clear);
    for (unsigned i = 0; i < node_length(node) && !reader->error; i++)
        read_element(reader, node_key(node, i), node_at(node, i), argument);
    return !reader->error;
}
