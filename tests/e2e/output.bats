#!/usr/bin/env bats
# The journal, JUnit, the terminal, and the program away from its build tree.

load ../lib/common
load ../lib/null

one=(-t '^args\.scalar\.u32\.natural$' --no-batch)

@test "the journal has its records in order" {
    on_driver 0 "${one[@]}" --seed 18446744073709551615
    assert_equal "$(jq -r .record results/results.jsonl | uniq | paste -sd ' ')" "run device plan absent case background end"
    assert_equal "$(records run '[.format, .seed, .depth]')" '[1,"18446744073709551615","quick"]'
    assert_equal "$(records case '[.device, .contract, .attempt, .checked > 0, .seconds >= 0]')" \
        '["null-one","opencl",1,true,true]'
}

@test "JUnit keeps devices apart" {
    on_driver 0 --driver "b=$driver" "${one[@]}"
    junit_is_valid
    assert_equal "$(xpath '//testcase/@classname' | xargs)" "classname=null-one.args classname=null-one-b.args"
}

@test "an earlier run is moved aside" {
    on_driver 0 "${one[@]}"
    cp -r results first
    touch results/notes.txt
    on_driver 0 "${one[@]}"
    has out 'now in results/earlier/1'
    on_driver 0 "${one[@]}"
    diff -r -x .lock first results/earlier/1
    [[ -e results/notes.txt && -e results/earlier/2/results.jsonl ]]
}

@test "a folder that cannot be made gives 70" {
    touch file
    on_driver 70 "${one[@]}" -o file/results
    has err 'cannot create the output folder file/results: Not a directory'
}

@test "a full disk gives 70 and a valid journal" {
    exits 70 prlimit --fsize=16384 "$gpuconform" run --driver "$driver" -t '^math\.\w+\.f16'
    has err 'cannot write results/results.jsonl: File too large'
    [[ $(records case .status) == 'skip skip'* ]]
    assert_equal "$(records end .record)" ""
}

@test "a pipe gets plain lines and a table" {
    on_driver 0 "${one[@]}"
    lacks out $'[\r\e]'
    has out '^device +suite +pass +fail +skip'
    has out '^null-one +args +1 +0 +0'
}

@test "a terminal shows progress with the time left" {
    export FAULT=hang-launch FAULT_IN='ceil('
    TERM=xterm exits 1 script -qec "'$gpuconform' run --driver $driver --no-batch -j1 --timeout 10 \
        -t '^math.(abs|ceil).f32.v1\$'" /dev/null
    has out $'\r\e\\[K1 of 2 cases done, 0 unexpected, about [0-9]+:[0-9]{2} left'
    has out 'null-one +math +1 +0 +0 +0 +0 +0 +1'
}

@test "a reader that leaves does not cost the reports" {
    "$gpuconform" run --driver "$driver" "${one[@]}" | true
    assert_equal "$(records end .record)" end
    junit_is_valid
}

@test "closed or full standard streams spoil nothing" {
    "$gpuconform" run --driver "$driver" "${one[@]}" <&- >&- 2>&-
    assert_equal "$(records case .status)" pass
    local status=0
    "$gpuconform" devices --json --driver "$driver" >/dev/full || status=$?
    assert_equal $status 70
}

# Runs the program at $1 on both drivers, and sees that it took its modules from beside itself.
runs_on_its_own() {
    needs_pocl
    needs_lavapipe
    exits 0 "$1" run --driver "$pocl" --driver "$lavapipe" "${one[@]}"
    assert_equal "$(records case .status)" "pass pass"
    rm "$(dirname "$1")/../lib/gpuconform/vulkan.so"
    exits 0 "$1" devices
    has out 'vulkan.so, is missing'
}

@test "an installation can be moved" {
    make -s -C "$build" install DESTDIR="$PWD/stage" prefix=/p exec_prefix=/p libdir=/p/lib
    mv stage/p moved
    runs_on_its_own moved/bin/gpuconform
}

# bats test_tags=long
@test "the bundle runs anywhere on its own libraries" {
    command -v patchelf || skip "patchelf is not installed"
    make -s -C "$build" bundle
    mkdir 'some where'
    tar -xzf "$build"/gpuconform-*-*.tar.gz -C 'some where' --strip-components 1
    ldd 'some where'/bin/gpuconform 'some where'/lib/gpuconform/gpuconform-worker >libraries
    assert_equal "$(grep -E 'lib(glib|mpfr|sleef|jansson|xml2|pcre2)' libraries | grep -cv 'some where')" 0
    runs_on_its_own 'some where/bin/gpuconform'
}
