#!/usr/bin/env bats
# Suite jit notices a compiler that misbehaves. drivers.bats and every_kernel.bats run all of it.

load ../lib/common
load ../lib/compilers

# on_pocl_rewriting FROM TO CASE
on_pocl_rewriting() {
    with_faults FAULT_FROM="$1" FAULT_TO="$2"
    on_pocl 1 -t "^jit\\.$3$"
}

@test "Vulkan runs what reaches its driver and skips the rest" {
    on_lavapipe 0 -t '^jit\.' -x nesting
    assert_equal "$(records case 'select(.status == "pass") | .case[4:]')" "binary.u32.reload flag.u32.unoptimized \
launch.u32.cuboid launch.u32.stride launch.u32.tail module.u32.several subgroup.u32.size"
    [[ $(of jit.error.u32.syntax .reason) == *"never reach the driver" ]]
}

# bats test_tags=long
@test "lavapipe's bug in deep nesting is found only at that depth" {
    on_lavapipe 1 -t '^jit\.nesting\.'
    assert_equal "$(problems)" "jit.nesting.u32.else_if120=fail jit.nesting.u32.if120=fail"
    assert_equal "$(records case .checked)" "1031 1031 1031 1031 1031 1031"
    on_pocl 0 -t '^jit\.nesting\.u32\..*120'
}

@test "one branch that is never taken is found" {
    on_pocl_rewriting 'level >= 16u' 'level > 16u' 'nesting\.u32\.if16'
    assert_equal "$(records case .forbidden)" $((1031 / 16))
}

@test "a launch past the count is a stray write" {
    on_pocl_rewriting 'gid < count' 'gid <= count' 'launch\.u32\.tail'
    assert_equal "$(records case .stray_bytes)" 4
}

@test "a loop that does not stride fails" {
    on_pocl_rewriting 'i += 3u * 64u' 'i += count' 'launch\.u32\.stride'
    assert_equal "$(records case .unwritten)" $((1031 - 3 * 64))
}

@test "a wrong program that builds fails" {
    on_pocl_rewriting '#error stopped_on_purpose' '' 'error\.u32\.directive'
    assert_equal "$(records case '.status, .worst[0].got')" "accepted fail"
}

@test "a log that lacks the cause fails" {
    on_pocl_rewriting stopped_on_purpose something_else 'error\.u32\.directive'
    assert_equal "$(records case '.status, .worst[0].what')" "fail the log of the refusal"
}

@test "a device that goes wrong after a refusal fails" {
    on_pocl_rewriting 'OFFSET 11' 'OFFSET 12' 'error\.u32\.syntax'
    [[ $(records case '.worst[0].what') == *"after the refusal" ]]
}

@test "kernels of a module are told apart" {
    on_pocl_rewriting 'OFFSET + 1' OFFSET 'module\.u32\.several'
    assert_equal "$(records case '"\(.forbidden) of \(.checked)"')" "1031 of 2062"
}

@test "a warning that OpenCL does not promise is recorded" {
    on_pocl 0 -t '^jit\.warning\.'
    assert_equal "$(of jit.warning.u32.default .status) $(of jit.warning.u32.directive .status)" "pass pass"
    [[ $(of jit.warning.u32.as_error '"\(.status) \(.reason)"') == "skip not promised: "*"was accepted"* ]]
}

# bats test_tags=long
@test "a compiler that drops options is caught" {
    rewriting hiprtc -Werror '' 1 --target gfx906 -t '^jit\.warning\.u32\.as_error$'
    assert_equal "$(problems)" jit.warning.u32.as_error=fail
    rewriting hiprtc --no-such-flag '' 1 --target gfx906 -t '^jit\.flag\.u32\.unknown$'
    assert_equal "$(problems)" jit.flag.u32.unknown=fail
    rewriting hiprtc -DOFFSET=77 '' 1 --target gfx906 -t '^jit\.define\.u32\.value$'
    assert_equal "$(problems)" jit.define.u32.value=error
}

@test "a refusal of the options themselves is not taken for the warning" {
    rewriting hiprtc -Werror --Werror-unknown 1 --target gfx906 -t '^jit\.warning\.u32\.as_error$'
    assert_equal "$(problems)" jit.warning.u32.as_error=error
}

@test "a missing target macro is an error" {
    rewriting hiprtc '#if !(defined' $'#undef __gfx906__\n#if !(defined' 1 --target gfx906 -t '^jit\.define\.u32\.target$'
    has results/results.jsonl 'this does not hold: defined __gfx906__'
}
