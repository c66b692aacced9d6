#!/usr/bin/env bats
# The assertions of common.bash must fail when they should, or every other test would prove nothing.

bats_require_minimum_version 1.5.0
load ../lib/common
load ../lib/null

# as_test STATUS COMMANDS: runs the commands as the body of a test, in a copy of this folder.
as_test() {
    printf "load '%s'\n" "$source_dir"/tests/lib/{common,null} >inner.bats
    printf '%s\n' '@test "inner" {' "cp -r '$PWD'/. ." "$2" true '}' >>inner.bats
    run "-$1" bats --tap inner.bats
}

is_caught() {
    as_test 1 "$1"
    assert_line 'not ok 1 inner'
    refute_output --partial 'command not found'
}

@test "a test whose assertions hold passes" {
    echo text >file
    as_test 0 'exits 1 false; has file text; lacks file other'
    assert_line 'ok 1 inner'
}

# shellcheck disable=SC2016
@test "each assertion fails when it does not hold" {
    echo text >file
    is_caught 'exits 0 false'
    is_caught 'exits 1 true'
    is_caught 'assert_equal a b'
    is_caught 'assert_equal a "*"'
    is_caught 'has file other'
    is_caught 'lacks file text'
    is_caught '[[ -e nothing ]]'
    is_caught 'false | true'
    is_caught 'echo "$misspelt"'
}

# shellcheck disable=SC2016
@test "an assertion fails when what it reads is missing or malformed" {
    echo text >file
    is_caught 'lacks nothing text'
    is_caught 'lacks file "("'
    is_caught 'assert_equal "$(problems)" ""'
    is_caught 'assert_equal "$(verdicts one)" "$(verdicts other)"'
    is_caught 'assert_equal "$(xpath //error)" ""'
    is_caught 'junit_is_valid'
    mkdir results
    touch results/results.jsonl
    is_caught 'assert_equal "$(verdicts results)" "$(verdicts results)"'
    echo '{"record": "case"}' >results/results.jsonl
    is_caught 'assert_equal "$(records case "no such filter")" ""'
}

# shellcheck disable=SC2016
@test "a broken product is caught" {
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}" --no-batch
    is_caught 'on_driver 0 "${three[@]}" --no-batch'
    is_caught 'assert_equal "$(problems)" ""'
    is_caught 'lacks out ^FAIL'
    sed -i '2s/failures="1"/failures="0"/' results/junit.xml
    is_caught 'junit_is_valid'
}
