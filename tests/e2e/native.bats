#!/usr/bin/env bats
# Native code that does not fit its declaration or its device never reaches a launch.

load ../lib/common
load ../lib/compilers

# write_case NAME LANGUAGE LINE...: a kernel that is given the buffer y and the i32 n.
write_case() {
    mkdir -p cases
    {
        echo "{format: 1, name: $1, dtypes: [i32], scalars: {n: 5}, outputs: {y: {expect: [5]}},"
        echo " launch: {groups: 1, group_size: 1},"
        echo " native: {$2: {entry: $([[ $2 == glsl ]] && echo main || echo fill), arguments: [y, n],"
        echo "  source: $(printf '%s\n' "${@:3}" | jq -Rs .)}}}"
    } >"cases/$1.yaml"
}

# write_shader NAME BINDING PUSH_CONSTANTS [LINE...]
write_shader() {
    write_case "$1" glsl '#version 450' "${@:4}" "layout($2) buffer Y { int y[]; };" \
        "layout(push_constant) uniform P { $3 };" 'void main() { y[0] = int(n); }'
}

outcome() {
    of "user.$1.i32" '"\(.status): \(.reason)"'
}

@test "a shader is held against its pipeline" {
    write_shader fits 'binding = 0' 'int n;'
    write_shader binding 'binding = 1' 'int n;'
    write_shader set 'set = 1, binding = 0' 'int n;'
    write_shader pushed 'binding = 0' 'int before; int n;'
    on_lavapipe 1 --cases cases -t '^user\.'
    assert_equal "$(outcome fits)" "pass: "
    [[ $(outcome binding) == "error: "*"set 0, binding 1,"* ]]
    assert_equal "$(records case .bad_case)" "null true true true"
    [[ $(outcome set) == "error: "*"set 1, binding 0,"* ]]
    [[ $(outcome pushed) == "error: "*"8 bytes of push constants, but 4 are given"* ]]
}

@test "a shader that needs what the device lacks is a skip" {
    write_case wide glsl '#version 450' 'layout(binding = 0) buffer Y { int y[]; };' \
        'layout(push_constant) uniform P { int n; };' 'void main() { y[0] = int(double(n) + 0.5lf); }'
    on_lavapipe 0 --cases cases -t '^user\.'
    with_shim FAULT=minimal
    on_lavapipe 77 --cases cases -t '^user\.'
    assert_equal "$(outcome wide)" "skip: capability: shaderFloat64 is not supported (needed for Float64)"
}

@test "an OpenCL kernel gets the buffer between its guards" {
    write_case before opencl '__kernel void fill(__global int *y, int n) { y[0] = n; y[4 - n] = n; }'
    write_case after opencl '__kernel void fill(__global int *y, int n) { y[0] = n; y[n] = n; }'
    on_pocl 1 --cases cases -t '^user\.'
    [[ $(outcome before) == "fail: "*"byte -4 of"* ]]
    [[ $(outcome after) == "fail: "*"byte 20 of"* ]]
}

@test "a HIP kernel is held against its arguments" {
    write_case swapped hip 'extern "C" __global__ void fill(int n, int *y) { y[0] = n; }'
    write_case misnamed hip '__global__ void full(int *y, int n) { y[0] = n; }'
    on_hiprtc 1 --target gfx906 --cases cases -t '^user\.' --no-batch
    [[ $(outcome swapped) == "error: "*"is an integer of 32 bits, but the case gives the i32 array 'y'" ]]
    [[ $(outcome misnamed) == "error: the code has no kernel 'fill'"* ]]
}
