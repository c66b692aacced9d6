/* Reads a case's inputs, outputs, scalars, scratch buffers and shared arrays. */
#pragma once

#include "suites/user/user_case.h"

bool read_arguments(CaseReader *reader, const YamlNode *root, UserCase *test);
