#!/usr/bin/env bats
# Who is blamed for what goes wrong in a case: the driver, the case file, or nobody.

load ../lib/common

here=$source_dir/tests/cases

# as_described FILE: holds each case's result on lavapipe and PoCL to the pattern in its description.
as_described() {
    local name pattern results result
    needs_lavapipe
    needs_pocl
    "$gpuconform" run --driver "$pocl" --driver "$lavapipe" -t '^user\.' --cases "$here/$1" || true
    sed -n 's/^\(name\|description\): //p' "$here/$1" | paste - - >described
    assert_equal "$(wc -l <described)" "$(records case .case | tr ' ' '\n' | sort -u | wc -l)"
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

# bats test_tags=long
@test "a mistake in a case file is named" {
    as_described mistakes.yaml
}

@test "a shader takes constants, blocks and images as it declares them" {
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation as_described shaders.yaml
    lacks results/results.jsonl VUID
}

@test "a kernel past a limit is a skip that names it" {
    as_described limits.yaml
}

# bats test_tags=long
@test "a kernel sees the launch and the buffers that its case gives" {
    as_described launches.yaml
}

# bats test_tags=long
@test "a case with values that were not judged does not pass" {
    as_described unjudged.yaml
}

@test "too many buffers or scalars are skips that name the limit" {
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
@test "buffers are held to the memory that a device has" {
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
    assert_equal "$(of user.full.i32 '[.status, .log]')" '["pass",null]'
    [[ $(of user.together.i32 '"\(.status): \(.reason)"') == "skip: "*"1000000 in all (CL_DEVICE_GLOBAL_MEM_SIZE)" ]]
}

# The fault makes PoCL refuse the kernel in the words of NVIDIA's compiler.
@test "a compiler that refuses too much local memory gives a skip" {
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
@test "reproducers bind and launch as the run did and ask no more of the device" {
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

# Each reproducer gets the right sum only if it passes everything as the run did.
@test "reproducers give a shader its constants, blocks, images and offsets" {
    local name sum
    sed -E '/y: .expect: /s/, [0-9.]+\]/, 1]/' "$here/shaders.yaml" >cases.yaml
    on_lavapipe 1 -t '^user\.(blocks|images|addressed)\.' --cases cases.yaml
    for name in blocks=399.5 images=22 addressed=7; do
        sum=${name#*=} name=${name%=*}
        exits 0 "$gpuconform" repro results -t "^user\\.$name\\." -o "$name"
        make -s -C "$name"
        VK_ICD_FILENAMES=$lavapipe VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation exits 1 "$name/repro"
        has out "^ *got .* $sum\\b"
        lacks out VUID
    done
}

@test "GLSL finds what it includes beside it and in -I folders, and errors name their lines" {
    mkdir -p shaders/near common
    printf '%s\n' '#version 450' '#include "near/a.glsl"' '/*' '#include "near/a.glsl"' '*/' '#if 0' \
        '#include "absent.glsl"' '#include <far.glsl>' '#endif' 'layout(binding = 0) buffer Y { int y; };' \
        'void main() { y = A + LAST; }' >shaders/k.comp
    printf '\xef\xbb\xbf#ifndef A\r\n#define A (B + FAR)\r\n#include "b.glsl"\r\n#endif' >shaders/near/a.glsl
    printf '%s\n' '#include "a.glsl"' '#include <far.glsl>' 'const int B = 20;' >shaders/near/b.glsl
    echo 'const int FAR = 300;' >common/far.glsl
    printf -- '--- {name: %s, dtype: i32, outputs: {y: {expect: [321]}}, native: {glsl: {file: k.comp, options: %s}}}\n' \
        found '-I ../common -DLAST=1' wrong -I../common lost -DLAST=1 >shaders/cases.yaml
    on_lavapipe 1 -t '^user\.' --cases shaders/cases.yaml
    assert_equal "$(of user.found.i32 .status)" pass
    [[ $(of user.wrong.i32 '[.reason, .log]') == *"k.comp:11: 'LAST'"* ]]
    [[ $(of user.lost.i32 '[.reason, .log]') == *"near/b.glsl:2: "*"cannot find far.glsl beside"* ]]
}
