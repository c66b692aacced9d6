#pragma once

int command_repro(char **argv);
