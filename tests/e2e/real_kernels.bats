#!/usr/bin/env bats
# What the kernels of real projects need: every kind of argument, headers, C++ names, PTX, steps and
# requirements.

load ../lib/common
load ../lib/compilers
load ../lib/mocks
load ../lib/null
load ../lib/reproducers

user_cases=(--cases cases -t '^user\.')

# write_case NAME KEYS: a case of type i32.
write_case() {
    mkdir -p cases
    echo "{name: $1, dtype: i32, $2}" >"cases/$1.yaml"
}

outcome() {
    of "user.$1.i32" '"\(.status): \(.reason // "")"'
}

# is_mistake NAME PATTERN
is_mistake() {
    assert_equal "$(of "user.$1.i32" '"\(.status) \(.bad_case)"')" "error true"
    assert_regex "$(outcome "$1")" "$2"
}

@test "an OpenCL kernel takes every kind of argument" {
    on_pocl 0 --cases "$source_dir/tests/cases/arguments.yaml" -t '^user\.'
    assert_equal "$(of user.arguments.f32 .checked)" 27
}

# bats test_tags=long
@test "so does its reproducer" {
    cp "$source_dir"/tests/cases/arguments.{yaml,cl} .
    # The last step depends on all the others.
    sed -i 's/"doubled\[GID\] = halves\[GID\];"/"doubled[GID] = halves[GID] + seen[3] + sums[2] + drawn[7] - 50;"/' arguments.yaml
    with_faults FAULT_FROM='s.bias' FAULT_TO='s.bias + 1'
    sed -i 's/^  seen: .*//; s/^scratch:/&\n  seen: {count: 7}/' arguments.yaml
    shrink_time=0 reproduces_alone "$pocl" user.arguments.f32 --cases arguments.yaml
    tells_apart 'a wrong result'
}

# gives_opencl NAME ENTRY ARGUMENTS
gives_opencl() {
    write_case "$1" "inputs: {x: {range: 16, shape: [2, 2, 4]}}, outputs: {y: {expect: {range: 16, shape: [2, 2, 4]}}},
        native: {opencl: {file: $source_dir/tests/cases/arguments.cl, entry: $2, arguments: [$3]}}"
}

@test "an argument that does not fit an OpenCL kernel is named" {
    gives_opencl short_struct values 'y, {struct: {tag: {i8: 1}}}, {i32x2: [0, 0]}, null, {u32: 0}'
    gives_opencl no_image images 'x, {sampler: {}}, {texels: x}, {image: y}'
    gives_opencl written_input images '{image: y}, {sampler: {}}, {texels: x}, {image: x}'
    gives_opencl overlap add 'x, {array: y, offset: 1}, y'
    on_pocl 1 "${user_cases[@]}"
    is_mistake short_struct "'Settings s', but it is given a value of 1 bytes. The parameter has 48 bytes"
    is_mistake no_image "'image2d_t from', but it is given the i32 buffer 'x'"
    is_mistake written_input "'image2d_t from', is read-only, but it is given the output 'y'"
    assert_regex "$(outcome overlap)" '^skip: overlapping parts'
}

# Kernels in a folder with a space, whose result is right only with the right header of each name.
write_headers() {
    mkdir -p 'my cases/kernels' 'my cases/more headers' 'my cases/up'
    echo '#define NEAR 0' >near.h
    printf '\xef\xbb\xbf#pragma once\r\n#include "../up/up.h"\r\n#define NEAR (UP + 1)' >'my cases/kernels/near.h'
    echo '#define UP 10' >'my cases/up/up.h'
    echo '#define FAR 100' >'my cases/more headers/far.h'
    local head='#include "near.h"\n#include <far.h>\n' options='options: -I"more headers"'
    printf '%b' "${head}kernel void k(global int *y) { y[0] = NEAR + FAR; }" >'my cases/kernels/k.cl'
    printf '%b' "${head}static_assert(NEAR + FAR == 111, \"\"); __global__ void k(int *y) {}" >'my cases/kernels/k.cu'
    echo "{name: headers, dtype: i32, outputs: {y: {expect: [111]}}, native: {
        opencl: {file: kernels/k.cl, entry: k, $options},
        cuda: {file: kernels/k.cu, entry: k, $options}, hip: {file: kernels/k.cu, entry: k, $options}}}" >'my cases/headers.yaml'
}

@test "headers are found beside the kernel and in -I, and count toward the checksum" {
    write_headers
    on_pocl 0 --cases 'my cases' -t '^user\.'
    local earlier
    earlier=$(records run .digests.case_files)
    echo '#define UP 11' >'my cases/up/up.h'
    shrink_time=0 reproduces_alone "$pocl" user.headers.i32 --cases 'my cases'
    [[ $earlier && $earlier != "$(records run .digests.case_files)" ]]
    rm -r 'my cases'
    exits 1 o/repro
    has out 'got +112'
}

@test "a portable kernel includes headers, and a mistake after them has its own line" {
    write_headers
    printf '#include "near.h"\n#include "near.h"\ny[0] = NEAR;' >'my cases/kernels/k.kernel'
    echo '{name: portable, dtype: i32, outputs: {y: {expect: [11]}}, kernel: {file: kernels/k.kernel}}' >'my cases/portable.yaml'
    on_driver 0 --cases 'my cases' -t '^user\.'
    printf '\nnonsense;' >>'my cases/kernels/k.kernel'
    exits 64 "$gpuconform" check 'my cases'
    has err 'k.kernel:4: '
    rm 'my cases/up/up.h'
    exits 64 "$gpuconform" check 'my cases'
    has err 'k.kernel:1: there is no header "../up/up.h"'
}

@test "CUDA and HIP find headers in the same way" {
    write_headers
    mkdir temporary
    TMPDIR=$PWD/temporary on_nvrtc 0 --target sm_90 -d sm-90 --cases 'my cases' -t '^user\.'
    assert_equal "$(ls -A temporary)" ""
    sed -i '1i /* Needs:\n#include <hip/hip_runtime.h>\n*/\n#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#include <stdint.h>' 'my cases/kernels/k.cu'
    on_hiprtc 0 --target gfx906 -d gfx906 --cases 'my cases' -t '^user\.'
}

@test "OpenCL C may come in several files, each in a raw string" {
    mkdir cases
    printf '// For the host.\nR"(\n#define VALUE 3\n)"\n' >cases/common.opencl
    printf 'R"(\nkernel void k(global int *y) { y[0] = VALUE; }\n)"' >cases/k.opencl
    write_case joined 'outputs: {y: {expect: [3]}}, native: {opencl: {file: [common.opencl, k.opencl], entry: k}}'
    on_pocl 0 "${user_cases[@]}"
}

@test "steps share their arrays, and an element that none of them writes fails" {
    local steps='steps: [{kernel: "t[GID] = x[GID];", launch: {threads: 2}},
        {repeat: 2, steps: [{kernel: "t[0] += t[1];", launch: {threads: 1}}, {kernel: "t[1] += 1;", launch: {threads: 1}}]},'
    local arrays='inputs: {x: [1, 10]}, scratch: {t: {count: 2}}, outputs: {y: {expect: [22, 12]}}'
    write_case whole "$arrays, $steps {kernel: 'y[GID] = t[GID];'}]"
    write_case part "$arrays, $steps {kernel: 'y[GID] = t[GID];', launch: {threads: 1}}]"
    on_driver 1 "${user_cases[@]}"
    assert_equal "$(outcome whole)" "pass: "
    assert_equal "$(of user.part.i32 '"\(.status) \(.forbidden)"')" "fail 1"
}

# requiring NAME REQUIREMENTS
requiring() {
    write_case "$1" "requires: [$2], outputs: {y: {expect: [1]}}, kernel: 'y[0] = 1;'"
}

@test "a case that requires an extension runs only where it is, and a slip in its name is an error" {
    requiring has 'cl_khr_fp64, VK_KHR_8bit_storage, OpenCL 1.2'
    requiring lacks cl_qcom_reqd_sub_group_size
    requiring other_api sm_80
    requiring slip cl_khr_pf64
    on_pocl 1 "${user_cases[@]}"
    assert_equal "$(outcome has)" "pass: "
    assert_regex "$(outcome lacks)" '^skip: cl_qcom_reqd_sub_group_size: the case requires it'
    assert_regex "$(outcome other_api)" '^skip: sm_80: .* another API'
    is_mistake slip "did you mean 'cl_khr_fp64'"
}

@test "an image of integers cannot be filtered" {
    write_case linear 'inputs: {x: [1, 2]}, outputs: {y: {expect: [1, 2]}},
        native: {cuda: {source: ";", entry: k, arguments: [y, {image: x, sampler: {filter: linear}}]}}'
    exits 64 "$gpuconform" check cases
    has err "linear.yaml:2: 'linear' filters only floats"
}

@test "a case that requires an architecture is a skip on others" {
    requiring older sm_80
    requiring newer sm_100
    requiring exact 'sm_90a, gfx90*'
    requiring other_exact 'sm_89a, gfx1030'
    on_nvrtc 0 --target sm_90 -d sm-90 "${user_cases[@]}" --dump dump
    assert_equal "$(records case '"\(.case)=\(.status)"')" \
        "user.exact.i32=compiled user.newer.i32=skip user.older.i32=compiled user.other_exact.i32=skip"
    has dump/*/user.exact.i32/program.ptx '^\.target sm_90a'
    on_hiprtc 0 --target gfx906 -d gfx906 "${user_cases[@]}"
    assert_equal "$(records case 'select(.status != "skip") | .case')" user.exact.i32
}

# echoes hip|cuda: the stand-in's kernels copy their second argument to their first.
echoes() {
    local source='namespace n { struct P { short a; int2 b; };
        template <class T, int N> __global__ void k(T *y, P p, TEXTURE t) {} }'
    local kernel="source: '$source', options: -DTEXTURE=${1}TextureObject_t,
        arguments: [{array: y, offset: 1}, {struct: {a: {i16: 1}, b: {i32x2: [2, 3]}}}, {image: x}]"
    local arrays='inputs: {x: {range: 4, shape: [2, 2, 1]}}, launch: {threads: 1},
        outputs: {y: {initial: [9, 9, 9, 9, 9], expect: [9, 1, 0, 2, 3]}}'
    write_case instance "$arrays, native: {$1: {entry: 'n::k<int, 3>', $kernel}}"
    write_case no_instance "$arrays, native: {$1: {entry: 'n::k<3>', $kernel}}"
    write_case too_wide "${arrays/'4, shape: [2, 2, 1]'/40000}, native: {$1: {entry: 'n::k<int, 3>', $kernel}}"
    MOCK_ECHO=16 on_backend "$1" 1 "${user_cases[@]}"
    assert_regex "$(outcome too_wide)" '^skip: images: .* texels along an axis'
    assert_equal "$(outcome instance)" "pass: "
    is_mistake no_instance "the code has no kernel 'n::k<3>'"
}

@test "a CUDA template takes a struct, a texture and a part of a buffer, and so does its reproducer" {
    with_cuda_driver
    echoes cuda
    shrink_time=0 reproduces_alone "$nvrtc" user.instance.i32 --cases cases -d '^cuda-'
    MOCK_ECHO=16 exits 0 o/repro
}

# bats test_tags=long
@test "a HIP template takes them too" {
    with_rocm 6
    echoes hip
}

# gives_ptx NAME TARGET ARGUMENTS [GROUP_SIZE [BODY]]
gives_ptx() {
    write_case "$1" "outputs: {y: {expect: [5]}}, shared: {s: {count: 20000}}, launch: {groups: 1, group_size: ${4:-32}},
        native: {ptx: {entry: k, arguments: [$3], source: \".version 8.0\\n.target $2\\n.address_size 64\\n
        .visible .entry k(.param .u64 .ptr .global .align 1 y, /* , */ .param .u32 n) .reqntid 32 { ${5:-ret}; }\"}}"
}

@test "PTX is checked against its case, and goes to the driver" {
    with_cuda_driver
    gives_ptx right sm_80 'y, {i32: 5}, s'
    gives_ptx newer sm_100 'y, {i32: 5}'
    gives_ptx float sm_80 'y, {f32: 5}'
    gives_ptx too_few sm_80 y
    gives_ptx group sm_80 'y, {i32: 5}' 64
    MOCK_ECHO=4 MOCK_OPT_IN=100000 on_backend cuda 1 "${user_cases[@]}"
    assert_equal "$(outcome right)" "pass: "
    assert_equal "$(outcome newer)" "skip: architecture: the PTX is for sm_100, and not for sm_90"
    is_mistake float "is '.param .u32 n', but the case gives a number of type f32"
    is_mistake too_few 'takes 2 arguments, but the case gives 1'
    is_mistake group 'requires groups of 32 x 1 x 1'
}

needs_tool() {
    [[ -x ${nvrtc%/*}/../bin/$1 ]] || skip "the CUDA toolkit has no $1"
}

# bats test_tags=long
@test "a target assembles PTX, and a reproducer shows its refusal" {
    needs_tool ptxas
    gives_ptx right sm_80 'y, {i32: 5}'
    gives_ptx wrong sm_80 'y, {i32: 5}' 32 nonsense
    on_nvrtc 1 --target sm_90 -d sm-90 "${user_cases[@]}" --dump dump
    assert_equal "$(records case .status)" "compiled error"
    has dump/*/user.right.i32/statistics.txt 'registers: [0-9]+'
    shrink_time=0 reproduces_alone "$nvrtc" user.wrong.i32 --cases cases --target sm_90 -d sm-90
    exits 1 o/repro
    has err nonsense
}

# bats test_tags=long
@test "nvcc takes a file with host code, which NVRTC refuses" {
    needs_tool nvcc
    local kernel='entry: "k<int>", source: "#include <stdio.h>\ntemplate <class T> static __global__ void k(T *y) {}
        void host() { k<<<1, 1>>>((float *)0); }"'
    write_case nvrtc "outputs: {y: {expect: [5]}}, native: {cuda: {$kernel}}"
    # The shell that nvcc starts must change no option.
    local options="options: ['-Ia,b', '-DSUM(a,b)=a+b', '-DTEXT=\"\$HOME\"', --keep]"
    mkdir cases/a,b temporary
    echo 'static_assert(SUM(1, 2) == 3 && sizeof TEXT == 6, "");' >cases/a,b/check.h
    write_case nvcc "outputs: {y: {expect: [5]}}, native: {cuda: {${kernel/stdio.h/check.h}, $options, compiler: nvcc}}"
    write_case option "outputs: {y: {expect: [5]}}, native: {cuda: {$kernel, options: '-Xcompiler=\$HOME', compiler: nvcc}}"
    TMPDIR=$PWD/temporary on_nvrtc 1 --target sm_90 -d sm-90 "${user_cases[@]}"
    assert_equal "$(find temporary -mindepth 1; find . -name 'kernel.*')" ""
    is_mistake option 'would let a shell change'
    assert_regex "$(outcome nvrtc)" "may need 'compiler: nvcc'"
    assert_regex "$(outcome nvcc)" '^compiled'
}
