/* Reads AmberScript's pipelines. */
#pragma once

#include "suites/user/amber/names.h"

/* Each of these starts after the word that names its command. */
void amber_read_pipeline(AmberReader *reader);
void amber_read_derived_pipeline(AmberReader *reader);
