#include "base/shape.h"

Shape shape_parse(const char *text, const char **end)
{
    Shape shape = { 0 };
    char *next = (char *)text + strspn(text, " ");
    while (g_ascii_isdigit(*next)) {
        g_assert(shape.rank < SHAPE_MAX_RANK);
        shape.extents[shape.rank++] = (uint32_t)g_ascii_strtoull(next, &next, 10);
        next += *next == 'x';
    }
    if (end)
        *end = next;
    return shape;
}

size_t shape_count(const Shape *shape)
{
    uint64_t count = 1;
    for (unsigned axis = 0; axis < shape->rank; axis++)
        count = MIN(count * shape->extents[axis], UINT32_MAX);
    return count;
}

bool shape_equal(const Shape *a, const Shape *b)
{
    return a->rank == b->rank && memcmp(a->extents, b->extents, a->rank * sizeof *a->extents) == 0;
}

char *shape_format(const Shape *shape)
{
    GString *text = g_string_new("[");
    for (unsigned axis = 0; axis < shape->rank; axis++)
        g_string_append_printf(text, "%s%u", axis ? ", " : "", shape->extents[axis]);
    return g_string_free(g_string_append_c(text, ']'), false);
}

char *shape_name(const Shape *shape)
{
    GString *text = g_string_new(NULL);
    for (unsigned axis = 0; axis < shape->rank; axis++)
        g_string_append_printf(text, "%s%u", axis ? "x" : "", shape->extents[axis]);
    return g_string_free(text, false);
}

size_t shape_index(const Shape *shape, const int *coordinates)
{
    size_t index = 0;
    for (unsigned axis = 0; axis < shape->rank; axis++)
        index = index * shape->extents[axis] + (size_t)coordinates[axis];
    return index;
}

void shape_coordinates(const Shape *shape, size_t index, int *coordinates)
{
    for (unsigned axis = shape->rank; axis--; index /= shape->extents[axis])
        coordinates[axis] = (int)(index % shape->extents[axis]);
}

char *shape_format_index(const Shape *shape, size_t index)
{
    Shape indices = { MAX(shape->rank, 1) };
    for (unsigned axis = shape->rank; axis--; index /= shape->extents[axis])
        indices.extents[axis] = (uint32_t)(index % shape->extents[axis]);
    return shape_format(&indices);
}

static uint32_t extent_from_end(const Shape *shape, unsigned back)
{
    return back < shape->rank ? shape->extents[shape->rank - 1 - back] : 1;
}

bool shape_broadcast(Shape *whole, const Shape *part)
{
    Shape both = { MAX(whole->rank, part->rank) };
    for (unsigned back = 0; back < both.rank; back++) {
        uint32_t a = extent_from_end(whole, back), b = extent_from_end(part, back);
        if (a != b && a != 1 && b != 1)
            return false;
        both.extents[both.rank - 1 - back] = a == 1 ? b : a;
    }
    *whole = both;
    return true;
}

size_t shape_source_index(const Shape *whole, const Shape *part, size_t index)
{
    if (shape_count(whole) == shape_count(part))
        return index;
    size_t source = 0, stride = 1;
    for (unsigned back = 0; back < part->rank; back++) {
        uint32_t extent = extent_from_end(part, back);
        source += index % extent * stride;
        stride *= extent;
        index /= extent_from_end(whole, back);
    }
    return source;
}
