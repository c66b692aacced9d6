/* Reads the documents of a case file. */
#pragma once

#include "suites/user/user_case.h"

/* Adds a UserCase for each type of each document in the text, which is that of `reader->path`. */
bool read_case_file(CaseReader *reader, GBytes *text, GPtrArray *cases);
