#!/usr/bin/env bash
# Drivers that crash, hang or fail, and runs that are stopped.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

ceil='(ceil(a))'

# The other two cases of the batch still get their verdicts.
costs_only_ceil() {
    on_pocl 1 "${three[@]}" "${@:2}"
    equal "$(problems)" "math.ceil.f32.v1=$1"
    equal "$(of math.abs.f32.v1 .status) $(of math.floor.f32.v1 .status)" "pass pass"
    equal "$(records fault .name)" ""
    equal "$(tail -n 1 results/results.jsonl | jq -r .record)" end
    junit_is_valid
}

test_a_kernel_that_crashes_costs_one_case() {
    with_faults FAULT_FROM="$ceil" FAULT_TO='(results[(size_t)count << 31] = a)'
    # AddressSanitizer would turn the signal into an exit.
    ASAN_OPTIONS=${ASAN_OPTIONS-}:handle_segv=0 costs_only_ceil crash
    has out 'killed by signal 11'
}

test_a_kernel_that_hangs_costs_one_case() {
    with_faults FAULT_FROM="$ceil" \
        FAULT_TO='({ while (((volatile __global float *)results)[-1] != 1) {} a; })'
    # One spinning thread leaves the other cores to the other tests.
    POCL_MAX_PTHREAD_COUNT=1 costs_only_ceil timeout --timeout 20 --no-batch
    has out 'no progress for 20 s'
}

test_a_failed_build_is_split_down_to_one_case_and_keeps_its_log() {
    with_faults FAULT_FROM="$ceil" FAULT_TO='(no_such_function(a))'
    costs_only_ceil error
    [[ $(xpath 'string(//error)') == *no_such_function* ]]
}

test_a_compiler_that_crashes_costs_one_case_and_its_bytes_stay_text() {
    with_faults FAULT=crash-build FAULT_IN="$ceil"
    costs_only_ceil crash
    [[ $(xpath 'string(//error)') == *'last words <b>&"]]>\x01\x1b[31m\xff\xfe\xef\xbf\xbf=1+1'* ]]
    lacks out $'\e'
}

test_a_failed_launch_costs_one_case() {
    with_faults FAULT=fail-launch FAULT_IN="$ceil"
    costs_only_ceil error
    has out 'clEnqueueNDRangeKernel failed: CL_OUT_OF_RESOURCES'
}

test_a_lost_opencl_device_costs_one_case() {
    with_faults FAULT=lose-device FAULT_IN="$ceil"
    costs_only_ceil error
    has out 'device lost'
}

test_a_lost_vulkan_device_costs_one_case() {
    with_shim FAULT=lose-device
    on_lavapipe 1 -t '^math\.(abs|fmod|sqrt)\.f32\.v1$' --no-batch -j1
    equal "$(problems)" math.fmod.f32.v1=error
    equal "$(of math.sqrt.f32.v1 .status)" pass
    has out 'device lost: .*VK_ERROR_DEVICE_LOST'
}

test_a_failure_that_needs_its_batch_is_reported_as_that() {
    with_faults FAULT_FROM="$ceil" FAULT_TO='(trunc(a))' FAULT_BESIDE='(floor(a))'
    costs_only_ceil fail
    equal "$(of math.ceil.f32.v1 .only_in_batch)" true
}

test_a_batch_that_fails_to_build_only_as_a_whole_is_a_fault() {
    with_faults FAULT=fail-build FAULT_IN='(acos(a))' FAULT_BESIDE='(tanh(a))'
    on_pocl 1 "${three[@]}"
    equal "$(problems)" ""
    equal "$(records fault .name)" "build math.f32.v1 on opencl-pocl-cpu"
    junit_is_valid
}

test_a_compiler_that_keeps_its_options_does_not_give_them_to_other_cases() {
    with_faults FAULT=sticky-options
    on_pocl 0 -t '^jit\.flag\.u32\.flush$' -t '^math\.mul\.f32\.v1$' --no-batch -j1
    equal "$(records case '[.status, .attempt]')" '["pass",1] ["pass",1]'
}

test_a_driver_that_goes_wrong_when_probed_is_an_error_and_others_go_on() {
    needs_lavapipe
    local fault
    for fault in crash:crash hang:timeout fail:error; do
        with_faults FAULT="${fault%:*}-probe" MARK="$PWD"
        on_pocl 1 --driver "$lavapipe" -t '^args\.scalar\.u32\.natural' --no-batch --timeout 10
        equal "$(records fault .status) $(records case .status)" "${fault#*:} pass"
        equal "$(xpath 'string(//testcase[error]/@name)')" "probe opencl $pocl"
        junit_is_valid
    done
    unset MARK
    equal "$(marked_processes)" ""
}

test_a_device_that_cannot_be_opened_leaves_no_case_without_a_result() {
    with_faults FAULT=crash-open
    on_pocl 1 "${three[@]}"
    equal "$(records case .status)" "error error error"
    has out 'the device could not be opened'
    junit_is_valid
}

test_a_crash_at_the_end_is_not_lost() {
    with_faults FAULT=crash-close
    on_pocl 1 "${three[@]}"
    equal "$(records case .status) $(records fault .name)" "pass pass pass close opencl-pocl-cpu"
}

test_a_hostile_device_name_stays_text() {
    with_faults FAULT=hostile
    on_pocl 0 "${three[@]}"
    junit_is_valid
    equal "$(xpath 'string(//property[@name="device"]/@value)')" '<b>&"]]>\x01\x1b[31m\xff\xfe\xef\xbf\xbf=1+1'
    lacks out $'\e'
}

# Starts a run that finishes one case and then hangs in two processes.
start_hanging_run() {
    with_faults FAULT=hang-launch FAULT_IN="$ceil"
    MARK=$PWD env --default-signal=INT "$gpuconform" run --driver "$pocl" "${three[@]}" --no-batch -j1 >out &
    supervisor=$!
    until grep -qs '"case":"math.abs' results/results.jsonl &&
        [[ $(pgrep -c -P "$(pgrep -P $supervisor | head -n 1)" gpuconform 2>&1) == 1 ]]; do
        kill -0 $supervisor
        sleep 0.1
    done
}

stops_cleanly_on() {
    local status=0
    start_hanging_run
    kill "-$1" $supervisor
    wait $supervisor || status=$?
    equal "$status" "$2"
    equal "$(marked_processes)" ""
    equal "$(records case .status) $(records end .record)" "pass "
    junit_is_valid
    equal "$(xpath 'string(//error/@message)')" "the run is incomplete: 1 of 3 cases have a result"
    has out 'The run is incomplete'
}

test_ctrl_c_leaves_valid_reports_and_no_process() {
    stops_cleanly_on INT 130
}

test_sigterm_leaves_valid_reports_and_no_process() {
    stops_cleanly_on TERM 143
}

test_two_runs_cannot_share_a_folder() {
    start_hanging_run
    exits 64 "$gpuconform" run --driver "$pocl" "${three[@]}" || true
    kill $supervisor
    has err 'another run is writing to results'
}

run_tests
