#!/usr/bin/env bats
# Journals from other versions, damaged ones, and very large ones.

load ../lib/common
load ../lib/null

refused() {
    exits 64 "$gpuconform" report bad -o results
    has err "$1"
    [[ ! -e results ]]
}

@test "what is no journal of this version is refused with the cause" {
    on_driver 0 "${three[@]}" --no-batch -o good
    mkdir bad
    refused 'cannot read bad/results.jsonl: No such file'
    cp good/junit.xml bad/results.jsonl
    refused 'results.jsonl:1: this is not a gpuconform journal'
    truncate -s 0 bad/results.jsonl
    refused 'not a gpuconform journal'
    truncate -s 100G bad/results.jsonl
    refused 'not a gpuconform journal'
    sed '1s/"format":1/"format":2/' good/results.jsonl >bad/results.jsonl
    refused 'results.jsonl:1: .* newer than this version'
    { head -n 2 good/results.jsonl && printf '{"record":"log","log":"%01000000d"}\n' 0; } >bad/results.jsonl
    refused 'results.jsonl:3: the line is longer than 1 MB'
    sed '4s/^{/[/' good/results.jsonl >bad/results.jsonl
    refused 'results.jsonl:4: the line is not a journal record'
    cat good/results.jsonl good/results.jsonl >bad/results.jsonl
    refused 'a second journal starts here'
    sed 's|null-one|../up|g' good/results.jsonl >bad/results.jsonl
    refused "results.jsonl:2: the device's id is not a valid name"
}

@test "unknown keys and records and Windows line ends change nothing" {
    on_driver 0 "${three[@]}" --no-batch -o good
    mkdir later
    { printf '\xef\xbb\xbf' && sed 's/}$/,"later":[1]}\r/; 2i {"record":"later"}' good/results.jsonl; } >later/results.jsonl
    exits 0 "$gpuconform" report later -o results
    cmp {good,results}/junit.xml
}

# bats test_tags=long
@test "JUnit is split to stay within what GitLab takes" {
    on_driver 0 "${three[@]}" --no-batch -o good
    mkdir large
    jq -c 'if .record == "run" then del(.selected) elif .case == "math.abs.f32.v1"
           then ., (range(2000) as $i | .case += ".n\($i)" | .status = "error" | .log = "log\n" * 4000)
           else . end' good/results.jsonl >large/results.jsonl
    exits 1 "$gpuconform" report large -o results
    assert_equal "$(find results -name 'junit*.xml' -size -30000000c | wc -l)" 2
    junit_is_valid
    local first
    first=$(xpath 'count(//testcase)')
    cp results/junit-2.xml results/junit.xml
    junit_is_valid
    assert_equal $((first + $(xpath 'count(//testcase)'))) 2003

    exits 0 "$gpuconform" report good -o results
    [[ ! -e results/junit-2.xml && -e results/earlier/1/junit-2.xml ]]
}
