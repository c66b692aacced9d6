#include "suites/user/case_file.h"

#include "suites/user/arguments.h"
#include "suites/user/native.h"
#include "suites/user/portable.h"

#define CASE_KEYS                                                                                  \
    "format name variant description dtypes dtype requires inputs scalars outputs scratch shared " \
    "launch kernel native"
/* In the order of Language. */
#define LANGUAGE_KEYS "opencl glsl spirv cuda hip"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "_"

/* This is checked before the keys, because a newer format may have other keys. */
static bool check_format(CaseReader *reader, const YamlNode *root)
{
    const YamlNode *node = node_get(root, "format");
    uint64_t format = CASE_MAX_FORMAT;
    if (node && !read_count(reader, node, "'format'", 1, UINT32_MAX, &format))
        return false;
    return format <= CASE_MAX_FORMAT ||
           refuse(reader, node->line,
                  "format %u needs a newer gpuconform; this one reads format %d", (unsigned)format,
                  CASE_MAX_FORMAT);
}

/* A case's name becomes part of file names, so it may have no dots or slashes. */
static bool check_name(CaseReader *reader, const YamlNode *node, const char *what)
{
    if (!node_is(reader, node, NODE_SCALAR, what))
        return false;
    size_t length = strspn(node->text, NAME_CHARACTERS);
    if (!node->text[length] && length <= CASE_MAX_NAME)
        return true;
    g_autofree char *nearest =
        g_ascii_strdown(node->text, (gssize)strnlen(node->text, CASE_MAX_NAME));
    g_autofree char *hint =
        g_str_is_ascii(nearest)
            ? g_strdup_printf("; did you mean '%s'?", g_strcanon(nearest, NAME_CHARACTERS, '_'))
            : g_strdup("");
    return refuse(reader, node->line, "%s takes up to %d of a-z, 0-9 and _, not '%.80s'%s", what,
                  CASE_MAX_NAME, node->text, hint);
}

static bool read_requirement(CaseReader *reader, const YamlNode *node, UserCase *test)
{
    if (!node_is(reader, node, NODE_SCALAR, "a requirement"))
        return false;
    Dtype type;
    if (dtype_from_alias(node->text, &type)) {
        test->types |= DTYPE_BIT(type);
        return true;
    }
    const char *valid[FEATURE_COUNT + DTYPE_COUNT + 1] = { 0 };
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        valid[feature] = feature_names[feature];
        if (g_ascii_strcasecmp(node->text, feature_names[feature]) == 0) {
            test->features |= FEATURE_BIT(feature);
            return true;
        }
    }
    for (type = 0; type < DTYPE_COUNT; type++)
        valid[FEATURE_COUNT + type] = dtypes[type].name;
    return refuse_word(reader, node->line, "feature or type", node->text, valid);
}

static bool read_kernels(CaseReader *reader, const YamlNode *root, UserCase *test)
{
    const YamlNode *natives = node_get(root, "native");
    if (natives && !node_has_only(reader, natives, "'native'", LANGUAGE_KEYS))
        return false;
    if (!node_get(root, "kernel") && !node_length(natives))
        return refuse(reader, root->line, "the case has no 'kernel' and nothing under 'native'");
    g_auto(GStrv) keys = g_strsplit(LANGUAGE_KEYS, " ", -1);
    for (Language language = 0; keys[language] && !reader->error; language++) {
        if (node_get(natives, keys[language]))
            read_native(reader, root, node_get(natives, keys[language]), language, test);
    }
    return !reader->error && (!node_get(root, "kernel") || read_portable(reader, root, test));
}

static bool read_case(CaseReader *reader, const YamlNode *root, Dtype type, GPtrArray *cases)
{
    const YamlNode *name = node_get(root, "name"), *variant = node_get(root, "variant");
    const YamlNode *required = node_get(root, "requires");
    if (cases->len == CASE_MAX_CASES)
        return refuse(reader, root->line, "more than the limit of %d cases", CASE_MAX_CASES);
    UserCase *test = g_new0(UserCase, 1);
    test->name =
        g_strjoin(".", name->text, dtypes[type].name, variant ? variant->text : NULL, NULL);
    test->path = g_strdup(reader->path);
    test->line = name->line;
    test->type = type;
    test->arguments = g_ptr_array_new_with_free_func((GDestroyNotify)argument_free);
    test->sources = g_ptr_array_new();
    for (unsigned i = 0; i < node_many(required); i++)
        read_requirement(reader, node_one_of_many(required, i), test);
    if (reader->error || !read_arguments(reader, root, test) || !read_kernels(reader, root, test)) {
        user_case_free(test);
        return false;
    }
    g_ptr_array_add(cases, test);
    return true;
}

static bool read_document(CaseReader *reader, const YamlNode *root, GPtrArray *cases)
{
    if (root->kind == NODE_LIST)
        return refuse(reader, root->line, "a case is a mapping of keys; put --- between cases");
    const YamlNode *variant = node_get(root, "variant"),
                   *description = node_get(root, "description");
    const YamlNode *list = NULL;
    if (!check_format(reader, root) || !node_has_only(reader, root, "a case", CASE_KEYS) ||
        !check_name(reader, node_require(reader, root, "the case", "name"), "'name'") ||
        (variant && !check_name(reader, variant, "'variant'")) ||
        (!node_is_blank(description) &&
         !node_is(reader, description, NODE_SCALAR, "'description'")))
        return false;
    if (node_which(reader, root, "dtypes dtype", &list) < 0 || !node_many(list))
        return refuse(reader, root->line, "the case has no 'dtypes', such as [f16, f32]");

    unsigned seen = 0;
    for (unsigned i = 0; i < node_many(list); i++) {
        const YamlNode *node = node_one_of_many(list, i);
        Dtype type;
        if (!read_dtype(reader, node, &type))
            return false;
        if (dtype_in(type, seen))
            return refuse(reader, node->line, "duplicate type %s", dtypes[type].name);
        seen |= DTYPE_BIT(type);
        if (!read_case(reader, root, type, cases))
            return false;
    }
    return true;
}

bool read_case_file(CaseReader *reader, GBytes *text, GPtrArray *cases)
{
    g_auto(Documents) documents = { 0 };
    if (!documents_parse(&documents, reader, text))
        return false;
    if (!documents.roots->len)
        return refuse(reader, 1, "the file holds no case");
    for (unsigned i = 0; i < documents.roots->len; i++) {
        if (!read_document(reader, documents.roots->pdata[i], cases))
            return false;
    }
    return true;
}
