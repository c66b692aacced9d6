#!/usr/bin/env bats
# Runs that are killed, cut short or out of space, and then finished.

load ../lib/common
load ../lib/null

some=(-t '^math\.(abs|ceil|floor|sqrt|tanh)\.f32\.v1$' -t '^args\.scalar\.u(8|32)\.')

unbroken() {
    on_driver 1 "${some[@]}" -o unbroken
}

is_alike() {
    assert_equal "$(verdicts results)" "$(verdicts unbroken)"
    assert_equal "$(records end .record)$(records fault .name)" end
}

finishes_alike() {
    on_driver 1 "${some[@]}" --resume
    is_alike
}

lines() {
    grep -sc '' results/results.jsonl || true
}

# Returns once the journal has grown by that many lines, or the run has ended.
wait_for_lines() {
    local goal=$(($(lines) + $2))
    while (($(lines) + 0 < goal)) && kill -0 "$1" 2>/dev/null; do
        sleep 0.01
    done
}

# bats test_tags=long
@test "a run killed at random points ends as an unbroken one" {
    use_pocl
    with_ceil 'trunc(a)'
    unbroken
    RANDOM=${KILL_SEED:-1}
    local round supervisor
    for ((round = 0; round < ${KILL_ROUNDS:-16}; round++)); do
        MARK=$PWD "$gpuconform" run --driver "$driver" "${some[@]}" --resume >/dev/null 3>&- &
        supervisor=$!
        wait_for_lines $supervisor $((RANDOM % 5))
        sleep "0.0$((RANDOM % 10))"
        kill -KILL $supervisor 2>/dev/null || true
        wait $supervisor || true
        # Workers die with their supervisor; one that does not hangs this test.
        timeout 60 bash -c "while grep -qsa 'MARK=$PWD' /proc/[0-9]*/environ; do sleep 0.02; done"
        if grep -qs '"record":"end"' results/results.jsonl; then
            is_alike
            rm -r results
        fi
    done
    finishes_alike
}

# bats test_tags=long
@test "a worker that is killed changes no result" {
    use_pocl
    with_ceil 'trunc(a)'
    unbroken
    RANDOM=${KILL_SEED:-1}
    local round supervisor worker kills=0
    for ((round = 0; round < 4; round++)); do
        rm -rf results
        "$gpuconform" run --driver "$driver" "${some[@]}" -j1 >/dev/null 3>&- &
        supervisor=$!
        wait_for_lines $supervisor $((round ? 3 + RANDOM % 6 : 0))
        until worker=$(pgrep -P $supervisor) || ! kill -0 $supervisor; do :; done
        # shellcheck disable=SC2086
        ! kill -KILL $worker || kills=$((kills + 1))
        wait $supervisor || true
        is_alike
    done
    ((kills > 0))
}

@test "a journal cut at any byte is finished" {
    with_null_ceil 'trunc(a)'
    unbroken
    local size cut
    size=$(stat -c %s unbroken/results.jsonl)
    for cut in 0 9 $(head -n 1 unbroken/results.jsonl | wc -c) $((size / 3)) $((size / 2)) \
        $(($(head -n -2 unbroken/results.jsonl | wc -c) - 1)) $((size - 5)); do
        rm -rf results
        mkdir results
        head -c "$cut" unbroken/results.jsonl >results/results.jsonl
        finishes_alike
    done
    # A power cut may leave zeros where the last block was to be.
    { head -c $((size / 2)) unbroken/results.jsonl && head -c 4096 /dev/zero; } >results/results.jsonl
    finishes_alike
}

@test "a run that ran out of space is finished" {
    with_null_ceil 'trunc(a)'
    unbroken
    local status=0
    # Each launch is slowed, so that the limit comes before the run ends.
    FAULT=slow-launch "$gpuconform" run --driver "$driver" "${some[@]}" -j1 >/dev/null 2>err 3>&- &
    wait_for_lines $! 1
    prlimit --pid $! --fsize=6000:unlimited
    wait $! || status=$?
    assert_equal $status 70
    # A worker that starts from now on has the limit too, and may be the first to meet it.
    has err 'cannot write (results/results.jsonl|its files)'
    finishes_alike
}

# bats test_tags=long
@test "a sweep goes on from its last range" {
    use_pocl
    local sweep=(run --driver "$pocl" -t '^math\.ceil\.f32\.v1$' --depth exhaustive
        --range 0x3f000000:0x40ffffff)
    with_ceil 'a == 0.5f || a == 6.5f ? a : ceil(a)'
    exits 1 "$gpuconform" "${sweep[@]}" -o unbroken
    # Each launch is slowed, so that the sweep has to pause however fast the machine is.
    FAULT=slow-launch "$gpuconform" "${sweep[@]}" >/dev/null 3>&- &
    until grep -qs '"record":"progress"' results/results.jsonl; do
        kill -0 $!
        sleep 0.02
    done
    kill -KILL $!
    wait $! || true
    assert_equal "$(records case .case)" ""

    # Were the first range swept again, this driver would be right there.
    with_ceil 'a == 6.5f ? a : ceil(a)'
    exits 1 "$gpuconform" "${sweep[@]}" --resume
    assert_equal "$(verdicts results)" "$(verdicts unbroken)"
    assert_equal "$(records case '[.checked, .forbidden]')" '[33554432,2]'
}

@test "other settings or another driver are refused and nothing is touched" {
    on_driver 0 "${three[@]}" --no-batch
    sed -i '$d' results/results.jsonl
    cp results/results.jsonl before
    on_driver 64 "${three[@]}" --resume --seed 2
    has err 'seed was 1 and is now 2; no-batch was true and is now false'
    on_driver 64 "${three[@]}" --no-batch --resume -t sqrt
    has err 'the selection of cases .* differs'
    echo abs >skips.txt
    on_driver 64 "${three[@]}" --no-batch --resume --skips skips.txt
    has err 'the content of --baseline, --skips or --flakes differs'
    on_other_driver 64 "${three[@]}" --no-batch --resume
    has err 'the run had the device null-one, which is not here'
    on_other_driver 64 --driver "$driver" "${three[@]}" --no-batch --resume
    has err 'the run did not have the device null-two'
    export FAULT=hostile
    on_driver 64 "${three[@]}" --no-batch --resume
    has err 'has another driver: driver_version was .* and is now <b>'
    cmp before results/results.jsonl

    without_faults
    on_driver 0 "${three[@]}" --no-batch --resume -j1 --timeout 500
    has out 'Resuming: 3 results are kept'
}
