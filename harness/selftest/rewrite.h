/* Plants a compiler's fault in a kernel, in the dialect, so that it suits every API. In a fault's
 * replacement for a macro:
 *
 *   $F           is the macro that it replaces; for a type, the one that stores c at a[b]
 *   $T, $U       are the operands' type and the unsigned one of its size; $T(x) and $U(x) convert
 *   $W           is their width in bits
 *   $floor(x)    is another builtin of that type
 *
 * A conversion is a statement that sets r from a. */
#pragma once

#include "harness/selftest/fault.h"

bool fault_rewrites(const Fault *fault);

/* Returns whether the kernel changed. */
bool rewrite_kernel(const Fault *fault, RealDevice *device, Kernel *kernel);

/* Rows of the tables. */
#define BUILTIN(builtins, of_types) .target = { BIND_BUILTIN, builtins, of_types }
#define CONVERSION(from_types, to_types) .target = { BIND_CONVERSION, NULL, to_types, from_types }
#define BINDING(binding_kind, of_types) .target = { binding_kind, NULL, of_types }

bool kernel_has_binding(const Kernel *kernel, FaultTarget target);
