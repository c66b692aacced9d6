/* OpenCL's contracts for SPIR-V and for fast math, and the parts of them that HIP borrows. */
#pragma once

#include "references/contracts/tables.h"

#define OPENCL_FAST_CLAUSE                                                                         \
    "OpenCL C, ULP Values for Single-Precision Built-in Math Functions With Unsafe Math "          \
    "Optimizations"

extern const Contract contract_opencl_fast, contract_opencl_embedded_fast;
extern const InheritedRow opencl_inherited_limits[];

/* The `adapt` and `most_lenient` of contract_opencl_fast. */
void opencl_relax(AccuracyRule *rule);
FloatTraits opencl_fast_traits(Dtype type);

/* The contract that holds for a kernel which comes as SPIR-V. */
const Contract *contract_for_il(const Contract *contract);
