#!/usr/bin/env bash
# Suite jit notices a compiler that misbehaves. drivers.sh and every_kernel.sh run all of it.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"
# shellcheck source=tests/e2e/compilers.sh
. "$SOURCE_DIR/tests/e2e/compilers.sh"

# on_pocl_rewriting FROM TO CASE
on_pocl_rewriting() {
    with_faults FAULT_FROM="$1" FAULT_TO="$2"
    on_pocl 1 -t "^jit\\.$3$"
}

test_vulkan_runs_what_reaches_its_driver_and_skips_the_rest() {
    on_lavapipe 0 -t '^jit\.' -x nesting
    equal "$(records case 'select(.status == "pass") | .case[4:]')" "binary.u32.reload flag.u32.unoptimized \
launch.u32.cuboid launch.u32.stride launch.u32.tail module.u32.several subgroup.u32.size"
    [[ $(of jit.error.u32.syntax .reason) == *"never reach the driver" ]]
}

test_lavapipes_bug_in_deep_nesting_is_found_only_at_that_depth() {
    on_lavapipe 1 -t '^jit\.nesting\.'
    equal "$(problems)" "jit.nesting.u32.else_if120=fail jit.nesting.u32.if120=fail"
    equal "$(records case .checked)" "1031 1031 1031 1031 1031 1031"
    on_pocl 0 -t '^jit\.nesting\.u32\..*120'
}

test_one_branch_that_is_never_taken_is_found() {
    on_pocl_rewriting 'level >= 16u' 'level > 16u' 'nesting\.u32\.if16'
    equal "$(records case .forbidden)" $((1031 / 16))
}

test_a_launch_past_the_count_is_a_stray_write() {
    on_pocl_rewriting 'GID < count' 'GID <= count' 'launch\.u32\.tail'
    equal "$(records case .stray_bytes)" 4
}

test_a_loop_that_does_not_stride_fails() {
    on_pocl_rewriting 'i += GROUPS * GROUP_SIZE' 'i += count' 'launch\.u32\.stride'
    equal "$(records case .unwritten)" $((1031 - 3 * 64))
}

test_a_wrong_program_that_builds_fails() {
    on_pocl_rewriting '#error stopped_on_purpose' '' 'error\.u32\.directive'
    equal "$(records case '.status, .worst[0].got')" "accepted fail"
}

test_a_log_that_lacks_the_cause_fails() {
    on_pocl_rewriting stopped_on_purpose something_else 'error\.u32\.directive'
    equal "$(records case '.status, .worst[0].what')" "fail the log of the refusal"
}

test_a_device_that_goes_wrong_after_a_refusal_fails() {
    on_pocl_rewriting 'OFFSET 11' 'OFFSET 12' 'error\.u32\.syntax'
    [[ $(records case '.worst[0].what') == *"after the refusal" ]]
}

test_kernels_of_a_module_are_told_apart() {
    on_pocl_rewriting 'OFFSET + 1' OFFSET 'module\.u32\.several'
    equal "$(records case '"\(.forbidden) of \(.checked)"')" "1031 of 2062"
}

test_a_warning_that_opencl_does_not_promise_is_recorded() {
    on_pocl 0 -t '^jit\.warning\.'
    equal "$(of jit.warning.u32.default .status) $(of jit.warning.u32.directive .status)" "pass pass"
    [[ $(of jit.warning.u32.as_error '"\(.status) \(.reason)"') == "skip not promised: "*"was accepted"* ]]
}

test_a_compiler_that_drops_options_is_caught() {
    rewriting hiprtc -Werror '' 1 --target gfx906 -t '^jit\.warning\.u32\.as_error$'
    equal "$(problems)" jit.warning.u32.as_error=fail
    rewriting hiprtc --no-such-flag '' 1 --target gfx906 -t '^jit\.flag\.u32\.unknown$'
    equal "$(problems)" jit.flag.u32.unknown=fail
    rewriting hiprtc -DOFFSET=77 '' 1 --target gfx906 -t '^jit\.define\.u32\.value$'
    equal "$(problems)" jit.define.u32.value=error
}

test_a_refusal_of_the_options_themselves_is_not_taken_for_the_warning() {
    rewriting hiprtc -Werror --Werror-unknown 1 --target gfx906 -t '^jit\.warning\.u32\.as_error$'
    equal "$(problems)" jit.warning.u32.as_error=error
}

test_a_missing_target_macro_is_an_error() {
    rewriting hiprtc '#if !(defined' $'#undef __gfx906__\n#if !(defined' 1 --target gfx906 -t '^jit\.define\.u32\.target$'
    has results/results.jsonl 'this does not hold: defined __gfx906__'
}

run_tests
