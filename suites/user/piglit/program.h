/* What the tests of one of piglit's files share: the program, its options and its requirements. */
#pragma once

#include "suites/user/piglit/config.h"
#include "suites/user/user_case.h"

typedef struct {
    char *source; /* NULL if the program is a binary */
    char *file;
    unsigned line;
    GStrv options;
    GStrv extensions;
    bool needs_images;
    bool must_not_build;
    DeviceChoice devices; /* its strings are the PiglitFile's */
    size_t bytes;         /* that each case keeps of all this */
    const char *lack;     /* what it needs that gpuconform does not have; or NULL */
    unsigned lack_line;
} PiglitProgram;

bool piglit_read_program(CaseReader *reader, const PiglitFile *file, PiglitProgram *program);
void piglit_program_clear(PiglitProgram *program);

/* Gives the case its one step and its requirements. `launch` has the entry point and the grid. */
UserKernel *piglit_program_add_step(const PiglitProgram *program, Native launch, UserCase *test);
