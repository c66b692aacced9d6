#!/usr/bin/env bats
# Compile-only devices, with the real compilers.

load ../lib/common
load ../lib/compilers

tail_case=(-t '^jit\.launch\.u32\.tail$')

@test "a malformed target is a usage error" {
    local target
    for target in '' gfx gfx9 GFX906 gfx906x gfx12345 'gfx906 ' $'gfx906\n' sm90 sm_ sm_9 sm_90x sm_90:wave32 \
        compute_90 gfx906: gfx906:xnack gfx906:xnack+:xnack- gfx906:wave32 gfx1030:wave16 gfx1030:wave96; do
        exits 64 "$gpuconform" run --target "$target"
        has err "^gpuconform: --target: '"
        [[ ! -e results ]]
    done
    has err '32 or 64 lanes'
    exits 64 "$gpuconform" devices --target gfx906 --target radeon
}

@test "a target is compiled and never passes" {
    needs_pocl
    on_hiprtc 0 --target gfx906 --target gfx906 --driver "$pocl" "${tail_case[@]}"
    assert_equal "$(records device '"\(.id)=\(.backend),\(.compile_only)"')" \
        "hip-gfx906=hip,true opencl-pocl-cpu=opencl,null"
    assert_equal "$(records case '"\(.device)=\(.status),\(.checked)"')" \
        "hip-gfx906=compiled,0 opencl-pocl-cpu=pass,1031"
    has out '1 pass, 1 compiled'
    junit_is_valid
    [[ $(xpath 'string(//testcase[@classname="hip-gfx906.jit"])') == *"nothing ran"* ]]
    on_hiprtc 1 --target gfx906 "${tail_case[@]}" --require gfx906
}

@test "an unknown target is one message and the others go on" {
    on_hiprtc 1 --target gfx1101 --target gfx900 --target gfx90a:xnack-:sramecc+ "${tail_case[@]}"
    [[ $(records fault .reason) == "hiprtc 5.2."*" cannot build for gfx1101"* ]]
    assert_equal "$(records fault .status)" error
    assert_equal "$(records case '"\(.device)=\(.status)"')" \
        "hip-gfx900=compiled hip-gfx90a-srameccon-xnackoff=compiled"
    on_hiprtc 0 --target gfx1101 --target gfx900 -d gfx900 "${tail_case[@]}"
}

@test "NVRTC refuses an unknown target with its version" {
    on_nvrtc 1 --target sm_999 --target sm_90a "${tail_case[@]}"
    [[ $(records fault .reason) == "NVRTC 1"*" cannot build for sm_999"* ]]
    assert_equal "$(records case '"\(.device)=\(.status)"')" "cuda-sm-90a=compiled"
}

@test "a compiler that does not load is an error" {
    echo text >libhiprtc.so
    exits 1 "$gpuconform" run --driver libhiprtc.so --target gfx906
    [[ $(records fault .name) == "target gfx906 "* ]]
    assert_equal "$(records case .case)" ""
}

# bats test_tags=long
@test "two compilers run side by side and only the newer has bf16" {
    needs_hiprtc
    needs_new_hiprtc
    exits 0 "$gpuconform" run --driver "old=$old_hiprtc" --driver "new=$NEW_HIPRTC" --target gfx906 \
        -t '^math\.mul\.bf16\.v1(\.viaf32)?$' --no-batch
    assert_equal "$(records device '"\(.id)=\(.driver_version[:10])"')" "hip-gfx906-new=hiprtc 6.3 hip-gfx906-old=hiprtc 5.2"
    assert_equal "$(of math.mul.bf16.v1 '"\(.device)=\(.status),\(.emulated)"')" \
        "hip-gfx906-new=compiled,null hip-gfx906-old=skip,null"
    assert_equal "$(of math.mul.bf16.v1.viaf32 '"\(.status),\(.emulated)"')" "compiled,true compiled,true"
}

# bats test_tags=long
@test "the newer hiprtc builds for newer targets" {
    needs_new_hiprtc
    exits 0 "$gpuconform" run --driver "$NEW_HIPRTC" --target gfx942 --target gfx1101 --target gfx1201:wave64 \
        -t '^jit\.define\.u32\.target$' -t '^math\.add\.bf16\.v6\.sv$' --depth full --no-batch
    assert_equal "$(records device .id)" "hip-gfx1101 hip-gfx1201-wave64 hip-gfx942"
    assert_equal "$(statuses)" compiled
}

@test "subgroup scans from shuffles are emulated" {
    local name=cumsum.exclusive.i32.by_subgroups.tiny
    on_hiprtc 0 --target gfx906 -t "^$name$" -t '^jit\.subgroup\.u32\.size$' --no-batch
    assert_equal "$(records case '"\(.case)=\(.emulated)"')" "$name=true jit.subgroup.u32.size=null"
}

@test "an object for another target is an error" {
    rewriting hiprtc =gfx906 =gfx900 1 --target gfx906 "${tail_case[@]}"
    [[ $(records case .reason) == *"is for 'amdgcn-amd-amdhsa--gfx900'"* ]]
}

@test "a cubin for another target is an error" {
    rewriting nvrtc =sm_90 =sm_80 1 --target sm_90 "${tail_case[@]}"
    [[ $(records case .reason) == *"is for sm_80, not for sm_90"* ]]
}

# bats test_tags=long
@test "a wavefront size that is ignored is an error" {
    rewriting hiprtc -mwavefrontsize64 '' 1 --target gfx1030 --target gfx1030:wave64 "${tail_case[@]}" \
        -t '^jit\.subgroup\.u32\.wave64$' -d 'gfx1030$'
    assert_equal "$(records case .status)" "compiled error"
    [[ $(of jit.subgroup.u32.wave64 .reason) == *"32 lanes, not 64"* ]]
    rewriting hiprtc -mwavefrontsize64 '' 1 --target gfx1030:wave64 "${tail_case[@]}"
}

misplaces_arguments() {
    rewriting "$1" 'unsigned count' 'unsigned long long count' 1 --target "$2" "${tail_case[@]}"
    [[ $(records case .reason) == *"'count' as 8 bytes at offset 16, but it is packed as 4 bytes at offset 16"* ]]
    rewriting "$1" 'unsigned count' 'unsigned before, unsigned count' 1 --target "$2" "${tail_case[@]}"
    [[ $(records case .reason) == *"takes 4 arguments, but 3 are given"* ]]
    rewriting "$1" 'unsigned *results' 'char before, unsigned *results' 1 --target "$2" "${tail_case[@]}"
    [[ $(records case .reason) == *"'results' as 1 bytes at offset 8"* ]]
}

# bats test_tags=long
@test "arguments are checked in a code object" {
    misplaces_arguments hiprtc gfx906
}

# bats test_tags=long
@test "arguments are checked in a cubin" {
    misplaces_arguments nvrtc sm_90
}

@test "a wrong limit breaks its assertion" {
    rewriting hiprtc __INT16_MAX__ '__INT16_MAX__ - 1' 1 --target gfx906 -t '^limits\.max\.i(16|32)\.assert$' --no-batch
    assert_equal "$(records case '"\(.case)=\(.status)"')" "limits.max.i16.assert=error limits.max.i32.assert=compiled"
    has results/results.jsonl 'static.assert'
}

# bats test_tags=long
@test "a batch is one compilation" {
    COUNT_BUILDS=$PWD/builds rewriting hiprtc unused unused 0 --target gfx906 -j1 -t '^math\.\w+\.f32\.v1$'
    # Two batches, and the survey of the compiler.
    assert_equal "$(wc -l <builds)" 3
    (($(records case 'select(.status == "compiled") | .case' | wc -w) > 60))
}
