/* Everything that a suite needs. docs/extending.md shows how to use it. */
#pragma once

#include "base/edges.h"
#include "suites/lib/check.h"
#include "suites/lib/launch.h"
#include "suites/lib/oracle_conversion.h"
#include "suites/lib/oracle_integer.h"
#include "suites/lib/oracle_operator.h"
#include "suites/lib/report.h"
