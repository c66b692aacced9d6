/* The part of report.html's data that is read only once a cell or a plot is opened. Its types are
 * in data.js. */
#pragma once

#include "reports/page/accuracy.h"

/* How much did not fit. */
typedef struct {
    unsigned findings; /* results that went wrong, deviate or changed */
    unsigned others;
    unsigned plots;
} LeftOut;

/* Appends lines of "KEY JSON", so that the page need parse only what it shows. What does not fit in
 * about `room` bytes is left out, the least important first, and its records are not parsed. */
LeftOut details_pack(GString *json, const ResultMatrix *matrix, const GPtrArray *accuracies,
                     size_t room);
