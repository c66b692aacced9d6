#include "suites/integer/term.h"

#include "base/value_text.h"

#include <glib.h>

unsigned term_add(Term *term, Node node)
{
    g_assert(term->count < TERM_MAX_NODES);
    term->nodes[term->count] = node;
    return term->count++;
}

bool term_evaluate(const Term *term, Dtype type, const TermArguments *arguments, uint64_t *values)
{
    for (unsigned i = 0; i < term->count; i++) {
        const Node *node = &term->nodes[i];
        if (node->operation) {
            uint64_t operands[INTEGER_MAX_OPERANDS] = { 0 };
            for (unsigned k = 0; k < node->operation->op->arity; k++)
                operands[k] = values[node->operands[k]];
            if (!operation_apply(node->operation, type, operands, &values[i]))
                return false;
        } else if (node->source != SOURCE_LOAD) {
            values[i] = node->source == SOURCE_ARGUMENT ? arguments->bits[node->bits] : node->bits;
        }
    }
    return true;
}

bool term_evaluate_plainly(const Term *term, Dtype type, const TermArguments *arguments,
                           uint64_t *values)
{
    for (int load = 1; load >= 0; load--) {
        for (unsigned i = 0; i < term->count; i++)
            values[i] = load;
        if (term_evaluate(term, type, arguments, values))
            return true;
    }
    return false;
}

static void describe(GString *text, const Term *term, unsigned at, Dtype type,
                     const uint64_t *values)
{
    static const char *const sources[] = { "load", "argument", "literal", "specialized" };
    const Node *node = &term->nodes[at];
    if (!node->operation) {
        g_autofree char *value = value_format_decimal(type, values[at]);
        g_string_append_printf(text, "%s %s", sources[node->source], value);
        return;
    }
    g_string_append(text, node->operation->op->name);
    for (unsigned k = 0; k < node->operation->op->arity; k++) {
        g_string_append(text, k ? ", " : "(");
        describe(text, term, node->operands[k], type, values);
    }
    g_string_append_c(text, ')');
}

char *term_describe(const Term *term, Dtype type, const uint64_t *values)
{
    GString *text = g_string_new(NULL);
    describe(text, term, term->count - 1, type, values);
    return g_string_free(text, false);
}
