#!/usr/bin/env bats
# Lists of cases, and the script for `git bisect run`.

load ../lib/common
load ../lib/null

@test "a list selects exact names however it was saved" {
    local names='math.abs.f32.v1 math.ceil.f32.v1'
    printf '\xef\xbb\xbfName,Status\r\n# kept\r\n\r\n math.ceil.f32.v1,Fail\r\nmath.abs.f32.v1 # too\r\nmath.abs.f32.v1' >windows.csv
    tr ' ' '\n' <<<"$names" | iconv -t UTF-16 >wide.txt
    for file in windows.csv wide.txt; do
        exits 0 "$gpuconform" list --caselist $file
        assert_equal "$(paste -sd ' ' out)" "$names"
    done
    exits 0 "$gpuconform" list --caselist wide.txt --caselist <(echo math.floor.f32.v1) -x abs
    assert_equal "$(paste -sd ' ' out)" "math.ceil.f32.v1 math.floor.f32.v1"
    exits 77 "$gpuconform" list --caselist /dev/null
    exits 64 "$gpuconform" list --caselist absent.txt
}

@test "a listed name that cannot be run is an error" {
    printf '%s\n' math.abs.f32.v1 math.ciel.f32.v1 >names
    on_driver 64 --caselist names
    has err "names:2: no case is named 'math.ciel.f32.v1'; did you mean 'math.ceil.f32.v1'"
    exits 64 "$gpuconform" list --caselist <(echo 'math.abs.f32.v.')
    exits 64 "$gpuconform" list --caselist <(echo math.abs.f32.v16)
    has err 'only with --depth full'
}

@test "a list is sharded and resumed like any selection" {
    "$gpuconform" list "${three[@]}" >names
    with_null_ceil 'trunc(a)'
    on_driver 1 --caselist names -o whole
    on_driver 1 "${three[@]}"
    assert_equal "$(verdicts whole)" "$(verdicts results)"
    for shard in 1 2; do
        "$gpuconform" run --driver "$driver" --caselist names --shard $shard/2 -o part$shard || true
    done
    exits 1 "$gpuconform" report part1 part2 -o merged
    assert_equal "$(verdicts merged)" "$(verdicts whole)"
    sed -i '$d' whole/results.jsonl
    on_driver 64 --caselist <(head -n 1 names) -o whole --resume
    on_driver 1 --caselist names -o whole --resume
    assert_equal "$(verdicts whole)" "$(verdicts results)"
}

# step STATUS [SCRIPT_OPTION...] BUILD_COMMAND
step() {
    GPUCONFORM=$gpuconform exits "$1" "$source_dir/examples/bisect.sh" "${@:2}" \
        --driver built.null -t '^math\.ceil\.f(32|64)\.v1$' --no-batch ${more:+"$more"}
}

@test "a step of a bisection tells bad from cannot test" {
    step 125 false
    step 125 true
    has out 'the build made no driver'
    step 0 "cp '$driver' built.null"
    step 1 --find-fix true
    more=--without=f64 step 125 true
    more=--depth=none step 255 true
    with_null_ceil 'trunc(a)'
    step 1 true
    step 0 --find-fix true
    step 125 --bad crash true
    exits 255 "$source_dir/examples/bisect.sh" true -t ceil
}
