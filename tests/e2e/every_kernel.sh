#!/usr/bin/env bash
# The whole default run builds for an AMD and an NVIDIA GPU.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"
# shellcheck source=tests/e2e/compilers.sh
. "$SOURCE_DIR/tests/e2e/compilers.sh"

each_suite_was_compiled() {
    equal "$(statuses)" "compiled skip"
    equal "$(records case 'select(.status == "compiled") | .case | split(".")[0]' | tr ' ' '\n' | uniq)" \
        "$("$gpuconform" list "${whole_run[@]}" | cut -d . -f 1 | LC_ALL=C sort -u)"
}

test_every_kernel_builds_for_gfx906() {
    on_hiprtc 0 --target gfx906 -d '^hip-gfx906$' "${whole_run[@]}"
    each_suite_was_compiled
}

test_every_kernel_builds_for_sm_80() {
    on_nvrtc 0 --target sm_80 -d '^cuda-sm-80$' "${whole_run[@]}"
    each_suite_was_compiled
}

run_tests
