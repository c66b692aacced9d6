#pragma once

#include <glib.h>

/* The version of the language that modules are translated into, for macOS. */
#define METAL_LANGUAGE "Metal Shading Language 3.0"

/* Translates a module's compute entry point. A refusal is a BUILD error. */
char *metal_translate(GBytes *spirv, const char *entry, GError **error);
char *metal_translator_version(void);
