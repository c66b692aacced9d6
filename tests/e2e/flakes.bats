#!/usr/bin/env bats
# Results that change from one attempt to the next.

load ../lib/common
load ../lib/null

ceil=math.ceil.f32.v1

@test "a failure that does not come back is a flake with both outcomes" {
    touch once
    with_ceil 'trunc(a)' FAULT_ONCE="$PWD/once"
    on_pocl 1 "${three[@]}"
    assert_equal "$(of $ceil '[.status, .attempt, .attempts[].status]')" '["fail",3,"pass","pass"]'
    has results/opencl-pocl-cpu/results.csv "^$ceil,Flake,"
    has out "^FLAKE $ceil"
    junit_is_valid
    [[ $(xpath 'string(//flakyFailure)') == *'one attempt gave fail, another pass'*'ceil('* ]]
    [[ $(xpath 'string(//failure/@message)') == flake:* ]]
    assert_equal "$(of $ceil '.worst[0] | .got != .exact')" true
    cp results/opencl-pocl-cpu/results.csv copied.csv

    # It was not a known failure, so failing every time is news.
    unset FAULT_ONCE
    on_pocl 1 "${three[@]}" --baseline results
    assert_equal "$(of $ceil '[.status, .attempt, .attempts]')" '["fail",2,null]'
    on_pocl 1 "${three[@]}" --baseline copied.csv
}

@test "a driver that goes wrong only after some launches is red unless listed" {
    local fault each=(--no-batch -j1 -t '^math\.(abs|ceil)\.f32\.v1$')
    on_driver 0 "${each[@]}" -o before
    echo ceil >flakes.txt
    for fault in drop-launch crash-launch; do
        export FAULT=$fault FAULT_AFTER=1
        on_driver 1 "${each[@]}"
        has out "^FLAKE $ceil"
        exits 1 "$gpuconform" diff before results
        has out 'New flakes: 1'
        exits 0 "$gpuconform" baseline results -o known
        has err "not accepted: $ceil .* is a flake"
        on_driver 0 "${each[@]}" --flakes flakes.txt
    done
}

@test "devices must agree in every repeated run" {
    printf '%s\n' 'name: root' 'dtype: f32' 'inputs: {x: [1, 2, 3, 4]}' \
        'outputs: {y: {agree: true, ulp: 4}}' 'kernel: y[GID] = sqrt(x[GID]);' >agree.yaml
    local both=(--driver "$driver" --cases agree.yaml -t ^user)
    export FAULT=scribble-read FAULT_AFTER=4
    on_lavapipe 0 "${both[@]}"
    on_lavapipe 1 "${both[@]}" --repeat 8
    has out '^FLAKE user.root.f32  on null-one'
    has out 'values differ from'
    lacks results/results.jsonl '"(outputs|repeats)"'
}

@test "a crash that does not come back is a flake" {
    touch once
    export FAULT=crash-build FAULT_IN='ceil(' FAULT_ONCE="$PWD/once"
    on_driver 1 "${three[@]}" --no-batch
    assert_equal "$(of $ceil '[.status, .attempt, .attempts[].status]')" '["crash",2,"pass"]'
    assert_equal "$(xpath 'count(//flakyError)')" 1
    junit_is_valid
}

@test "a listed flake may go wrong" {
    with_null_ceil 'trunc(a)'
    echo 'ceil\.f32' >flakes.txt
    on_driver 0 "${three[@]}" --no-batch --flakes flakes.txt
    has results/null-one/results.csv "^$ceil,KnownFlake,"
    [[ $(xpath 'string(//skipped/@message)') == 'known flake'* ]]
}

@test "repeat finds a fault that one attempt misses" {
    export FAULT=drop-launch FAULT_IN='ceil(' FAULT_AT=7
    on_driver 0 "${three[@]}" --no-batch
    on_driver 1 "${three[@]}" --no-batch --repeat 10
    assert_equal "$(of $ceil '[.status, .attempt, .attempts[].status]')" '["fail",7,"pass"]'
    assert_equal "$(of math.abs.f32.v1 '[.status, .attempt]')" '["pass",10]'
    junit_is_valid
}

# bats test_tags=long
@test "a flake in one range of a sweep does not hide a failure in another" {
    local sweep=(-t "^$ceil$" --depth exhaustive --range 0x3f800000:0x3fffffff)
    touch once
    with_ceil 'trunc(a)' FAULT_ONCE="$PWD/once"
    on_pocl 1 "${sweep[@]}" --shard 1/2 -o flaky
    unset FAULT_ONCE
    on_pocl 1 "${sweep[@]}" --shard 2/2 -o wrong
    exits 1 "$gpuconform" report flaky wrong -o results
    assert_equal "$(of $ceil '[.status, .attempts]')" '["fail",null]'
}

# bats test_tags=long
@test "a known failure in one range of a sweep does not hide a flake in another" {
    local sweep=(-t "^$ceil$" --depth exhaustive --range 0x3f800000:0x3fffffff --no-batch
        --baseline known.csv)
    echo "$ceil,Fail" >known.csv
    touch once
    with_ceil 'trunc(a)'
    on_pocl 0 "${sweep[@]}" --shard 1/2 -o wrong
    with_ceil 'ceil(a)' FAULT=crash-build FAULT_IN='ceil(x)' FAULT_ONCE="$PWD/once"
    on_pocl 1 "${sweep[@]}" --shard 2/2 -o flaky
    exits 1 "$gpuconform" report wrong flaky -o results
    assert_equal "$(records fault .name)" ""
    has results/opencl-pocl-cpu/results.csv "^$ceil,Flake,"
}

@test "--max-fails stops a run that can be resumed" {
    export FAULT=drop-launch
    on_driver 1 "${three[@]}" --no-batch -j1 --max-fails 1
    assert_equal "$(records case .status)" fail
    has out 'incomplete: 1 of 3 cases have a result; it stopped at --max-fails 1'
    assert_equal "$(grep -c ,Missing results/null-one/failures.csv)" 2
    on_driver 1 "${three[@]}" --no-batch --resume
    assert_equal "$(records case .status) $(records end .record)" "fail fail fail end"
}

@test "a batch that fails to build once is a flake" {
    on_driver 0 "${three[@]}" -o before
    touch once
    export FAULT=crash-build FAULT_IN='ceil(' FAULT_ONCE="$PWD/once"
    on_driver 1 "${three[@]}"
    assert_equal "$(records fault '[.status, .attempts[].status]') $(problems)" '["crash","pass"] '
    assert_equal "$(xpath 'count(//flakyError)') $(xpath 'count(//error)')" "1 1"
    junit_is_valid
    exits 1 "$gpuconform" diff before results
    touch once
    echo '^build math\.f32\.v1' >flakes.txt
    on_driver 0 "${three[@]}" --flakes flakes.txt
    assert_equal "$(<err)" ""
    exits 0 "$gpuconform" diff before results
}
