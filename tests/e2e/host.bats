#!/usr/bin/env bats
# The user's files are left alone, and the host's troubles are not blamed on the driver.

load ../lib/common
load ../lib/null

one=(-t '^args\.scalar\.u32\.natural$' --no-batch)

@test "a file of the user's that has a report's name stops the run" {
    on_driver 0 "${one[@]}" -o good
    local name
    for name in report.html gaps.md junit.xml matrix.csv errors.csv results.jsonl $id $id/{results,failures}.csv; do
        rm -rf results
        mkdir -p "$(dirname "results/$name")"
        echo mine >"results/$name"
        on_driver 64 "${one[@]}"
        has err "results/$id.*|results/$name is in the way"
        exits 64 "$gpuconform" report good -o results
        assert_equal "$(find results -type f ! -name .lock) $(<"results/$name")" "results/$name mine"
    done

    echo mine >good/report.html
    exits 64 "$gpuconform" report good -o good
    on_driver 64 "${one[@]}" -o good
    assert_equal "$(<good/report.html)" mine
}

@test "only the earlier run's own files are moved aside" {
    on_driver 0 "${one[@]}"
    mkdir results/sub
    cp "results/$id/results.csv" results/sub
    echo mine | tee "results/$id/notes.txt" results/junit-2.xml results/results.jsonl.new
    on_other_driver 0 "${one[@]}"
    exits 0 "$gpuconform" report results/earlier/1 -o results
    assert_equal "$(cat "results/$id/notes.txt" results/junit-2.xml results/results.jsonl.new | xargs)" "mine mine mine"
    cmp results/sub/results.csv "results/earlier/1/$id/results.csv"
    [[ ! -e results/null-two && -e results/earlier/2/null-two/failures.csv ]]
}

# The run has stopped with nothing held against the driver, and can be finished.
stopped_and_resumes() {
    has err "$1"
    has err 'add --resume'
    assert_equal "$(problems)$(records fault .name)$(records end .record)" ""
    on_driver 0 "${three[@]}" --no-batch --resume
    assert_equal "$(records case .status)" "pass pass pass"
}

@test "a full disk under the driver's cache gives 70" {
    use_pocl
    mkdir cache
    unshare -rm mount -t tmpfs none cache || skip "a file system cannot be mounted here"
    XDG_CACHE_HOME=$PWD/cache exits 70 unshare -rm sh -c 'mount -t tmpfs -o size=8k none cache && exec "$@"' - \
        "$gpuconform" run --driver "$pocl" "${three[@]}" --no-batch
    stopped_and_resumes "the disk that holds $PWD/cache is full"
}

@test "a limit on the size of the driver's files gives 70" {
    use_pocl
    XDG_CACHE_HOME=$PWD/cache exits 70 prlimit --fsize=10000 \
        "$gpuconform" run --driver "$pocl" "${three[@]}" --no-batch
    stopped_and_resumes 'cannot write its files, which are limited to'
    XDG_CACHE_HOME=$PWD/other exits 70 prlimit --fsize=10000 "$gpuconform" selftest --driver "$pocl" -f nan
}

@test "a worker that runs out of memory gives 70" {
    use_pocl
    with_faults FAULT=starve-build FAULT_IN='ceil(x)'
    # AddressSanitizer would report the failed allocation itself, in its own words.
    ! grep -q __asan_init "$gpuconform" || skip "AddressSanitizer cannot run under a memory limit"
    XDG_CACHE_HOME=$PWD/cache on_driver 70 "${three[@]}" --no-batch
    unset FAULT
    stopped_and_resumes 'ran out of memory.* while building for math.ceil.f32.v1'
}

@test "a worker that the system keeps killing gives 70" {
    export FAULT=kill-launch FAULT_IN='ceil('
    on_driver 70 "${three[@]}" --no-batch
    unset FAULT
    stopped_and_resumes 'killed again and again.* while running math.ceil.f32.v1'
}
