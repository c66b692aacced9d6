#!/usr/bin/env bats
# Each way in which the judge uses threads gives what one thread gives. Under ThreadSanitizer, a
# race ends the worker, and its case with it.

load ../lib/common

export TSAN_OPTIONS="halt_on_error=1 suppressions='$source_dir/tests/soundness/threads.supp'"
export G_SLICE=always-malloc

agrees_with_one_thread() {
    (($(nproc) > 1)) || skip "there is only one core"
    on_pocl "$@" --no-batch -o many
    exits "$1" taskset -c "$(taskset -cp $$ | grep -oP ': \K\d+')" \
        "$gpuconform" run --driver "$pocl" "${@:2}" --no-batch -o one
    assert_equal "$(verdicts many)" "$(verdicts one)"
}

@test "samples" {
    agrees_with_one_thread 0 -t '^math\.(log|pow)\.f32\.v1$'
}

@test "a sweep of several chunks" {
    agrees_with_one_thread 0 -t '^math\.log\.f32\.v1$' --depth exhaustive --range 0x3efffff0:0x40200000
}

@test "a sweep with wrong and unwritten values" {
    with_faults FAULT_FROM='results[gid] = result' \
        FAULT_TO='if (as_uint(x) % 300007) results[gid] = as_uint(x) % 100003 ? result : x'
    agrees_with_one_thread 1 -t '^math\.log\.f32\.v1$' --depth exhaustive --range 0x3ff00000:0x40100000
    [[ $(journal=many/results.jsonl records case '.forbidden > .unwritten and .unwritten > 0') == true ]]
}

@test "a formula in a case file" {
    cat >long.yaml <<'END'
name: long
dtypes: [f32]
inputs:
  x: {random: {low: -3, high: 3}, shape: [5, 4000]}
outputs:
  y: {formula: exp(x), ulp: 4}
  z: {formula: "x * (sum(x, axis=1) < 1e9) * (sum(matmul(x, transpose(x))) > 0)", nmse: 1e-9}
kernel: y[GID] = exp(x[GID]); z[GID] = x[GID];
END
    agrees_with_one_thread 0 --cases long.yaml -t ^user
}
