/* Fills a block member by member, with the types and the layout that its module declares. */
#include "backends/vulkan/block_layout.h"
#include "backends/vulkan/module_checks.h"

typedef struct {
    const Module *module;
    const char *block; /* what messages call it */
    uint8_t *bytes;
    bool *is_filled; /* for each byte, whether a given number starts there */
    uint64_t size;
    GError **error;
} Filling;

bool vulkan_convert_number(const Literal *number, Dtype type, const char *what, uint64_t *bits,
                           GError **error)
{
    if (number->parts)
        return backend_mismatch(error, "%s takes a single number", what);
    if (!dtype_in(type, number->holders))
        return backend_mismatch(error, "%s is %s in the shader, which cannot hold %s%s", what,
                                dtypes[type].name, number->text ? "" : "the given ",
                                number->text ? number->text : dtypes[number->type].name);
    *bits = number->converted[type];
    return true;
}

static bool fill_number(const Filling *filling, BlockPart place, const Literal *value,
                        const char *path)
{
    Dtype type = type_is_pointer(place.type) ? DTYPE_U64 : module_dtype(place.type);
    g_autofree char *what = g_strdup_printf("'%s'", path);
    uint64_t bits = 0;
    if (!vulkan_convert_number(value, type, what, &bits, filling->error))
        return false;
    /* Only a module that is too new to be validated can fail this. */
    if (place.offset + dtype_bytes(type) > filling->size)
        return backend_mismatch(filling->error, "'%s' lies outside its block", path);
    dtype_store(type, filling->bytes + place.offset, 0, bits);
    filling->is_filled[place.offset] = true;
    return true;
}

static const char *member_name(const Module *module, Instruction type, uint32_t member)
{
    Instruction name = module_find(module, NULL, SpvOpMemberName, type[1], member);
    return name ? (const char *)&name[3] : "";
}

static char *path_of_part(const Module *module, Instruction type, uint32_t index, const char *path)
{
    const char *name = member_name(module, type, index);
    return *name ? g_strdup_printf("%s.%s", path, name) : g_strdup_printf("%s[%u]", path, index);
}

static bool is_leaf(Instruction type)
{
    return type_is_number(type) || type_is_pointer(type);
}

/* It stops growing at UINT32_MAX. */
static uint64_t count_numbers(const Module *module, Instruction type)
{
    uint64_t parts = block_count_parts(module, type), count = is_leaf(type);
    if (parts && instruction_opcode(type) != SpvOpTypeStruct)
        count = parts * count_numbers(module, module_definition(module, type[2]));
    for (uint32_t i = 0; instruction_opcode(type) == SpvOpTypeStruct && i < parts; i++)
        count += count_numbers(module, module_definition(module, type[2 + i]));
    return MIN(count, UINT32_MAX);
}

/* False if there is a struct among the values, whose members go by name. */
static bool list_numbers(const Literal *value, GQueue *numbers)
{
    if (!value->parts)
        g_queue_push_tail(numbers, (void *)value);
    for (unsigned i = 0; value->parts && i < value->parts->len; i++) {
        if (!list_numbers(value->parts->pdata[i], numbers))
            return false;
    }
    return value->kind != LITERAL_STRUCT;
}

static bool fill_in_order(const Filling *filling, BlockPart place, GQueue *numbers,
                          const char *path)
{
    for (uint32_t i = 0; i < block_count_parts(filling->module, place.type); i++) {
        g_autofree char *inner = path_of_part(filling->module, place.type, i, path);
        if (!fill_in_order(filling, block_part(filling->module, place, i), numbers, inner))
            return false;
    }
    return !is_leaf(place.type) || fill_number(filling, place, g_queue_pop_head(numbers), path);
}

/* A member goes by its name, or by its place, which starts at 0. */
static bool find_member(const Filling *filling, Instruction type, const char *name,
                        const char *path, uint32_t *index)
{
    uint32_t count = block_count_parts(filling->module, type);
    guint64 place;
    if (count && g_ascii_string_to_unsigned(name, 10, 0, count - 1, &place, NULL)) {
        *index = (uint32_t)place;
        return true;
    }
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (*index = 0; *index < count; ++*index) {
        names[*index] = member_name(filling->module, type, *index);
        if (strcmp(names[*index], name) == 0)
            return true;
    }
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return count && *names[0]
               ? backend_mismatch(filling->error, "'%s' has no member '%s'. It has %s", path, name,
                                  all)
               : backend_mismatch(
                     filling->error,
                     "'%s' has no member '%s'. The module has no names, so number them from 0",
                     path, name);
}

/* A list has a value for each part, or else all the numbers in order. */
static bool fill(const Filling *filling, BlockPart place, const Literal *value, const char *path)
{
    const Module *module = filling->module;
    uint32_t count = block_count_parts(module, place.type);
    bool has_names = value->kind == LITERAL_STRUCT;
    bool by_name = has_names && instruction_opcode(place.type) == SpvOpTypeStruct;
    if (!by_name && (!value->parts || has_names || value->parts->len != count)) {
        GQueue numbers = G_QUEUE_INIT;
        uint64_t needed = count_numbers(module, place.type);
        bool is_filled =
            !list_numbers(value, &numbers)
                ? backend_mismatch(filling->error, "'%s' takes %s", path,
                                   count ? "a list with a value for each of its parts" : "a number")
            : numbers.length != needed
                ? backend_mismatch(filling->error,
                                   "'%s' holds %" G_GUINT64_FORMAT " number%s, but is given %u",
                                   path, needed, needed == 1 ? "" : "s", numbers.length)
                : fill_in_order(filling, place, &numbers, path);
        g_queue_clear(&numbers);
        return is_filled;
    }
    for (uint32_t i = 0; i < value->parts->len; i++) {
        const Literal *part = value->parts->pdata[i];
        uint32_t index = i;
        if (by_name && !find_member(filling, place.type, part->name, path, &index))
            return false;
        g_autofree char *inner = path_of_part(module, place.type, index, path);
        if (!fill(filling, block_part(module, place, index), part, inner))
            return false;
    }
    return true;
}

static bool check_filled(BlockPart leaf, const void *data)
{
    const Filling *filling = data;
    return (leaf.offset < filling->size && filling->is_filled[leaf.offset]) ||
           backend_mismatch(filling->error,
                            "the shader reads '%s.%s' at byte %" G_GUINT64_FORMAT
                            ", which is given no value",
                            filling->block, leaf.name ? leaf.name : "?", leaf.offset);
}

/* A list of one struct stands for the whole block, unless that holds only a struct itself. */
static const Literal *unwrap(const Module *module, Instruction block, const Literal *value)
{
    const Literal *only =
        value->kind == LITERAL_ARRAY && value->parts->len == 1 ? value->parts->pdata[0] : NULL;
    if (!only || only->kind != LITERAL_STRUCT)
        return value;
    bool holds_struct = block_count_parts(module, block) == 1 &&
                        instruction_opcode(module_definition(module, block[2])) == SpvOpTypeStruct;
    const Literal *first = only->parts->pdata[0];
    return holds_struct && strcmp(first->name, member_name(module, block, 0)) != 0 ? value : only;
}

GBytes *vulkan_fill_block(const DeviceInfo *info, const Module *module, Instruction variable,
                          const Literal *value, GError **error)
{
    BlockPart whole = { module_element_type(module, variable) };
    uint64_t size = (MAX(block_end(module, whole), 1) + 3) / 4 * 4;
    if (!vulkan_check_block_size(info, size, variable[3] == SpvStorageClassPushConstant, error))
        return NULL;
    const char *name = module_name(module, variable[2]);
    name = *name ? name : module_name(module, whole.type[1]);
    g_autofree uint8_t *bytes = g_malloc0(size);
    g_autofree bool *is_filled = g_new0(bool, size);
    const Filling filling = { module, *name ? name : "block", bytes, is_filled, size, error };
    return fill(&filling, whole, unwrap(module, whole.type, value), filling.block) &&
                   block_visit_used(module, variable, check_filled, &filling)
               ? g_bytes_new_take(g_steal_pointer(&bytes), size)
               : NULL;
}
