#!/usr/bin/env bats
# Drivers that crash, hang or fail, and runs that are stopped.

load ../lib/common
load ../lib/null

ceil='ceil(x)'

# The other two cases of the batch still get their verdicts.
costs_only_ceil() {
    on_driver 1 "${three[@]}" "${@:2}"
    assert_equal "$(problems)" "math.ceil.f32.v1=$1"
    assert_equal "$(of math.abs.f32.v1 .status) $(of math.floor.f32.v1 .status)" "pass pass"
    assert_equal "$(records fault .name)" ""
    assert_equal "$(tail -n 1 results/results.jsonl | jq -r .record)" end
    junit_is_valid
}

@test "a kernel that crashes costs one case" {
    use_pocl
    with_faults FAULT_FROM="$ceil" FAULT_TO='(results[(size_t)count << 31] = x)'
    # AddressSanitizer would turn the signal into an exit.
    ASAN_OPTIONS=${ASAN_OPTIONS-}:handle_segv=0 costs_only_ceil crash
    has out 'killed by signal 11'
}

# bats test_tags=long
@test "a kernel that hangs costs one case" {
    use_pocl
    with_faults FAULT_FROM="$ceil" \
        FAULT_TO='({ while (((volatile __global float *)results)[-1] != 1) {} x; })'
    # One spinning thread leaves the other cores to the other tests.
    POCL_MAX_PTHREAD_COUNT=1 costs_only_ceil timeout --timeout 20 --no-batch
    has out 'no progress for 20 s'
}

@test "a failed build is split down to one case and keeps its log" {
    with_null_ceil 'no_such_function(a)'
    costs_only_ceil error
    [[ $(xpath 'string(//error)') == *no_such_function* ]]
}

@test "a compiler that crashes costs one case and its bytes stay text" {
    export FAULT=crash-build FAULT_IN='ceil('
    costs_only_ceil crash
    [[ $(xpath 'string(//error)') == *'last words <b>&"]]>\x01\x1b[31m\xff\xfe\xef\xbf\xbf=1+1'* ]]
    lacks out $'\e'
}

@test "a failed launch costs one case" {
    use_pocl
    with_faults FAULT=fail-launch FAULT_IN="$ceil"
    costs_only_ceil error
    has out 'clEnqueueNDRangeKernel failed: CL_OUT_OF_RESOURCES'
}

@test "a lost OpenCL device costs one case" {
    use_pocl
    with_faults FAULT=lose-device FAULT_IN="$ceil"
    costs_only_ceil error
    has out 'device lost'
}

@test "a lost Vulkan device costs one case" {
    with_shim FAULT=lose-device
    on_lavapipe 1 -t '^math\.(abs|fmod|sqrt)\.f32\.v1$' --no-batch -j1
    assert_equal "$(problems)" math.fmod.f32.v1=error
    assert_equal "$(of math.sqrt.f32.v1 .status)" pass
    has out 'device lost: .*VK_ERROR_DEVICE_LOST'
}

@test "a failure that needs its batch is reported as that" {
    with_null_ceil 'trunc(a)' FAULT_BESIDE='floor('
    costs_only_ceil fail
    assert_equal "$(of math.ceil.f32.v1 .only_in_batch)" true
}

@test "a batch that fails to build only as a whole is a fault" {
    export FAULT=fail-build FAULT_IN='acos(' FAULT_BESIDE='tanh('
    on_driver 1 "${three[@]}"
    assert_equal "$(problems)" ""
    assert_equal "$(records fault .name)" "build math.f32.v1 on null-one"
    junit_is_valid
}

@test "a compiler that keeps its options does not give them to other cases" {
    with_faults FAULT=sticky-options
    on_pocl 0 -t '^jit\.flag\.u32\.flush$' -t '^math\.mul\.f32\.v1$' --no-batch -j1
    assert_equal "$(records case '[.status, .attempt]')" '["pass",1] ["pass",1]'
}

@test "a driver that goes wrong when probed is an error and others go on" {
    needs_lavapipe
    local fault
    for fault in crash:crash hang:timeout fail:error; do
        with_faults FAULT="${fault%:*}-probe" MARK="$PWD"
        on_pocl 1 --driver "$lavapipe" -t '^args\.scalar\.u32\.natural$' --no-batch --timeout 10
        assert_equal "$(records fault .status) $(records case .status)" "${fault#*:} pass"
        assert_equal "$(xpath 'string(//testcase[error]/@name)')" "probe opencl $pocl"
        junit_is_valid
    done
    unset MARK
    assert_equal "$(marked_processes)" ""
}

@test "a device that cannot be opened leaves no case without a result" {
    export FAULT=crash-open
    on_driver 1 "${three[@]}"
    assert_equal "$(records case .status)" "error error error"
    has out 'the device could not be opened'
    junit_is_valid
}

@test "a crash at the end is not lost" {
    export FAULT=crash-close
    on_driver 1 "${three[@]}"
    assert_equal "$(records case .status) $(records fault .name)" "pass pass pass close null-one"
}

@test "a hostile device name stays text" {
    export FAULT=hostile
    on_driver 0 "${three[@]}"
    junit_is_valid
    assert_equal "$(xpath 'string(//property[@name="device"]/@value)')" '<b>&"]]>\x01\x1b[31m\xff\xfe\xef\xbf\xbf=1+1'
    lacks out $'\e'
}

# Starts a run that finishes one case and then hangs in two processes.
start_hanging_run() {
    export FAULT=hang-launch FAULT_IN='ceil('
    MARK=$PWD env --default-signal=INT "$gpuconform" run --driver "$driver" "${three[@]}" --no-batch -j1 >out 3>&- &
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
    assert_equal "$status" "$2"
    assert_equal "$(marked_processes)" ""
    assert_equal "$(records case .status) $(records end .record)" "pass "
    junit_is_valid
    assert_equal "$(xpath 'string(//error/@message)')" "the run is incomplete: 1 of 3 cases have a result"
    has out 'The run is incomplete'
}

@test "Ctrl-C leaves valid reports and no process" {
    stops_cleanly_on INT 130
}

@test "SIGTERM leaves valid reports and no process" {
    stops_cleanly_on TERM 143
}

@test "two runs cannot share a folder" {
    start_hanging_run
    exits 64 "$gpuconform" run --driver "$driver" "${three[@]}"
    has err 'another run is writing to results'
}
