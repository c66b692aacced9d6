/* The directives of the C preprocessor. */
#pragma once

#include "kernel/parse/macros.h"

/* The preprocessor asks the parser about what the language itself defines. */
typedef struct {
    bool (*is_predefined)(const char *name, void *data);
    /* Evaluates a constant whose macros are expanded. It may change the list. `what` names the
     * constant in the message if the tokens are not one. */
    uint64_t (*evaluate)(GArray *tokens, const char *what, void *data);
    void *data;
} PreprocessorHooks;

/* Appends the tokens that remain of the text, which starts at the builder's location. Their texts
 * last until the next call. */
void preprocess(MacroTable *table, const PreprocessorHooks *hooks, const char *text,
                GArray *output);
