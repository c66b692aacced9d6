/* Reads the numbers, vectors, arrays and structs that a native kernel takes by value. */
#pragma once

#include "kernel/native.h"
#include "suites/user/user_case.h"

/* `node` is a number, a scalar's name, {TYPE: VALUE}, {TYPE: [VALUES]}, {VECTOR_TYPE: [LANES]},
 * {struct: {MEMBERS}} or a list of any of these. A number needs a type if `needs_types` is set. */
Literal *read_literal_value(CaseReader *reader, const YamlNode *node, const UserCase *test,
                            bool needs_types);

/* The same for a mapping of a struct's members. */
Literal *read_literal_members(CaseReader *reader, const YamlNode *mapping, const UserCase *test,
                              bool needs_types);

/* True if the key is `struct` or a type. */
bool is_literal_key(const char *key);
