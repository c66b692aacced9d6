#include "reports/journal/status.h"

#include <string.h>

const char *const status_names[STATUS_COUNT] = {
    "pass", "fail", "skip", "compiled", "error", "crash", "timeout",
};

bool status_from_name(const char *name, Status *status)
{
    for (Status each = 0; each < STATUS_COUNT; each++) {
        if (strcmp(name, status_names[each]) == 0) {
            *status = each;
            return true;
        }
    }
    return false;
}
