# Tests of the runner and the reports use the null backend, which needs no compiler. The variables
# that make it misbehave are listed in backends/null/misbehavior.h.

driver=$source_dir/tests/lib/one.null
id=null-one
other_driver=$source_dir/tests/lib/two.null

on_driver() {
    exits "$1" "$gpuconform" run --driver "$driver" "${@:2}"
}

on_other_driver() {
    exits "$1" "$gpuconform" run --driver "$other_driver" "${@:2}"
}

# For the rest of the test, the null device's ceil gives this expression of a.
with_null_ceil() {
    export FAULT_OP=ceil FAULT_TO=$1 "${@:2}"
}

# For the rest of the test, the driver is PoCL.
use_pocl() {
    needs_pocl
    driver=$pocl id=opencl-pocl-cpu
}
