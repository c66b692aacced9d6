#!/usr/bin/env bash
# report.html in headless Chromium. The tests are in tests/browser.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

in_node() {
    type -P node >/dev/null || skip "node is not installed"
    exits 0 node "$source_dir/tests/browser/$1"
}

in_browser() {
    [[ -d $source_dir/tests/browser/node_modules ]] || skip "run 'npm ci' in tests/browser first"
    type -P "${CHROMIUM:-chromium}" >/dev/null || skip "Chromium is not installed"
    in_node "$1"
}

test_numbers_read_the_same_in_decimal_and_hex() {
    in_node numbers.test.js
}

test_the_page_of_a_run_with_every_kind_of_result() {
    in_browser page.test.js
}

test_the_page_of_a_real_run() {
    needs_lavapipe
    on_pocl 1 --driver "$lavapipe" -t '^math\.(tanh|erf)\.f(16|32)\.v1$'
    in_browser real.test.js
}

run_tests
