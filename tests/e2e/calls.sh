#!/usr/bin/env bash
# judge and eval on conversions, narrow types, integer operands and fast-math builds.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

# rules VERDICT CONTRACT OP TYPE OPERANDS RESULT [VARIANT]
rules() {
    exits "$([[ $1 == forbidden ]] && echo 1 || echo 0)" "$gpuconform" judge --contract "$2" \
        --op "$3" --dtype "$4" --in "$5" --got "$6" ${7:+--variant "$7"}
    equal "$(head -n 1 out | cut -d ' ' -f 1)" "$1"
}

test_judge_takes_conversions() {
    rules allowed opencl toi8 f32 300 127 rte.sat
    has out 'clause +OpenCL C, Explicit Conversions'
    rules undefined opencl toi8 f32 300 44
    rules forbidden opencl toi32 f32 2.5 3 rte
    has out 'allowed +2 \(rounded to nearest even\)'
    rules allowed vulkan tof32 u32 16777217 16777218
    has out 'allowed +\[0x1p\+24, 0x1.000002p\+24\]'
    rules forbidden cuda tof32 u32 16777217 16777218
    rules allowed cuda tof8e4m3fn f32 1000 448 sat
    rules allowed opencl tof16 f64 1e6 65504 rtz.storage
    rules forbidden portable tobool f32 nan 0
}

test_judge_takes_narrow_types_integers_and_fast_builds() {
    rules allowed opencl exp f8e4m3fn 6.5 nan viaf32
    rules forbidden opencl exp f8e4m3fn 6.5 448 viaf32
    has out '3 ulp in f32, then narrowed'
    rules undefined opencl exp f8e4m3fn 6.5 448
    has out 'variant viaf32'
    rules allowed cuda pow i64 -3,3 -27
    rules forbidden opencl sqrt bool 1 1.1 tof32
    rules forbidden opencl sin f32 1 0.8414
    rules allowed opencl sin f32 1 0.8414 fast
    rules forbidden cuda sin f32 1 0.8414 fast
    has out 'absolute error of 2\^-21.41'
}

# refuses TEXT ARGUMENT...
refuses() {
    exits 64 "$gpuconform" judge --contract opencl --got 0 "${@:2}"
    has err "$1"
}

test_judge_refuses_a_variant_that_does_not_fit() {
    refuses 'fast is for f32, not for f64' --op sin --dtype f64 --in 1 --variant fast
    refuses 'not one of viaf32, tof32, fast' --op sin --dtype f32 --in 1 --variant rte
    refuses "'storage' is not one of rte" --op toi8 --dtype f32 --in 1 --variant storage
    refuses 'f32 does not hold 16777217 exactly' --op sin --dtype i32 --in 16777217
    refuses 'not a value that bool' --op tof32 --dtype bool --in bits:0x2
    refuses 'tof16 takes 1' --op tof16 --dtype f32 --in 1,2
}

# gives TEXT ARGUMENT...
gives() {
    exits 0 "$gpuconform" eval --driver "$lavapipe" "${@:2}"
    has out "^vulkan-llvmpipe +$1"
    has out 'clause: Vulkan'
}

test_eval_runs_each_kind_of_call() {
    needs_lavapipe
    gives '-2 +allowed' --op toi8 --dtype f32 --variant rtz --in -2.9
    gives '0x1p\+64 +allowed' --op tof64 --dtype u64 --in 18446744073709551615
    gives '0x1\.8p\+1 +allowed' --op sqrt --dtype f8e5m2 --variant viaf32 --in 10
    gives '0x1p\+31 +allowed' --op abs --dtype i32 --in -2147483648
    gives '.* undefined' --op add --dtype f32 --variant fast --in inf,1
    exits 77 "$gpuconform" eval --driver "$lavapipe" --op toi8 --dtype f32 --in 300
    has out 'skip: undefined behaviour'
}

run_tests
