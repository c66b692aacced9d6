/* The largest error of each math function, for each type and device. */
#pragma once

#include "reports/page/matrix.h"

/* One device's cases of one function and type, as rows of the matrix. */
typedef struct {
    int largest; /* the case with the largest finite error, or -1 */
    int worst;   /* the case with the worst mark */
} AccuracyPeak;

/* Emulated cases have a row of their own, so that their errors are never taken for those of a
 * native function. */
typedef struct {
    const char *name; /* of its first case */
    bool emulated;
    AccuracyPeak peaks[]; /* one for each column */
} FunctionAccuracy;

/* A row for each function and type that some device ran, in the order of their names. */
GPtrArray *accuracies_of(const ResultMatrix *matrix);
