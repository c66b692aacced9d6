/* Judges a round in which threads shared cells. A thread's returned value and its operand say from
 * what to what it changed its cell. A cell passes if some order of those changes leads from its
 * first value to its last. A lost, repeated or invented value fits no order. A cell that no thread
 * names must keep its bits. */
#pragma once

#include "suites/atomic/round.h"

void round_check(CaseRun *run, const AtomicRound *round);
