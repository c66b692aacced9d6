/* The list of contracts. */
#include "references/contracts/contract.h"

const Contract *const contracts[] = {
    &contract_opencl,
    &contract_opencl_embedded,
    &contract_vulkan,
    &contract_cuda,
    &contract_hip,
    &contract_portable,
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
