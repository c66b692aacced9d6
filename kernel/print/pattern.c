#include "kernel/print/pattern.h"

#include "kernel/print/types.h"

static const char *integer_type(Printer *printer, Type like, unsigned bytes, bool is_signed)
{
    return print_type(printer, type_vector(dtype_integer(bytes, is_signed), like.lanes));
}

static const char *variable_for(Printer *printer, Code *variable, Type type)
{
    if (!variable->text)
        *variable = print_temporary(printer, type);
    return variable->text;
}

/* The replacement for a letter that is not an operand's. */
static const char *replacement(Printer *printer, char letter, PatternValues *values)
{
    Type type = values->type;
    switch (letter) {
    case 'T':
        return print_type(printer, type);
    case 'S':
    case 'U':
        return integer_type(printer, type, dtype_bytes(type.dtype), letter == 'S');
    case 'I':
        return integer_type(printer, type, 4, true);
    case 'W':
        return integer_type(printer, type, MAX(dtype_bytes(type.dtype), 4), false);
    case 'B':
        return type.lanes > 1 ? print_text(printer, "bvec%u", type.lanes) : "bool";
    case 'N':
        return type.lanes > 1 ? print_text(printer, "%u", type.lanes) : "";
    case 'G':
        return print_text(printer, "%uu", printer->kernel->group_size);
    case 'F':
        return values->op->name;
    case 'K':
        return strrchr(values->op->name, '_') + 1;
    case 'O':
        return values->op->symbol;
    default:
        g_error("a pattern has the unknown name $%c", letter);
    }
}

/* Replaces the names that stand for the printer's own words, and leaves those of values. */
static char *with_words(Printer *printer, const char *pattern, PatternValues *values)
{
    GString *text = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        if (*at != '$' || strchr("abcdXY", at[1])) {
            g_string_append_c(text, *at);
        } else if (*++at != 'A') {
            g_string_append(text, replacement(printer, *at, values));
        } else {
            for (unsigned k = 0; k < values->op->arity; k++)
                g_string_append_printf(text, "%s$%c", k ? ", " : "", 'a' + k);
        }
    }
    return g_string_free(text, false);
}

/* How tightly an operand must bind to stand between two pieces of a pattern. */
static Precedence precedence_between(const char *before, const char *after)
{
    if (*after == '.' || *after == '[')
        return PRECEDENCE_POSTFIX;
    bool is_first = g_str_has_suffix(before, "(") || g_str_has_suffix(before, "[") ||
                    g_str_has_suffix(before, ", ") || g_str_has_suffix(before, " = ");
    return is_first && *after && strchr("),]", *after) ? PRECEDENCE_ASSIGNMENT : PRECEDENCE_UNARY;
}

/* Operators between two operands have spaces around them, and all count as binding loosely. */
static Precedence precedence_of(const char *pattern)
{
    Precedence precedence = strchr("(-~", *pattern) || g_str_has_prefix(pattern, "$O")
                                ? PRECEDENCE_UNARY
                                : PRECEDENCE_POSTFIX;
    int depth = 0;
    for (const char *at = pattern; *at; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (depth == 0 && *at == ',')
            return PRECEDENCE_COMMA;
        if (depth == 0 && *at == ' ')
            precedence = PRECEDENCE_ASSIGNMENT;
    }
    return precedence;
}

Code print_pattern(Printer *printer, const char *pattern, PatternValues *values)
{
    if (strcmp(pattern, "$a") == 0)
        return values->operands[0];
    g_autofree char *worded = with_words(printer, pattern, values);
    g_auto(GStrv) pieces = g_strsplit(worded, "$", -1);
    g_autoptr(GString) text = g_string_new(printer_own_words(printer, pieces[0]));
    for (char **piece = pieces + 1; *piece; piece++) {
        const char letter = **piece, *after = printer_own_words(printer, *piece + 1);
        if (letter == 'X') {
            g_string_append(text, variable_for(printer, &values->second, values->second_type));
        } else if (letter == 'Y') {
            g_string_append(text, variable_for(printer, &values->result, values->result_type));
        } else {
            Code operand = values->operands[letter - 'a'];
            bool would_decrement = *operand.text == '-' && g_str_has_suffix(text->str, "-");
            g_string_append(text,
                            code_text(printer, operand,
                                      would_decrement ? PRECEDENCE_POSTFIX
                                                      : precedence_between(text->str, after)));
        }
        g_string_append(text, after);
    }
    return (Code){ print_text(printer, "%s", text->str), precedence_of(pattern),
                   values->result_type.dtype };
}

NeedMapping printer_map(Printer *printer, const Need *need)
{
    NeedMapping mapping = { 0 };
    printer->target->map(need, &mapping, printer->target->data);
    printer_add_extension(printer, mapping.extension);
    PatternValues values = { type_vector(need->dtype, mapping.is_lane_by_lane ? 1 : need->lanes),
                             need->op };
    for (unsigned i = 0; i < MAX_HELPERS && mapping.helpers[i]; i++) {
        g_autofree char *helper = with_words(printer, mapping.helpers[i], &values);
        printer_add_helper(printer, print_text(printer, "%s", helper));
    }
    return mapping;
}

bool pattern_evaluates_once(const char *pattern, unsigned operand)
{
    unsigned uses = 0;
    for (const char *at = pattern; (at = strchr(at, '$')); at++)
        uses += at[1] == 'A' || at[1] == (char)('a' + operand);
    return uses == 1 && !strchr(pattern, '?');
}
