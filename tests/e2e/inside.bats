#!/usr/bin/env bats
# `show` and --dump, which let a person look inside a result.

load ../lib/common
load ../lib/null
load ../lib/compilers

ceil=math.ceil.f32.v1

@test "show prints a pass and a skip from a merged folder that has moved, with no device" {
    on_pocl 0 --no-batch -t '^(math\.sin\.f(16|32)\.v1|math\.abs\.f32\.v1)$'
    exits 0 "$gpuconform" report results results/../results -o merged
    mv merged moved
    rm -r results
    export GPUCONFORM_MODULES=$PWD/nowhere
    exits 0 "$gpuconform" show moved -d 'run2$' -t 'sin\.f32'
    has out '^math.sin.f32.v1 on opencl-pocl-cpu-run2: pass$'
    has out '^sin\(-?0x.*\) = .*, exact '
    has out '^  clause: .*OpenCL'
    has out '^__kernel '
    has out 'sin\(x\)'
    lacks out 'fabs'
    exits 0 "$gpuconform" show moved -d 'cpu$' -t 'abs'
    has out '^abs\(.*\) = .*, exact '
    exits 0 "$gpuconform" show moved -d 'cpu$' -t 'f16'
    has out '^  reason +f16: cl_khr_fp16 is not supported$'
    has out '^  skipped +not on this device$'
    has out 'sin\(x\)'
}

@test "show prints a failure and a crash, and refuses a pattern that matches nothing" {
    with_null_ceil 'a' FAULT=crash-launch FAULT_IN='floor('
    on_driver 1 --no-batch "${three[@]}"
    exits 0 "$gpuconform" show results -t floor
    has out "on $id: crash$"
    has out 'floor\(x\)'
    unset FAULT FAULT_IN
    on_driver 1 "${three[@]}"
    exits 0 "$gpuconform" show results -t ceil
    has out '^The worst values:$'
    has out 'ceil\(x\)'
    exits 64 "$gpuconform" show results -t ceil -t nothing
    exits 64 "$gpuconform" show results -d cuda
    has err "it has: $id$"
    exits 77 "$gpuconform" show results -t ceil -x ceil

    sed -i 's/"zlib":"..../"zlib":"/' results/results.jsonl
    exits 0 "$gpuconform" show results -t abs
    has out 'The journal does not hold it'
}

@test "show prints an edited background as text, and passes over one that is too large" {
    on_driver 0 "${three[@]}"
    python3 - "$id" >>results/results.jsonl <<'END'
import base64, json, sys, zlib
for case, log in ("abs", "red \x1b[31m"), ("ceil", "huge " * 10**6):
    line = json.dumps({"case": f"math.{case}.f32.v1", "build_log": log}) + "\n"
    packed = base64.b64encode(zlib.compress(line.encode())).decode()
    print(json.dumps({"record": "background", "device": sys.argv[1], "zlib": packed}))
END
    exits 0 "$gpuconform" show results
    has out '^red \\x1b\[31m$'
    has out 'ceil\(x\)'
    lacks out huge
}

@test "a dump has each selected case, and changes no verdict" {
    needs_lavapipe
    local options=(--no-batch --driver "$lavapipe" -t '^jit\.(launch\.u32\.tail|error\.u32\.syntax)$' -t '^limits\.(max|lowest)\.i32\.buffer$')
    on_pocl 0 "${options[@]}" -o plain
    on_pocl 0 "${options[@]}" --dump code
    assert_equal "$(verdicts results)" "$(verdicts plain)"
    local folder=code/opencl-pocl-cpu/limits.max.i32.buffer entry
    assert_equal "$(cd code/opencl-pocl-cpu && echo limits.*)" 'limits.lowest.i32.buffer limits.max.i32.buffer'
    entry=$(sed -n 's/^ *entry point: //p' $folder/index.txt)
    has $folder/source.cl "^void $entry\\("
    has $folder/statistics.txt "^$entry$"
    has $folder/statistics.txt 'CL_KERNEL_WORK_GROUP_SIZE: [1-9]'
    [[ -s $folder/program.bin ]]
    cat code/opencl-pocl-cpu/jit.error.u32.syntax/*error.log | has - 'expected expression'
    folder=code/vulkan-llvmpipe/jit.launch.u32.tail
    has $folder/source.comp '^#version'
    assert_equal "$(od -An -tx4 -N4 $folder/module.spv)" ' 07230203'
}

@test "a dump has the source of a build that crashes" {
    FAULT=crash-build FAULT_IN='ceil(' on_driver 1 "${three[@]}" --dump code
    assert_equal "$(problems)" "$ceil=crash"
    has code/"$id"/$ceil/source.* 'ceil\(x\)'
    lacks code/"$id"/$ceil/source.* 'floor\(x\)'
    has code/"$id"/earlier/$ceil-1/source.* 'floor\(x\)'
    has code/"$id"/earlier/$ceil-1/index.txt 'last argument is [0-9]'
    assert_equal "$(cd code/"$id" && echo math.*)" "math.abs.f32.v1 $ceil math.floor.f32.v1"
}

@test "a driver that crashes while it is dumped costs no verdict" {
    FAULT=crash-dump on_driver 1 "${three[@]}" --dump code
    assert_equal "$(records case .status)" 'pass pass pass'
    assert_equal "$(records fault '"\(.name)=\(.status)"')" "dump $id=crash"
}

@test "a dump overwrites nothing, and one that cannot be written stops the run" {
    on_driver 0 "${three[@]}" --dump code
    echo mine >code/"$id"/$ceil/index.txt
    on_driver 0 "${three[@]}" --dump code
    has out "The earlier dump is now in .*/code/earlier/1/$id"
    has code/earlier/1/"$id"/$ceil/index.txt '^mine$'

    mkdir -p own/"$id"
    echo mine >own/"$id"/README.txt
    on_driver 64 "${three[@]}" --dump own
    has err 'is in the way'
    on_driver 64 "${three[@]}" --dump results/
    on_driver 70 "${three[@]}" --dump own/"$id"/README.txt

    # A resumed run keeps its dump, and this one has no room for the earlier build of a case.
    with_null_ceil a
    on_driver 1 "${three[@]}" --dump code --max-fails 1 --no-batch -j1
    rm -rf code/"$id"/earlier
    touch code/"$id"/{earlier,math.floor.f32.v1}
    on_driver 70 "${three[@]}" --dump code --no-batch --resume
    has err 'cannot move aside .*math.floor.f32.v1'
    assert_equal "$(of math.floor.f32.v1 .status)" ''
}

@test "NVRTC's dump has PTX, a cubin, registers and spills" {
    on_nvrtc 0 --target sm_90 -d '^cuda-sm' --no-batch -t "^$ceil$" --dump code
    cd code/*/$ceil
    has program.ptx '^\.target sm_90'
    assert_equal "$(head -c 4 program.cubin)" $'\x7fELF'
    has statistics.txt '^  registers: [1-9]'
    has statistics.txt '^  spill stores in bytes: 0$'
}

@test "hiprtc's dump has a code object, registers and spills" {
    on_hiprtc 0 --target gfx906 -d '^hip-gfx' --no-batch -t "^$ceil$" --dump code
    cd code/*/$ceil
    assert_equal "$(head -c 4 program.hsaco)" $'\x7fELF'
    has statistics.txt '^  vector registers: [1-9]'
    has statistics.txt '^  spilled vector registers: 0$'
}
