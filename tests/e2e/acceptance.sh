#!/usr/bin/env bash
# Only a person accepts a result: what written baselines catch, and what a second try cannot hide.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

ceil=math.ceil.f32.v1
id=opencl-pocl-cpu
two=(-t '^math\.(ceil\.f32|abs\.f64)\.v1$' --no-batch)
slightly_wrong='a == 1.5f ? 1.99f : ceil(a)'

# Leaves in the folder `known` the baseline of a PoCL whose ceil is wrong for one input.
accept_a_small_bug() {
    with_ceil "$slightly_wrong"
    on_pocl 1 "${two[@]}" -o first
    exits 0 "$gpuconform" baseline first -o known
}

test_a_written_baseline_catches_a_known_failure_that_gets_worse_in_any_way() {
    accept_a_small_bug
    equal "$(grep -v '^#' "known/$id.csv")" "$ceil,Fail"
    on_pocl 0 "${two[@]}" --baseline known
    lacks out 'cannot catch'

    with_ceil 'trunc(a)'
    on_pocl 1 "${two[@]}" --baseline known
    has out 'got worse: forbidden rose from'
    with_ceil 'a == 1.5f ? 1e6f : ceil(a)'
    on_pocl 1 "${two[@]}" --baseline "known/$id.csv"
    has out 'got worse: max_ulp rose from'
    with_ceil 'a == 1.5f ? NAN : ceil(a)'
    on_pocl 1 "${two[@]}" --baseline known
    has out 'got worse: worst_ulp rose from .* to inf'
    with_ceil 'a == 1.5f ? results[get_global_id(0)] : ceil(a)'
    on_pocl 1 "${two[@]}" --baseline known
    has out 'got worse: unwritten rose from 0'
    with_ceil 'no_such_function(a)'
    on_pocl 1 "${two[@]}" --baseline known
    has out 'new failure: the baseline has fail'

    exits 0 "$gpuconform" baseline results -o known
    has "known/$id.csv" "^#! measured $ceil error$"
    on_pocl 0 "${two[@]}" --baseline known
}

test_on_other_inputs_a_written_baseline_allows_a_like_share_of_wrong_values() {
    with_ceil 'a > 1 && a < 1.5f ? a : ceil(a)'
    on_pocl 1 "${two[@]}" --seed 5
    exits 0 "$gpuconform" baseline results -o known
    has "known/$id.csv" "^#! measured $ceil .* seed=5$"
    on_pocl 0 "${two[@]}" --baseline known --seed 6
    on_pocl 0 "${two[@]}" --baseline known --depth full
    with_ceil 'trunc(a)'
    on_pocl 1 "${two[@]}" --baseline known --seed 6
    has out 'got worse'
    on_pocl 1 "${two[@]}" --baseline known --depth full -o deep
    has out 'got worse'

    # Accepting that at one depth leaves the figures of the other as they were.
    exits 0 "$gpuconform" baseline deep -o known
    on_pocl 0 "${two[@]}" --baseline known --depth full
    on_pocl 1 "${two[@]}" --baseline known --seed 5
    exits 0 "$gpuconform" baseline deep -o known
    has out '0 added, 0 changed, 0 removed'
}

test_an_update_leaves_no_plain_entry_unannounced_and_no_stale_skip() {
    printf '%s\n' "$ceil,Fail" math.abs.f64.v1,Skip >known.csv
    on_pocl 0 -t '^math\.abs\.f64\.v1$' --no-batch
    exits 0 "$gpuconform" baseline results -o known.csv
    with_ceil "$slightly_wrong" FAULT=no-f64
    on_pocl 1 "${two[@]}" --baseline known.csv
    has out 'cannot catch'
    has out '^LOST  math.abs.f64.v1'
}

test_a_file_that_names_its_device_excuses_no_other() {
    needs_lavapipe
    with_ceil "$slightly_wrong"
    on_pocl 1 "${two[@]}"
    exits 0 "$gpuconform" baseline results -o known.csv
    on_pocl 0 --driver "$lavapipe" "${two[@]}" --baseline known.csv
    equal "$(of $ceil .expected)" "fail null"
}

test_a_section_for_a_new_version_leaves_the_old_versions_list_alone() {
    on_pocl 0 "${two[@]}" --without f64
    exits 0 "$gpuconform" baseline results -o known
    with_faults FAULT=hostile
    on_pocl 0 "${two[@]}"
    exits 0 "$gpuconform" baseline results -o known --tie-to-driver
    on_pocl 1 "${two[@]}" --baseline known --without f64
    without_faults
    on_pocl 0 "${two[@]}" --baseline known --without f64
}

test_a_merge_with_a_run_that_had_no_baseline_accepts_nothing_new() {
    on_pocl 0 "${two[@]}" -o good
    with_ceil "$slightly_wrong"
    on_pocl 0 "${two[@]}" -x ceil -o free
    on_pocl 1 "${two[@]}" -x abs --baseline good -o held
    exits 1 "$gpuconform" report free held -o merged
    on_pocl 1 "${two[@]}" --baseline merged
}

test_a_written_baseline_catches_lost_support_even_after_an_upgrade() {
    on_pocl 0 "${two[@]}"
    exits 0 "$gpuconform" baseline results -o known --tie-to-driver
    sed -i 's/^#! driver .*/#! driver ^an older one$/' "known/$id.csv"
    # Cases that the baseline's run did not select may skip.
    on_pocl 0 "${two[@]}" -t '^math\.abs\.f16\.v1$' --baseline known
    with_faults FAULT=no-f64
    on_pocl 1 "${two[@]}" --baseline known
    has out '^LOST  math.abs.f64.v1'
    exits 0 "$gpuconform" baseline results -o known
    on_pocl 0 "${two[@]}" --baseline known
}

test_a_known_failure_that_is_no_longer_run_is_red_even_if_it_may_pass() {
    printf '%s\n' '#! may-pass' math.abs.f64.v1,Fail >known.csv
    with_faults FAULT=no-f64
    on_pocl 1 "${two[@]}" --baseline known.csv
    equal "$(grep -c 'cannot catch' out)" 1
}

test_a_written_baseline_catches_a_device_or_a_case_that_vanishes() {
    on_lavapipe 0 --driver "$pocl" "${two[@]}"
    exits 0 "$gpuconform" baseline results -o known
    on_lavapipe 1 "${two[@]}" --baseline known
    equal "$(records fault .name)" "vanished: $id"
    on_lavapipe 1 "${two[@]}" --baseline "known/$id.csv"
    on_lavapipe 0 "${two[@]}" --baseline known -d vulkan
    echo '#! may-be-absent' >>"known/$id.csv"
    on_lavapipe 0 "${two[@]}" --baseline known

    echo '#! ran math.(gone|ceil).f32.(v1|v16)' >>"known/$id.csv"
    on_pocl 1 -t '^math\.(ceil|gone)\.f32\.v1' --no-batch --baseline known -d pocl
    equal "$(records fault .cases)" '["math.gone.f32.v1","math.gone.f32.v16"]'
    exits 0 "$gpuconform" baseline results -o known
    lacks "known/$id.csv" gone
}

test_a_written_baseline_knows_a_crash_at_the_end() {
    with_faults FAULT=crash-close
    on_pocl 1 "${two[@]}"
    exits 0 "$gpuconform" baseline results -o known
    has "known/$id.csv" '^#! run-error crash close$'
    on_pocl 0 "${two[@]}" --baseline known
}

test_no_list_accepts_a_mistake_in_a_case_file_and_no_gap_comes_of_it() {
    printf '%s\n' 'name: slip' 'dtype: f32' 'scalars: {n: 4}' 'outputs: {y: {expect: [4]}}' \
        "native: {opencl: {entry: k, source: 'kernel void k(global float *y, int n) { *y = n; }'}}" >slip.yaml
    echo slip >flakes.txt
    local slip=(--cases slip.yaml -t ^user)
    on_pocl 1 "${slip[@]}" --flakes flakes.txt
    has results/gaps.md 'user.slip.f32.* a mistake in its case file'
    lacks results/gaps.md 'errors in user'
    on_pocl 1 "${slip[@]}" --baseline results
    exits 0 "$gpuconform" baseline results -o known
    has err 'not accepted: the case file of user.slip.f32'
    lacks "known/$id.csv" slip
}

test_the_list_of_cases_that_ran_is_short_and_exact() {
    on_pocl 0 "${two[@]}" -o small
    mkdir large
    "$gpuconform" list | grep -v f16 >ran
    {
        grep -E '"record":"(run|device)"' small/results.jsonl
        "$gpuconform" list | jq -Rc --arg id $id \
            '{record: "case", device: $id, case: ., status: (if test("f16") then "skip" else "pass" end)}'
    } >large/results.jsonl
    exits 0 "$gpuconform" baseline large -o known.csv
    (($(wc -l <known.csv) * 15 < $(wc -l <ran)))
    # Bash expands the same lists when they are written with braces.
    equal "$(eval "printf '%s\n' $(sed -n 's/^#! ran //p' known.csv | tr '(|)\n' '{,} ')" | LC_ALL=C sort)" "$(<ran)"
    cp known.csv before.csv
    exits 0 "$gpuconform" baseline small -o known.csv
    cmp before.csv known.csv
}

# Runs twice with the output folder as the baseline, and then with the folder handed on.
stays_red() {
    on_pocl 1 "${two[@]}" --baseline results
    on_pocl 1 "${two[@]}" --baseline results
    on_pocl 1 "${two[@]}" --baseline results -o next
    has out "$1"
}

test_a_second_try_does_not_accept_a_new_failure_or_a_worse_one() {
    on_pocl 0 "${two[@]}"
    with_ceil "$slightly_wrong"
    stays_red 'new failure: the baseline has pass'

    on_pocl 1 "${two[@]}"
    on_pocl 0 "${two[@]}" --baseline results
    on_pocl 0 "${two[@]}" --baseline results
    with_ceil 'trunc(a)'
    stays_red 'a known failure got worse'
    with_ceil "$slightly_wrong"
    on_pocl 0 "${two[@]}" --baseline results
}

test_a_second_try_does_not_accept_lost_support_after_a_run_that_was_cut_short() {
    on_pocl 0 "${two[@]}"
    with_faults FAULT=no-f64
    on_pocl 1 "${two[@]}" --baseline results
    sed -i '/"record":"\(case\|end\)"/d' results/results.jsonl
    stays_red '^LOST  math.abs.f64.v1'
}

test_a_second_try_does_not_accept_a_vanished_device_or_forget_its_known_failures() {
    accept_a_small_bug
    on_lavapipe 1 "${two[@]}" --baseline first --shard 1/2 -o shard1
    on_lavapipe 1 "${two[@]}" --baseline first --shard 2/2 -o shard2
    exits 1 "$gpuconform" report shard1 shard2 -o results
    on_lavapipe 1 "${two[@]}" --baseline results
    equal "$(records fault .name)" "vanished: $id"
    on_lavapipe 0 --driver "$pocl" "${two[@]}" --baseline results
    has out "^KNOWN $ceil"
}

test_a_second_try_does_not_accept_a_run_error() {
    on_pocl 0 "${two[@]}"
    with_faults FAULT=crash-close
    stays_red "^CRASH close $id"
}

test_a_run_does_not_accept_its_own_failures_file_twice() {
    local own=(--baseline "results/$id/failures.csv")
    on_pocl 0 "${two[@]}"
    with_ceil "$slightly_wrong"
    on_pocl 1 "${two[@]}" "${own[@]}"
    on_pocl 1 "${two[@]}" "${own[@]}"
    on_pocl 1 "${two[@]}" "${own[@]}"
    cp "results/$id/failures.csv" chosen.csv
    on_pocl 0 "${two[@]}" --baseline chosen.csv
}

test_resume_in_a_finished_folder_tests_the_driver_again() {
    with_ceil 'ceil(a)'
    on_pocl 0 "${two[@]}" --resume
    with_ceil 'trunc(a)'
    on_pocl 1 "${two[@]}" --resume
    has out 'is already complete, so a new one starts'
    equal "$(journal=results/earlier/1/results.jsonl problems) $(problems)" " $ceil=fail"
}

test_resume_notices_a_driver_that_was_rebuilt_under_the_same_version() {
    needs_pocl
    cp "$build/tests/.libs/opencl-layer.so" layer.so
    export OPENCL_LAYERS=$PWD/layer.so
    on_pocl 0 "${two[@]}"
    sed -i '$d' results/results.jsonl
    touch -d tomorrow layer.so
    on_pocl 64 "${two[@]}" --resume
    has err 'its libraries have changed'

    on_pocl 0 "${two[@]}" --shard 1/2 -o shard1
    touch layer.so
    on_pocl 0 "${two[@]}" --shard 2/2 -o shard2
    exits 1 "$gpuconform" report shard1 shard2 -o merged
    has out 'its libraries have changed'
}

run_tests
