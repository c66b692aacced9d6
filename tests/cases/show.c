/* Prints what case files hold, with no device: each array's bits and, for an output with initial
 * values, the verdict that each would get from a kernel that changed nothing. */
#include "base/value_text.h"
#include "suites/user/referee.h"
#include "suites/user/run.h"
#include "suites/user/user.h"

#include <inttypes.h>
#include <stdio.h>

static void show_array(const Case *listed, const Port *port, const char *label, const void *values,
                       bool as_bits)
{
    g_autofree char *shape = shape_format(&port->shape);
    printf("%s %s%s %s %s:", listed->name, port->name, label, dtypes[port->type].name, shape);
    for (size_t i = 0; i < port_count(port); i++) {
        uint64_t bits = dtype_load(port->type, values, i);
        g_autofree char *text =
            as_bits ? g_strdup_printf("%" PRIx64, bits) : value_format_decimal(port->type, bits);
        printf(" %s", text);
    }
    putchar('\n');
}

static void show_verdicts(const Case *listed, Referee *referee, const void *results)
{
    const Port *port = referee->port;
    printf("%s %s.verdicts: ", listed->name, port->name);
    for (size_t i = 0; i < port_count(port); i++) {
        Verdict verdict = referee_rule(referee, i, dtype_load(port->type, results, i)).verdict;
        putchar(verdict == VERDICT_ALLOWED ? '+' : verdict == VERDICT_FORBIDDEN ? '-' : '?');
    }
    putchar('\n');
}

static void show_case(const Case *listed, bool as_bits)
{
    const UserCase *test = user_case_of(listed->spec);
    g_autoptr(GPtrArray) values = generate_sources(test, 1);
    for (unsigned i = 0, source; i < test->ports->len; i++) {
        const Port *port = port_at(test->ports, i);
        g_autofree void *expected =
            port->expected.parts ? array_generate(&port->expected, (Random){ 1 }) : NULL;
        if (expected)
            show_array(listed, port, ".expect", expected, as_bits);
        if (!g_ptr_array_find(test->sources, port, &source)) {
            g_autofree char *shape = shape_format(&port->shape);
            if (port->formula)
                printf("%s %s.shape: %s\n", listed->name, port->name, shape);
            continue;
        }
        show_array(listed, port, "", values->pdata[source], as_bits);
        g_auto(Referee) referee = { test, values, port, expected };
        if (expected || port->formula)
            show_verdicts(listed, &referee, values->pdata[source]);
    }
}

int main(int argc, char **argv)
{
    bool as_bits = argc > 1 && strcmp(argv[1], "--bits") == 0;
    g_autoptr(GError) error = NULL;
    if (!user_load(argv + 1 + as_bits, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return EXIT_FAILURE;
    }
    /* In the files' order. It lasts as long as the process. */
    static CaseList list = { .suite = &suite_user };
    list.cases = g_ptr_array_new();
    suite_user.list(&list);
    g_assert(list.cases);
    for (unsigned i = 0; i < list.cases->len; i++)
        show_case(list.cases->pdata[i], as_bits);
    return EXIT_SUCCESS;
}
