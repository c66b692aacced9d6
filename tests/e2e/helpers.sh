#!/usr/bin/env bash
# The assertions of lib.sh must fail when they should, or every other test would prove nothing.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

# Runs the commands as the body of a test, and expects that test to fail.
is_caught() {
    cat >inner.sh <<END
. "\$SOURCE_DIR/tests/e2e/lib.sh"
test_it() {
    cp -r '$PWD'/. .
    $1
    true
}
run_tests
END
    bash inner.sh >report
    grep -q '^not ok 1' report || fail "this went unnoticed: $1"
}

# shellcheck disable=SC2016
test_each_assertion_fails_when_it_does_not_hold() {
    echo text >file
    is_caught 'exits 0 false'
    is_caught 'exits 1 true'
    is_caught 'equal a b'
    is_caught 'equal a "*"'
    is_caught 'has file other'
    is_caught 'lacks file text'
    is_caught '[[ -e nothing ]]'
    is_caught 'false | true'
}

# shellcheck disable=SC2016
test_an_assertion_fails_when_what_it_reads_is_missing_or_malformed() {
    echo text >file
    is_caught 'lacks nothing text'
    is_caught 'lacks file "("'
    is_caught 'equal "$(problems)" ""'
    is_caught 'equal "$(verdicts one)" "$(verdicts other)"'
    is_caught 'equal "$(xpath //error)" ""'
    is_caught 'junit_is_valid'
    mkdir results
    touch results/results.jsonl
    is_caught 'equal "$(verdicts results)" "$(verdicts results)"'
    echo '{"record": "case"}' >results/results.jsonl
    is_caught 'equal "$(records case "no such filter")" ""'
}

# shellcheck disable=SC2016
test_a_broken_product_is_caught() {
    with_ceil 'trunc(a)'
    on_pocl 1 "${three[@]}" --no-batch
    is_caught 'on_pocl 0 "${three[@]}" --no-batch'
    is_caught 'equal "$(problems)" ""'
    is_caught 'lacks out ^FAIL'
    sed -i '2s/failures="1"/failures="0"/' results/junit.xml
    is_caught 'junit_is_valid'
}

run_tests
