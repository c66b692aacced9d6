/* Reads AmberScript's buffers and shaders. */
#pragma once

#include "suites/user/amber/names.h"

/* Each of these starts after the word that names its command. */
void amber_read_buffer(AmberReader *reader);
void amber_read_image(AmberReader *reader);
void amber_read_shader(AmberReader *reader);
void amber_read_virtual_file(AmberReader *reader);
