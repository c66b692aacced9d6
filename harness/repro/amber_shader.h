/* The GLSL that an Amber script can have in place of a module. */
#pragma once

#include "harness/repro/shrunk_bug.h"

/* Returns short GLSL, which declares the module's float controls if the allowed values rest on
 * them. It is NULL if a right driver could give other values for the GLSL than for the module. */
char *amber_glsl(const ShrunkBug *bug, const BugLaunch *launch, const Module *module);

/* Whether that GLSL shares one of the needs of a module that was printed from a tree. */
bool amber_glsl_has_need(const ShrunkBug *bug, const Module *module, const char *need);
