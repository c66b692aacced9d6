#!/usr/bin/env bats
# What changed between two runs.

load ../lib/common
load ../lib/null

three+=(--no-batch)

@test "regressions and fixes" {
    on_driver 0 "${three[@]}" -o right
    with_null_ceil 'a == 1.5f ? a : ceil(a)'
    on_driver 1 "${three[@]}" -o wrong
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}" -o worse
    exits 0 "$gpuconform" diff wrong wrong
    has out 'No change'
    exits 1 "$gpuconform" diff right wrong
    has out 'Regressions: 1'
    has out 'math.ceil.f32.v1  pass -> fail: .* forbidden'
    exits 0 "$gpuconform" diff right wrong -x ceil
    exits 1 "$gpuconform" diff wrong worse
    has out 'Failures that got worse: 1'
    exits 0 "$gpuconform" diff worse wrong
    has out 'Failures that got milder: 1'
    exits 0 "$gpuconform" diff worse right
    has out 'Fixes: 1'
}

@test "support cases and devices that come and go" {
    local two=(-t '^math\.abs\.f(32|64)\.v1$' --no-batch)
    on_driver 0 "${two[@]}" -o all
    on_driver 0 "${two[@]}" --without f64 -o less
    on_driver 0 "${two[@]}" -x f64 -o fewer
    on_other_driver 0 "${two[@]}" -o other
    exits 1 "$gpuconform" diff all less
    has out 'Lost support: 1'
    exits 0 "$gpuconform" diff less all
    has out 'Gained support: 1'
    exits 1 "$gpuconform" diff all fewer
    has out 'Vanished cases: 1'
    exits 1 "$gpuconform" diff all other
    has out 'null-one .*: the device has vanished'
    exits 0 "$gpuconform" diff all other --pair null-one=null-two
    exits 64 "$gpuconform" diff all other --pair null-one=nothing
    has err 'it has: null-two'
    sed -i '$d' less/results.jsonl
    exits 1 "$gpuconform" diff less less
    has out 'The new run is incomplete'
}

@test "a legal loss of accuracy is drift" {
    local sqrt=(-t '^math\.sqrt\.f32\.v1$' --no-batch)
    exits 0 "$gpuconform" run --driver "old=$driver" "${sqrt[@]}" -o exact
    export FAULT_OP=sqrt FAULT_TO='a > 1 && a < 9 ? nextafter(sqrt(a), 0) : sqrt(a)'
    exits 0 "$gpuconform" run --driver "new=$driver" "${sqrt[@]}" -o rough
    exits 0 "$gpuconform" diff exact rough
    has out '^null-one-old .* -> null-one-new'
    has out 'less accurate: 1'
    has out 'math.sqrt.f32.v1  0\.[45].* -> 1\..* ulp'
    exits 1 "$gpuconform" diff exact rough --fail-on-drift
    on_driver 0 "${sqrt[@]}" --seed 2 -o reseeded
    exits 0 "$gpuconform" diff exact reseeded --fail-on-drift
    has out 'only statuses are compared: seed was 1 and is now 2'
}

@test "a listed flake is no regression and an empty selection no success" {
    on_driver 0 "${three[@]}" -o right
    with_null_ceil 'trunc(a)'
    echo ceil >flakes.txt
    on_driver 0 "${three[@]}" --flakes flakes.txt
    exits 0 "$gpuconform" diff right results
    has out 'Flakes: 1'
    exits 77 "$gpuconform" diff right results -t ciel
}

@test "JSON has the same findings" {
    on_driver 0 "${three[@]}" -o right
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}" -x floor -o wrong
    exits 1 "$gpuconform" diff right wrong
    mv out text
    exits 1 "$gpuconform" diff right wrong --json
    assert_equal "$(jq -c '[.worse, .new_complete, .run_errors, (.devices[] | .old.id, (.changes[] | [.[]][:5]))]' out)" \
        '[true,true,[],"null-one",["math.ceil.f32.v1","regression",true,"pass","fail"],["math.floor.f32.v1","vanished",true,"pass",null]]'
    assert_equal "$(jq -r '.devices[].changes[] | "    \(.case)  \(.detail)"' out)" "$(grep '^    ' text)"
    exits 0 "$gpuconform" diff wrong right --json
    assert_equal "$(jq -c '[.worse, .devices[].changes[].kind]' out)" '[false,"fix","new_case"]'
    on_other_driver 0 -t '^math\.abs\.f32\.v1$' --no-batch -o other
    exits 1 "$gpuconform" diff right other --json
    assert_equal "$(jq -c '[.devices[] | [.old.id, .new.id, .worse]]' out)" '[["null-one",null,true],[null,"null-two",false]]'
}
