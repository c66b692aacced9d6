/* The build lists every `const Contract contract_NAME` that the contracts' files define, except the
 * forms for fast math, whose names end in _fast. So a new contract needs no edit here. */
#include "references/contracts/contract.h"

#define CONTRACT(name) extern const Contract name;
#include "references/contracts/registry.inc"
#undef CONTRACT

const Contract *const contracts[] = {
#define CONTRACT(name) &(name),
#include "references/contracts/registry.inc"
    NULL,
};

const Contract *contract_find(const char *name)
{
    for (const Contract *const *contract = contracts; *contract; contract++) {
        if (strcmp((*contract)->name, name) == 0)
            return *contract;
    }
    return NULL;
}
