#include "suites/integer/subjects.h"

#include "suites/integer/operands.h"

enum { EXPRESSIONS = 24 };

/* In postfix. x and y are loads, `top` has only its top bit set, and `last` is that bit's place. */
static const char *const idioms[] = {
    "x 4 div neg",        "x neg 4 div",      "x -4 div neg",        "x 3 div 5 div",
    "x 6 mul 3 div",      "x 7 div 7 mul",    "x 12 mul 4 rem",      "x x y div y mul sub",
    "top last shr x add", "x last shr neg",   "x last shl last shr", "x 3 shl 3 shr",
    "x 3 shr 3 shl",      "x 5 shr last shr", "x 5 shl last shl",    "x 1 add x max",
    "x neg x max",        "x x mul 2 div",    "x y add 1 shr",       "x y sub neg",
    "x not 1 add",        "x x 1 sub and",
};

/* Those that every API has in every width. */
static const char *const common[] = {
    "add", "sub", "mul", "div", "rem", "neg", "not", "and", "or", "xor", "shl", "shr", "min", "max",
};

static Term operation_term(const Operation *operation, unsigned from_source, Source source,
                           const TermArguments *constants)
{
    Term term = { 0 };
    Node result = { operation };
    for (unsigned k = 0; k < operation->op->arity; k++) {
        Node leaf = { .source = from_source >> k & 1 ? source : SOURCE_LOAD,
                      .role = operation->roles[k],
                      .bits = source == SOURCE_ARGUMENT ? k : constants->bits[k] };
        result.operands[k] = term_add(&term, leaf);
    }
    term_add(&term, result);
    return term;
}

static void offer_operation(Sheet *sheet, const Operation *operation, unsigned from_source,
                            Source source, const TermArguments *constants)
{
    Term term = operation_term(operation, from_source, source, constants);
    sheet_offer(sheet, &term);
}

static TermArguments constants_for(const Operation *operation, Dtype type, unsigned index)
{
    TermArguments constants = { 0 };
    for (unsigned k = 0, extents = 0; k < operation->op->arity; k++) {
        Role role = operation->roles[k];
        unsigned position = role == ROLE_EXTENT ? extents++ : k;
        constants.bits[k] = operand_constant(type, role, position, index);
    }
    return constants;
}

/* Each constant meets three others, so that few are lost to an undefined partner. */
static void add_argument_launches(Sheet *sheet, const Operation *operation)
{
    for (unsigned i = 0; i < OPERAND_CONSTANTS; i++) {
        for (unsigned step = 0; step < (operation->op->arity > 1 ? 3 : 1); step++) {
            TermArguments arguments = constants_for(operation, sheet->type, i);
            arguments.bits[0] = operand_constant(sheet->type, ROLE_VALUE, step, i);
            uint64_t unused;
            if (operation_apply(operation, sheet->type, arguments.bits, &unused))
                g_array_append_val(sheet->launches, arguments);
        }
    }
}

void subject_operation(Sheet *sheet, const Operation *operation, Source source)
{
    /* Sets of operands: all, the first half, and the rest. */
    unsigned all = (1U << operation->op->arity) - 1, head = (1U << operation->op->arity / 2) - 1;
    const TermArguments none = { 0 };
    if (source == SOURCE_ARGUMENT)
        add_argument_launches(sheet, operation);
    else
        g_array_append_val(sheet->launches, none);

    if (source <= SOURCE_ARGUMENT)
        offer_operation(sheet, operation, all, source, &none);
    unsigned rounds = source == SOURCE_LOAD ? 0 : source == SOURCE_ARGUMENT ? 1 : OPERAND_CONSTANTS;
    for (unsigned i = 0; head && i < rounds; i++) {
        TermArguments constants = constants_for(operation, sheet->type, i);
        offer_operation(sheet, operation, head, source, &constants);
        offer_operation(sheet, operation, all & ~head, source, &constants);
    }
}

static uint64_t constant_named(const char *word, Dtype type)
{
    if (strcmp(word, "top") == 0)
        return dtype_sign_bit(type);
    if (strcmp(word, "last") == 0)
        return dtype_width(type) - 1;
    return (uint64_t)g_ascii_strtoll(word, NULL, 10) & dtype_mask(type);
}

static Term parse(const char *postfix, Dtype type, Source source)
{
    Term term = { 0 };
    unsigned stack[TERM_MAX_NODES] = { 0 }, depth = 0;
    int loads[2] = { -1, -1 };
    g_auto(GStrv) words = g_strsplit(postfix, " ", -1);
    for (char **word = words; *word; word++) {
        Node node = { operation_find(*word) };
        if (node.operation) {
            depth -= node.operation->op->arity;
            memcpy(node.operands, stack + depth, node.operation->op->arity * sizeof *stack);
            stack[depth++] = term_add(&term, node);
        } else if (**word == 'x' || **word == 'y') {
            int *load = &loads[**word == 'y'];
            if (*load < 0)
                *load = (int)term_add(&term, node);
            stack[depth++] = *load;
        } else {
            node = (Node){ .source = source, .bits = constant_named(*word, type) };
            stack[depth++] = term_add(&term, node);
        }
    }
    return term;
}

void subject_idioms(Sheet *sheet, Source source)
{
    g_array_append_vals(sheet->launches, &(TermArguments){ 0 }, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(idioms); i++) {
        Term term = parse(idioms[i], sheet->type, source);
        sheet_offer(sheet, &term);
    }
}

/* The first node is a load, which a value may use again. Only the last argument is a count. */
static unsigned random_operand(Term *term, Dtype type, Role role, Source last, Random *random)
{
    if (role == ROLE_VALUE && random_below(random, 5) == 0)
        return random_below(random, term->count);
    Node leaf = { .source = (Source)random_below(random, last + 1), .role = role };
    if (leaf.source == SOURCE_ARGUMENT)
        leaf.bits = role == ROLE_COUNT ? TERM_ARGUMENTS - 1 : random_below(random, TERM_ARGUMENTS);
    else if (random_below(random, 4) == 0)
        leaf.bits = operand_random(type, role, random);
    else
        leaf.bits = operand_constant(type, role, 0, random_below(random, OPERAND_CONSTANTS));
    return term_add(term, leaf);
}

/* A chain from a load, so that no step is constant. */
static Term random_term(Dtype type, Source last, Random *random)
{
    Term term = { 0 };
    unsigned chain = term_add(&term, (Node){ .source = SOURCE_LOAD });
    for (uint64_t steps = 2 + random_below(random, 3); steps > 0; steps--) {
        const Operation *operation =
            operation_find(common[random_below(random, G_N_ELEMENTS(common))]);
        Node node = { operation, { chain, chain } };
        if (operation->op->arity == 2) {
            Role role = operation->roles[1];
            unsigned side = role == ROLE_COUNT || random_below(random, 4) > 0;
            node.operands[side] = random_operand(&term, type, role, last, random);
        }
        chain = term_add(&term, node);
    }
    return term;
}

void subject_expressions(Sheet *sheet, Source last, Random random)
{
    TermArguments arguments;
    for (unsigned k = 0; k < TERM_ARGUMENTS; k++)
        arguments.bits[k] =
            operand_random(sheet->type, k + 1 < TERM_ARGUMENTS ? ROLE_VALUE : ROLE_COUNT, &random);
    g_array_append_val(sheet->launches, arguments);
    while (sheet->terms->len < EXPRESSIONS) {
        Term term = random_term(sheet->type, last, &random);
        sheet_offer(sheet, &term);
    }
}
