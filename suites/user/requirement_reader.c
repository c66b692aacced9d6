#include "suites/user/requirement_reader.h"

#include "backends/requirements.h"

static bool read_requirement(CaseReader *reader, const YamlNode *node, Requirements *required)
{
    if (!node_is(reader, node, NODE_SCALAR, "a requirement"))
        return false;
    Dtype type;
    if (dtype_from_alias(node->text, &type)) {
        required->types |= DTYPE_BIT(type);
        return true;
    }
    if (requirement_languages(node->text)) {
        requirements_add(required, node->text);
        return true;
    }
    const char *valid[FEATURE_COUNT + DTYPE_COUNT + 1] = { 0 };
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        valid[feature] = feature_names[feature];
        if (g_ascii_strcasecmp(node->text, feature_names[feature]) == 0) {
            required->features |= FEATURE_BIT(feature);
            return true;
        }
    }
    for (type = 0; type < DTYPE_COUNT; type++)
        valid[FEATURE_COUNT + type] = dtypes[type].name;
    if (g_regex_match_simple("^(sm|gfx|vk|cl|compute)[-_ 0-9]", node->text,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return refuse(reader, node->line,
                      "unknown extension or architecture '%.80s'; they are spelled like "
                      "cl_khr_fp16, VK_KHR_8bit_storage, sm_80, sm_90a, gfx90a and gfx11*",
                      node->text);
    return refuse_word(reader, node->line, "feature or type", node->text, valid);
}

bool read_requirements(CaseReader *reader, const YamlNode *list, Requirements *required)
{
    if (list && node_many(list) > CASE_MAX_KEYS)
        return refuse(reader, list->line, "more than the limit of %d requirements", CASE_MAX_KEYS);
    for (unsigned i = 0; i < node_many(list) && !reader->error; i++)
        read_requirement(reader, node_one_of_many(list, i), required);
    return !reader->error;
}
