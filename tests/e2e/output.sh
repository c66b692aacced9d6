#!/usr/bin/env bash
# The journal, JUnit, the terminal, and the program away from its build tree.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

one=(-t '^args\.scalar\.u32\.natural$' --no-batch)

test_the_journal_has_its_records_in_order() {
    on_pocl 0 "${one[@]}" --seed 18446744073709551615
    equal "$(jq -r .record results/results.jsonl | uniq | paste -sd ' ')" "run device plan absent case end"
    equal "$(records run '[.format, .seed, .depth]')" '[1,"18446744073709551615","quick"]'
    equal "$(records case '[.device, .contract, .attempt, .checked > 0, .seconds >= 0]')" \
        '["opencl-pocl-cpu","opencl",1,true,true]'
}

test_junit_keeps_devices_apart() {
    on_pocl 0 --driver "b=$pocl" "${one[@]}"
    junit_is_valid
    equal "$(xpath '//testcase/@classname' | xargs)" "classname=opencl-pocl-cpu.args classname=opencl-pocl-cpu-b.args"
}

test_an_earlier_run_is_moved_aside() {
    on_pocl 0 "${one[@]}"
    cp -r results first
    touch results/notes.txt
    on_pocl 0 "${one[@]}"
    has out 'now in results/earlier/1'
    on_pocl 0 "${one[@]}"
    diff -r -x .lock first results/earlier/1
    [[ -e results/notes.txt && -e results/earlier/2/results.jsonl ]]
}

test_a_folder_that_cannot_be_made_gives_70() {
    touch file
    on_pocl 70 "${one[@]}" -o file/results
    has err 'cannot create the output folder file/results: Not a directory'
}

test_a_full_disk_gives_70_and_a_valid_journal() {
    needs_pocl
    exits 70 prlimit --fsize=16384 "$gpuconform" run --driver "$pocl" -t '^math\.\w+\.f16'
    has err 'cannot write results/results.jsonl: File too large'
    [[ $(records case .status) == 'skip skip'* ]]
    equal "$(records end .record)" ""
}

test_a_pipe_gets_plain_lines_and_a_table() {
    on_pocl 0 "${one[@]}"
    lacks out $'[\r\e]'
    has out '^device +suite +pass +fail +skip'
    has out '^opencl-pocl-cpu +args +1 +0 +0'
}

test_a_terminal_shows_progress_with_the_time_left() {
    with_faults FAULT=hang-launch FAULT_IN='(ceil(a))'
    TERM=xterm exits 1 script -qec "'$gpuconform' run --driver $pocl --no-batch -j1 --timeout 10 \
        -t '^math.(abs|ceil).f32.v1\$'" /dev/null
    has out $'\r\e\\[K1 of 2 cases done, 0 unexpected, about [0-9]+:[0-9]{2} left'
    has out 'opencl-pocl-cpu +math +1 +0 +0 +0 +0 +0 +1'
}

test_a_reader_that_leaves_does_not_cost_the_reports() {
    needs_pocl
    "$gpuconform" run --driver "$pocl" "${one[@]}" | true
    equal "$(records end .record)" end
    junit_is_valid
}

test_closed_or_full_standard_streams_spoil_nothing() {
    needs_pocl
    "$gpuconform" run --driver "$pocl" "${one[@]}" <&- >&- 2>&-
    equal "$(records case .status)" pass
    local status=0
    "$gpuconform" devices --json --driver "$pocl" >/dev/full || status=$?
    equal $status 70
}

# Runs the program at $1 on both drivers, and sees that it took its modules from beside itself.
runs_on_its_own() {
    needs_pocl
    needs_lavapipe
    exits 0 "$1" run --driver "$pocl" --driver "$lavapipe" "${one[@]}"
    equal "$(records case .status)" "pass pass"
    rm "$(dirname "$1")/../lib/gpuconform/vulkan.so"
    exits 0 "$1" devices
    has out 'vulkan.so, is missing'
}

test_an_installation_can_be_moved() {
    MAKEFLAGS='' make -s -C "$build" install DESTDIR="$PWD/stage" prefix=/p exec_prefix=/p libdir=/p/lib
    mv stage/p moved
    runs_on_its_own moved/bin/gpuconform
}

test_the_bundle_runs_anywhere_on_its_own_libraries() {
    command -v patchelf || skip "patchelf is not installed"
    MAKEFLAGS='' make -s -C "$build" bundle
    mkdir 'some where'
    tar -xzf "$build"/gpuconform-*-*.tar.gz -C 'some where' --strip-components 1
    ldd 'some where'/bin/gpuconform 'some where'/lib/gpuconform/gpuconform-worker >libraries
    equal "$(grep -E 'lib(glib|mpfr|sleef|jansson|xml2|pcre2)' libraries | grep -cv 'some where')" 0
    runs_on_its_own 'some where/bin/gpuconform'
}

run_tests
