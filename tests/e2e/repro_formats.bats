#!/usr/bin/env bats
# Bugs written as case files, and what no test file can say.

load ../lib/common
load ../lib/reproducers

# written STATUS DRIVER CASE OPTION...: runs the case, and asks for a case file in the folder o.
written() {
    "$gpuconform" run --driver "$2" -j1 --no-batch -t "^${3//./\\.}\$" "${@:4}" >run.log || true
    exits "$1" "$gpuconform" repro results -o o --format case
}

# read_back STATUS DRIVER
read_back() {
    exits "$1" "$gpuconform" run --driver "$2" --cases o/repro.yaml -t '^user\.' -o back
}

# bats test_tags=long
@test "a case file fails with the fault and passes without it" {
    with_ceil 'a == 1.5f ? a : ceil(a)'
    written 0 "$pocl" math.ceil.f32.v1
    (($(wc -l <o/repro.yaml) <= 40))
    has o/repro.yaml 'allowed: \{0: \[2\]\}'
    read_back 1 "$pocl"
    has out '= 1\.5, '
    without_faults
    read_back 0 "$pocl"
}

# bats test_tags=long
@test "nothing is written for a value that another device may give" {
    with_ceil 'a == 0x1p-149f ? 0 : ceil(a)'
    written 77 "$pocl" math.ceil.f32.v1
    has err 'only on a device that claims what this one does'
    [[ ! -e o ]]
}

write_cases() {
    cat >cases.yaml <<'END'
name: steps
dtype: u32
inputs: {x: {range: 40}}
outputs: {y: {formula: 2 * (39 - x) + (x == 7)}}
scratch: {t: {count: 40}}
steps:
  - {kernel: "t[GID] = x[GID] + x[GID];"}
  - {kernel: "y[GID] = t[39u - GID];"}
---
name: stray
dtype: u32
outputs: {y: {expect: [1]}}
kernel: y[0] = 1u; y[GID + 1u] = 2u;
---
name: spread
dtype: f32
inputs: {x: {concat: [[3, 4], {fill: 0, count: 998}], shape: [2, 500]}}
outputs: {y: {formula: x, nmse: 0.0625}}
kernel: y[GID] = x[GID] + 0.0625;
END
}

@test "a shader's launches and stray writes become case files" {
    needs_lavapipe
    write_cases
    written 0 "$lavapipe" user.steps.u32 --cases cases.yaml
    has o/repro.yaml 'allowed: \{7: \[65\]\}'
    read_back 1 "$lavapipe"
    sed -i 's/\[65\]/[3, [60, 64]]/' o/repro.yaml
    read_back 0 "$lavapipe"
    written 0 "$lavapipe" user.stray.u32 --cases cases.yaml
    has o/earlier/1/repro.yaml '^steps:'
    read_back 1 "$lavapipe"
    has out 'stray'
}

@test "an nmse failure is saved and becomes a program but no test file" {
    needs_lavapipe
    write_cases
    written 77 "$lavapipe" user.spread.f32 --cases cases.yaml --dump dump
    has err 'depends on the others'
    exits 0 "$gpuconform" repro results -o o
    has o/repro.md 'the nmse is 0\.1562, and at most 0\.0625 is allowed'
    cp dump/vulkan*/user.spread.f32/y.npy .
    sed -i 's/formula: x, nmse: 0.0625/expect: y.npy/' cases.yaml
    on_lavapipe 0 --cases cases.yaml -t '^user\.spread' --dump dump
    assert_equal "$(find dump/vulkan* -name '*.npy')" ""
}

@test "nothing is written for results that depend on the device's subgroups" {
    with_shim FAULT=drop-launch
    written 77 "$lavapipe" subgroup.reduce_add.i16
    has err 'how a device forms its subgroups'
}

# bats test_tags=long
@test "a module for OpenCL keeps the guard that it steps over" {
    [[ -e ${IL_DRIVER-} ]] || skip "no OpenCL driver that takes SPIR-V is installed; IL_DRIVER names it"
    with_faults FAULT=drop-launch
    written 0 "$IL_DRIVER" math.add.f32.v1.spirv
    without_faults
    read_back 0 "$IL_DRIVER"
}
