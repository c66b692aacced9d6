#pragma once

/* A command, as in harness/commands/commands.h. */
int command_selftest(char **argv);
