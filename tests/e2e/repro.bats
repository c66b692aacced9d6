#!/usr/bin/env bats
# Reproducers of PoCL's real bugs, and of each kind of planted one.

load ../lib/common
load ../lib/reproducers

needs_stock_pocl() {
    needs_pocl
    "$gpuconform" devices --driver "$pocl" --json | grep '"3\.1' >/dev/null || skip "PoCL is not version 3.1"
}

needs_oclgrind() {
    compgen -G '/usr/lib*/oclgrind/liboclgrind-rt-icd.so' >oclgrind.icd || skip "Oclgrind is not installed"
}

@test "a real bug shrinks to one scalar and is gone on another driver" {
    needs_stock_pocl
    needs_oclgrind
    reproduces_alone "$pocl" math.tanh.f32.v4
    has o/repro.c 'first_data\[\] = \{ -?INFINITY \};'
    has o/kernel.cl 'float result = tanh\(x\);'
    lacks o/kernel.cl '#|barrier'
    has o/repro.md 'Version +3\.1'
    has o/repro.md 'Clause +OpenCL C, .*Edge Case Behavior'
    exits 1 o/repro
    has out 'got +-?0x1\.fffffep-1'
    has out 'allowed +-?0x1p\+0$'
    exits 0 o/repro oclgrind.icd
    has out Oclgrind
    OCL_ICD_VENDORS=$PWD/oclgrind.icd exits 0 o/repro
    exits 2 o/repro 'no such device'
    assert_equal "$(readelf -d o/repro | grep -o 'lib[A-Za-z]*\.so' | sort | paste -sd ' ')" "libOpenCL.so libc.so"
}

@test "a real bug keeps the neighbour that it needs" {
    needs_stock_pocl
    needs_oclgrind
    reproduces_alone "$pocl" math.sin.f32.v4
    has said 'from 4 lanes to 2; the bug needs another value'
    has o/repro.c 'first_data\[\] = \{ [^,]+, [^,]+ \};'
    exits 1 o/repro
    exits 0 o/repro oclgrind.icd
}

@test "a driver that only the environment names is the one that is tried" {
    needs_pocl
    needs_oclgrind
    OCL_ICD_FILENAMES=$(basename "$(<oclgrind.icd)")
    LD_LIBRARY_PATH=$(dirname "$(<oclgrind.icd)")
    export OCL_ICD_FILENAMES LD_LIBRARY_PATH
    exits 1 "$gpuconform" run -d oclgrind -t '^convert\.toi32\.f32\.sat$' --no-batch
    exits 0 "$gpuconform" repro results -o o
    has out 'showed the bug'
    make -s -C o
    exits 1 o/repro
    has out '^Oclgrind'
    exits 0 o/repro "$pocl"
}

@test "a sweep is not run again" {
    with_ceil 'as_uint(a) == 0x3fc12345 ? 7 : ceil(a)'
    reproduces_alone "$pocl" math.ceil.f32.v1 --depth exhaustive --range 0x3fc00000:0x3fcfffff
    has said 'from 384 to 1\.'
    has o/repro.c 'first_data\[\] = \{ 0x1\.82468ap\+0f \};'
    tells_apart 'a wrong result'
}

@test "a shape shrinks to the least that goes wrong" {
    with_faults FAULT_FROM='earlier + sum' FAULT_TO='extent > 40u ? earlier : earlier + sum'
    reproduces_alone "$pocl" cumsum.inclusive.f32.primes
    has said 'from 61 to 41\.'
    tells_apart 'a wrong result'
    has faulty 'of 41 elements are wrong'
}

@test "images and native kernels are reproduced" {
    with_faults FAULT=drop-launch
    local name
    for name in texture.pitch.f32.download user.saxpy.f32; do
        shrink_time=0 reproduces_alone "$pocl" "$name" --cases "$source_dir/examples/cases/saxpy.yaml"
        is_tidy
        tells_apart 'a wrong result'
    done
}

@test "a bug that comes and goes gets many rounds" {
    with_ceil a
    on_pocl 1 -t '^math\.ceil\.f32\.v1$' --no-batch
    # Every other start of the program is without the bug.
    cat >cc <<'END'
#!/bin/sh
cc "$@" && mv repro real
echo '#!/bin/sh
if [ -e turn ]; then rm turn; unset OPENCL_LAYERS; else touch turn; fi
exec ./real "$@"' >repro && chmod +x repro
END
    chmod +x cc
    CC=$PWD/cc exits 0 "$gpuconform" repro results -o o --shrink-time 0
    has out 'though not every time'
    has o/repro.c '^#define ROUNDS 50'
}

@test "a stray write is reproduced" {
    with_faults FAULT_FROM='if (gid < count)' FAULT_TO='if (gid <= count)'
    reproduces_alone "$pocl" math.abs.f32.v1
    tells_apart 'a wrong result'
    has faulty 'byte 4 of a buffer of 4 bytes has changed'
}

@test "crashes and hangs are reproduced" {
    local row
    for row in launch build open; do
        with_faults FAULT="crash-$row"
        reproduces_alone "$pocl" math.abs.f32.v1
        tells_apart 'a crash'
    done
    with_faults FAULT=hang-build MARK="$PWD"
    reproduces_alone "$pocl" math.abs.f32.v1 --timeout 3
    exits 1 o/repro
    has out '^FAIL: a hang'
    unset MARK
    assert_equal "$(marked_processes)" ""
}

@test "a kernel that does not build is reproduced with its log" {
    with_ceil 'no_such_function(a)'
    reproduces_alone "$pocl" math.ceil.f32.v1
    tells_apart 'a failed call'
    has faulty no_such_function
    has o/repro.md '^    .*no_such_function'
    FAULT=fail-open exits 2 o/repro
    has out '^CANNOT RUN'
}

# native_case EXPECTED OPTIONS SOURCE: a kernel that writes one f32.
native_case() {
    cat >case.yaml <<END
name: own
dtypes: f32
outputs: {y: {expect: ["$1"], exact: bits}}
native:
  opencl: {entry: k, arguments: [y], options: [$2], source: "$3"}
END
}

@test "headers are copied from every folder and found from any path" {
    needs_pocl
    mkdir -p first/sub second
    echo '#include "near.h"' >first/sub/g.h
    echo '#include <far.h>' >first/sub/near.h
    echo '#define VALUE 2' >second/far.h
    native_case 1 "-I$PWD/first, -I, $PWD/second" \
        '#include \"sub/g.h\"\n__kernel void k(__global float *y) { y[0] = VALUE; }'
    shrink_time=0 reproduces_alone "$pocl" user.own.f32 --cases case.yaml
    rm -r first second o/repro
    # shellcheck disable=SC2016 # it must stay text
    local odd='a b'\''$(touch MARK)'\'
    mv o "$odd"
    make -s -C "$odd"
    [[ ! -e $odd/MARK ]]
    exits 1 "$odd/repro"
    has out 'got +0x1p\+1 '
}

@test "a NaN with the wrong bits is reproduced" {
    with_faults FAULT_FROM=0x7fc00001 FAULT_TO=0x7fc00002
    native_case bits:0x7fc00001 '' '__kernel void k(__global uint *y) { y[0] = 0x7fc00001; }'
    shrink_time=0 reproduces_alone "$pocl" user.own.f32 --cases case.yaml
    tells_apart 'a wrong result'
    has faulty 'allowed +nan \(bits 0x7fc00001\)'
}

@test "a bug that needs its batch keeps the part that it needs" {
    with_faults FAULT_FROM='= FLT_MAX' FAULT_TO='= FLT_MAX / 2' FAULT_BESIDE=limits_value_f32_lowest
    reproduces "$pocl" limits.max.f32.named
    assert_equal "$(records case .only_in_batch)" true
    has said 'did not show when the case was built alone'
    tells_apart 'a wrong result'
}

# Alone, the case has a wrong value. After another case in its batch, a result is also not stored.
@test "an unwritten result does not slip to a wrong value" {
    with_faults FAULT_FROM='    results[gid] = result;' FAULT_TO='
    if (gid == 9) result = -7;
#ifdef SEEN_EARLIER
    if (gid != 5)
#endif
#define SEEN_EARLIER
    results[gid] = result;'
    "$gpuconform" run --driver "$pocl" -t '^math\.ceil\.f32\.v1$' >run.log || true
    assert_equal "$(records case '.worst[0].got')" '(unwritten)'
    exits 0 "$gpuconform" repro results -o o
    has out 'got \(unwritten\)'
    make -s -C o
    tells_apart 'a wrong result'
    has faulty 'never written if it still has the bits 0x5ad4cb53'
    has faulty 'got .*\(bits 0x5ad4cb53\)'
}

@test "shrinking does not slip to another wrong value" {
    with_ceil 'a == 2.5f ? (count > 100u ? 7 : 9) : ceil(a)'
    reproduces_alone "$pocl" math.ceil.f32.v1
    has said 'to 128\.'
    exits 1 o/repro
    has out 'got +0x1\.cp\+2 '
}

@test "shrinking does not slip to another crash" {
    with_ceil 'count > 100u ? *(volatile __global float *)8 : (__builtin_trap(), a)'
    # AddressSanitizer would turn the signal into an exit.
    export ASAN_OPTIONS=$ASAN_OPTIONS:handle_segv=0
    reproduces_alone "$pocl" math.ceil.f32.v1
    has results/results.jsonl 'signal 11'
    exits 1 o/repro
    has out '^FAIL: a crash, with signal 11'
}

@test "another bug than the run's is not passed off for it" {
    with_ceil 'a == 2.5f ? 7 : ceil(a)'
    on_pocl 1 -t '^math\.ceil\.f32\.v1$' --no-batch
    with_ceil 'a == 100 ? 7 : ceil(a)'
    exits 1 "$gpuconform" repro results -o o
    has err 'another one did.*ceil\(0x1\.9p\+6\)'
    [[ ! -e o ]]
}

@test "a batch that fails to build only as a whole is reproduced" {
    local row
    for row in 'fail-build:a failed call' 'crash-build:a crash'; do
        with_faults FAULT="${row%:*}" FAULT_IN='acos(x)' FAULT_BESIDE='tanh(x)'
        rm -rf results o
        on_pocl 1 "${three[@]}"
        PATH=$build:$PATH exits 0 bash -c "$(records fault .repro) --shrink-time 0"
        has out 'showed the bug'
        has repro/repro.md 'Run error +build math\.f32\.v1 on '
        mv repro o
        make -s -C o
        tells_apart "${row#*:}"
    done
}

@test "a compiler's missing refusal log or header is reproduced" {
    with_faults FAULT_FROM='#error stopped_on_purpose' FAULT_TO=
    reproduces "$pocl" jit.error.u32.directive
    tells_apart 'a wrong result'
    with_faults FAULT_FROM=stopped_on_purpose FAULT_TO=something_else
    reproduces "$pocl" jit.error.u32.directive
    tells_apart 'a wrong result'
    without_faults
    with_faults FAULT=drop-launch
    reproduces "$pocl" jit.include.u32.file
    has o/repro-include/offset.h 'OFFSET 23'
    exits 1 o/repro
    with_faults FAULT_AT=2
    "$gpuconform" run --driver "$pocl" -t '^jit\.binary\.u32\.reload$' || true
    exits 1 "$gpuconform" repro results -o o
    has err 'the program that was written does not'
    has o/repro.c '^    reload\(&kernel\);'
    make -s -C o
    exits 0 o/repro
}

@test "a disagreement between devices is reproduced" {
    needs_lavapipe
    with_faults FAULT_FROM=40503u FAULT_TO=40507u
    exits 1 "$gpuconform" run --driver "$pocl" --driver "$lavapipe" --cases "$source_dir/examples/cases/agreement.yaml" -t '^user\.'
    exits 0 "$gpuconform" repro results -d pocl -o o
    make -s -C o
    tells_apart 'a wrong result'
}

@test "a driver's text stays text" {
    with_ceil 'a' FAULT=hostile
    reproduces_alone "$pocl" math.ceil.f32.v1
    has o/repro.md '^    Version +<b>'
    lacks o/repro.md '^[^ ].*<b>'
    lacks o/repro.c $'[\x01\x1b]'
    iconv -f utf-8 -t utf-8 o/repro.c o/repro.md >/dev/null
}

@test "what cannot be reproduced is explained and nothing is lost" {
    with_ceil 'a'
    on_pocl 1 -t '^math\.(abs|ceil)\.f32\.v1$' --no-batch
    local row
    for row in '77 nothing to reproduce.*status pass:results -t abs' '77 no result.*matches:results -d vulkan' \
        '64 one run:' '64 nowhere:nowhere' '64 --include:results -t (' '64 whole number:results --shrink-time soon'; do
        # shellcheck disable=SC2086 # the words are arguments
        exits "${row%% *}" "$gpuconform" repro ${row#*:}
        row=${row%%:*}
        has err "${row#* }"
    done
    mkdir mine && echo all: >mine/Makefile
    exits 64 "$gpuconform" repro results -o mine
    assert_equal "$(<mine/Makefile)" all:
    exits 0 "$gpuconform" repro results --shrink-time 0
    has out 'ran out of time'
    echo '/* an edit */' >>repro/repro.c
    exits 0 "$gpuconform" repro results
    has repro/earlier/1/repro.c 'an edit'
    CC=false exits 0 "$gpuconform" repro results -o untried
    has err 'could not be tried'
    without_faults
    exits 1 "$gpuconform" repro results -o gone
    has err 'did not show again'
    [[ ! -e gone ]]
}
