/* Finds the word that a user probably meant. */
#pragma once

/* The number of edits from one word to the other, whatever their case. Swapping two letters is one
 * edit. Only the first 64 characters of each count. */
unsigned word_distance(const char *a, const char *b);

/* `valid` ends with NULL. Returns NULL if it is empty. */
const char *nearest_word(const char *word, const char *const *valid);

/* Returns "; did you mean 'x'?" if a valid word is close to this one, and otherwise "". */
char *suggest_word(const char *word, const char *const *valid);
