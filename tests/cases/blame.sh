#!/usr/bin/env bash
# Who is blamed for what goes wrong in a case: the driver, the case file, or nobody.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

here=$source_dir/tests/cases

# as_described FILE: holds each case's result on lavapipe and PoCL to the pattern in its description.
as_described() {
    local name pattern results result
    needs_lavapipe
    needs_pocl
    "$gpuconform" run --driver "$pocl" --driver "$lavapipe" -t '^user\.' --cases "$here/$1" || true
    sed -n 's/^\(name\|description\): //p' "$here/$1" | paste - - >described
    equal "$(wc -l <described)" "$(records case .case | tr ' ' '\n' | sort -u | wc -l)"
    while read -r name pattern; do
        pattern=$(jq -r . <<<"$pattern")
        results=$(jq -r --arg name "user.$name." 'select(.record == "case")
            | select((.case | startswith($name)) and (.reason | startswith("language:") | not))
            | "\(if .bad_case then "mistake" else .status end): \(.reason)"' results/results.jsonl)
        while read -r result; do
            [[ $result =~ $pattern ]] || echo "$name gave '$result', not '$pattern'" >>wrong
        done <<<"$results"
    done <described
    [[ ! -e wrong ]] || fail "$(<wrong)"
}

test_a_mistake_in_a_case_file_is_named() {
    as_described mistakes.yaml
}

test_a_kernel_past_a_limit_is_a_skip_that_names_it() {
    as_described limits.yaml
}

test_a_kernel_sees_the_launch_and_the_buffers_that_its_case_gives() {
    as_described launches.yaml
}

test_a_case_with_values_that_were_not_judged_does_not_pass() {
    as_described unjudged.yaml
}

test_too_many_buffers_or_scalars_are_skips_that_name_the_limit() {
    local kind
    for kind in scratch scalars; do
        printf '%s\n' --- "name: $kind" 'dtype: i32' 'outputs: {y: {expect: [1]}}' 'kernel: y[0] = 1;' "$kind:"
        printf "  a%d: $([[ $kind == scratch ]] && echo '[1]' || echo 1)\n" {1..200}
    done >cases.yaml
    on_lavapipe 77 -t '^user\.' --cases cases.yaml
    has results/results.jsonl '201 buffers: the device binds at most [0-9]+ \(maxPerStageDescriptorStorageBuffers\)'
    has results/results.jsonl '804 bytes of arguments: the device takes [0-9]+ \(maxPushConstantsSize\)'
}

# Oclgrind lets its limits be set. A __constant buffer may fill its limit, with no room for a guard.
test_buffers_are_held_to_the_memory_that_a_device_has() {
    needs_backend opencl
    compgen -G '/usr/lib*/oclgrind/liboclgrind-rt-icd.so' >oclgrind.icd || skip "Oclgrind is not installed"
    cat >cases.yaml <<'END'
{name: full, dtype: i32, outputs: {y: {expect: [7]}}, scratch: {s: {fill: 7, count: 16384}}, native:
  {opencl: {entry: k, source: "kernel void k(global int *y, constant int *s) { *y = s[16383]; }"}}}
---
{name: together, dtype: i32, outputs: {y: {expect: [7]}}, kernel: "y[0] = 7;",
  scratch: {a: {count: 150000}, b: {count: 150000}}}
END
    OCLGRIND_GLOBAL_MEM_SIZE=1000000 OCLGRIND_CONSTANT_MEM_SIZE=65536 \
        exits 0 "$gpuconform" run --driver oclgrind.icd -t '^user\.' --cases cases.yaml
    equal "$(of user.full.i32 '[.status, .log]')" '["pass",null]'
    [[ $(of user.together.i32 '"\(.status): \(.reason)"') == "skip: "*"1000000 in all (CL_DEVICE_GLOBAL_MEM_SIZE)" ]]
}

# The fault makes PoCL refuse the kernel in the words of NVIDIA's compiler.
test_a_compiler_that_refuses_too_much_local_memory_gives_a_skip() {
    with_faults FAULT_FROM='local int t' FAULT_TO=$'\n#error uses too much shared data\n'
    on_pocl 77 -t '^user\.shared_array' --cases "$here/limits.yaml"
    has results/results.jsonl 'work-group memory: .*CL_DEVICE_LOCAL_MEM_SIZE'
}

# reproduces DEVICE CASE PATTERN: the reproducer runs on the device, and shows the run's symptom.
reproduces() {
    exits 0 "$gpuconform" repro results -d "$1" -t "^user\\.$2\\." -o "$1-$2"
    make -s -C "$1-$2"
    VK_ICD_FILENAMES=$lavapipe OCL_ICD_VENDORS=$pocl exits 1 "$1-$2/repro"
    has out "$3"
}

# Each kernel goes wrong only if it sees the right length, or the right number of dimensions.
test_reproducers_bind_and_launch_as_the_run_did_and_ask_no_more_of_the_device() {
    cat >cases.yaml <<'END'
name: stray
dtype: u32
inputs: {x: [5, 6, 7], none: []}
outputs: {y: {expect: [1]}}
launch: {threads: [1, 1]}
native:
  opencl:
    entry: k
    source: |
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      #pragma OPENCL EXTENSION cl_no_such_thing : enable
      kernel void k(global uint *x, global uint *none, global uint *y)
      { y[0] = y[get_work_dim() == 2] = 1; }
  glsl:
    source: |
      layout(binding = 0) buffer X { uint x[]; };
      layout(binding = 1) buffer N { uint none[]; };
      layout(binding = 2) buffer Y { uint y[]; };
      void main() { y[0] = y[uint(x.length() == 3 && none.length() == 0)] = 1; }
END
    needs_lavapipe
    on_pocl 1 --driver "$lavapipe" -t '^user\.' --cases cases.yaml
    reproduces pocl stray 'byte 4 of a buffer of 4 bytes has changed'
    reproduces vulkan stray 'byte 4 of a buffer of 4 bytes has changed'
}

run_tests
