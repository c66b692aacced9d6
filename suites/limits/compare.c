#include "suites/limits/compare.h"

#include "base/order.h"
#include "suites/limits/check.h"

static const char body[] = {
#include "suites/limits/compare.kernel.inc"
};

enum { LITERAL_COUNT = 3 };

/* In rising order. */
static void find_literals(Dtype type, uint64_t literals[LITERAL_COUNT])
{
    literals[0] = dtype_limit(type, LIMIT_LOWEST);
    literals[1] = dtype_is_float(type) ? dtype_limit(type, LIMIT_MIN_NORMAL) : 1;
    literals[2] = dtype_limit(type, LIMIT_MAX);
}

Kernel *compare_kernel(const LimitsComparison *comparison, const DeviceInfo *device)
{
    static const char *const macros[LITERAL_COUNT] = { "LOWEST", "SMALL", "HIGHEST" };
    Dtype type = comparison->type;
    unsigned arity = operation_find(comparison->op)->arity;
    g_autofree char *name =
        g_strconcat(comparison->op, comparison->literals ? "_of_literals" : "_of_buffers", NULL);
    Kernel *kernel = check_kernel(body, name, type, device);
    kernel_bind_builtin(kernel, "OP", comparison->op, arity, type, 1);
    kernel_bind_text(kernel, "ARITY", "%u", arity);

    uint64_t literals[LITERAL_COUNT];
    find_literals(type, literals);
    for (unsigned i = 0; comparison->literals && i < LITERAL_COUNT; i++)
        kernel_bind(kernel, (Binding){ BIND_LITERAL, macros[i], type, .bits = literals[i] });
    return kernel;
}

/* With the sign bit both clear and set. */
static void add_both(GArray *edges, Dtype type, const uint64_t *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t both[] = { patterns[i], patterns[i] | dtype_sign_bit(type) };
        g_array_append_vals(edges, both, 2);
    }
}

static GArray *edges_of(Dtype type)
{
    GArray *edges = g_array_new(false, false, sizeof(uint64_t));
    if (dtype_is_float(type)) {
        uint64_t max = dtype_limit(type, LIMIT_MAX), normal = dtype_limit(type, LIMIT_MIN_NORMAL);
        const uint64_t patterns[] = {
            0, 1, normal - 1, normal, dtype_limit(type, LIMIT_EPSILON), max - 1, max,
        };
        add_both(edges, type, patterns, G_N_ELEMENTS(patterns));
    } else {
        /* The middle two tell when a wide comparison is pieced together wrongly from halves. */
        uint64_t top = dtype_sign_bit(type), half = UINT64_C(1) << dtype_width(type) / 2;
        const uint64_t patterns[] = { 0, 1, half - 1, half, top - 2, top - 1 };
        add_both(edges, type, patterns, G_N_ELEMENTS(patterns));
    }
    return edges;
}

void compare_run(const LimitsComparison *comparison, CaseRun *run)
{
    Dtype type = comparison->type;
    g_autoptr(GArray) edges = edges_of(type);
    const uint64_t *firsts = (const uint64_t *)edges->data;
    uint64_t literals[LITERAL_COUNT];
    find_literals(type, literals);
    const uint64_t *later = comparison->literals ? literals : firsts;
    size_t count = comparison->literals ? LITERAL_COUNT : edges->len;

    /* For literals, the checks come in the order of the kernel's forms. */
    bool has_range = operation_find(comparison->op)->arity == 3;
    g_autoptr(GArray) checks = g_array_new(false, false, sizeof(LimitsCheck));
    for (size_t low = 0; low < count; low++) {
        for (size_t high = 0; high < count; high++) {
            bool is_form = !comparison->literals || low < high;
            /* No API defines a clamp whose range is reversed. */
            if (has_range ? !is_form || value_is_less(type, later[high], later[low]) : low != high)
                continue;
            LimitsCheck check = {
                comparison->op, type, firsts, edges->len, { later[low], later[high] }, checks->len,
            };
            g_array_append_val(checks, check);
        }
    }
    check_all(run, (const LimitsCheck *)checks->data, checks->len);
}
