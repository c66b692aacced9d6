/* The cases of a run, as the programs that will be built for them. */
#pragma once

#include "harness/runner/options.h"

/* A case that is to be run. */
typedef struct {
    unsigned index; /* among the plan's cases */
    bool sweeps;
    SweepRange whole, part; /* of a sweep: what all shards cover, and this one */
} SelectedCase;

typedef struct {
    unsigned first, end; /* the cases that are built, selected or not */
    GArray *selected;    /* of SelectedCase: those that this shard runs, which may be none */
} Batch;

typedef struct {
    GPtrArray *cases;  /* all of this depth; a worker makes the same list */
    GArray *batches;   /* those with a selected case */
    unsigned selected; /* over all shards */
    char *digest;      /* of the selected cases, over all shards */
} Plan;

Plan plan_make(const Settings *settings);
void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static inline const Case *plan_case(const Plan *plan, unsigned index)
{
    return plan->cases->pdata[index];
}

/* The names of this shard's cases, sorted. The plan owns them. */
GPtrArray *plan_names(const Plan *plan);

/* The names of a list of cases. The cases own them. */
GPtrArray *case_names(const GPtrArray *cases);

/* Returns 0 if a case is selected, every listed case exists and every --include pattern matches
 * one. Otherwise it says what is wrong, and returns the exit status. */
int plan_check_selection(const Plan *plan, const Settings *settings);
