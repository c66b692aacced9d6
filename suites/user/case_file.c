#include "suites/user/case_file.h"

#include "suites/user/arguments.h"
#include "suites/user/requirement_reader.h"
#include "suites/user/steps.h"

#define CASE_KEYS                                                                                  \
    "format name variant description dtypes dtype requires inputs scalars outputs scratch shared " \
    "launch kernel native steps passes_if"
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

static bool read_case(CaseReader *reader, const YamlNode *root, Dtype type, GPtrArray *cases)
{
    const YamlNode *name = node_get(root, "name"), *variant = node_get(root, "variant");
    if (cases->len == CASE_MAX_CASES)
        return refuse(reader, root->line, "more than the limit of %d cases", CASE_MAX_CASES);
    g_autofree char *whole_name =
        g_strjoin(".", name->text, dtypes[type].name, variant ? variant->text : NULL, NULL);
    UserCase *test = user_case_new(whole_name, reader->path, name->line, type);
    const YamlNode *goal = NULL;
    bool has_goal = node_which(reader, root, "outputs passes_if", &goal) == 1;
    bool only_builds =
        has_goal && node_choose(reader, goal, "value of 'passes_if'", "built finished") == 0;
    test->goal = has_goal ? GOAL_COMPLETION : GOAL_VALUES;
    if (reader->error || !read_requirements(reader, node_get(root, "requires"), &test->required) ||
        !read_arguments(reader, root, test) || !read_steps(reader, root, test)) {
        user_case_free(test);
        return false;
    }
    if (only_builds)
        g_ptr_array_set_size(test->sequence, 0);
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
