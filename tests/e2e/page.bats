#!/usr/bin/env bats
# report.html in headless Chromium. The tests are in tests/browser.

load ../lib/common

in_node() {
    type -P node >/dev/null || skip "node is not installed"
    exits 0 node "$source_dir/tests/browser/$1"
}

in_browser() {
    [[ -d $source_dir/tests/browser/node_modules ]] || skip "run 'npm ci' in tests/browser first"
    type -P "${CHROMIUM:-chromium}" >/dev/null || skip "Chromium is not installed"
    in_node "$1"
}

@test "numbers read the same in decimal and hex" {
    in_node numbers.test.js
}

@test "the page of a run with every kind of result" {
    in_browser page.test.js
}

@test "the page of a real run" {
    needs_lavapipe
    on_pocl 1 --driver "$lavapipe" -t '^math\.(tanh|erf)\.f(16|32)\.v1$'
    in_browser real.test.js
}
