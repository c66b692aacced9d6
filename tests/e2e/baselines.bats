#!/usr/bin/env bats
# Baselines and lists of skips: as files, as folders, and as earlier runs.

load ../lib/common
load ../lib/null

three+=(--no-batch)
ceil=math.ceil.f32.v1

csv() {
    cut -d , -f 1,2 "results/$id/$1.csv" | paste -sd ' '
}

@test "a known failure keeps the job green and stays in sight" {
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}"
    assert_equal "$(csv results)" "math.abs.f32.v1,Pass $ceil,Fail math.floor.f32.v1,Pass"
    has "results/$id/results.csv" '^math.abs.f32.v1,Pass,[0-9]+\.[0-9]+$'
    assert_equal "$(of $ceil .attempt)" 2

    on_driver 0 "${three[@]}" --baseline "results/$id/failures.csv"
    assert_equal "$(of $ceil '[.status, .expected, .attempt]')" '["fail","fail",1]'
    has "results/$id/results.csv" "^$ceil,ExpectedFail,"
    assert_equal "$(csv failures)" "$ceil,Fail"
    junit_is_valid
    assert_equal "$(xpath 'count(//failure)')" 0
    [[ $(xpath 'string(//skipped/@message)') == 'known failure: '*forbidden ]]
    [[ $(xpath 'string(//skipped)') == *'ceil('*exact* ]]
    has out "^KNOWN $ceil"

    cp "results/$id/results.csv" whole.csv
    on_driver 0 "${three[@]}" --baseline whole.csv
    on_driver 1 "${three[@]}" --baseline whole.csv --no-baseline
}

@test "a known failure that crashes is red" {
    export FAULT=crash-launch FAULT_IN='ceil('
    echo "$ceil,Fail" >known.csv
    on_driver 1 "${three[@]}" --baseline known.csv
    assert_equal "$(csv failures)" "$ceil,Crash"
    has out 'the baseline has fail'
    on_driver 0 "${three[@]}" --baseline "results/$id/failures.csv"
}

@test "an entry that now passes is red unless the file lets it" {
    echo "$ceil,Fail" >known.csv
    on_driver 1 "${three[@]}" --baseline known.csv
    assert_equal "$(csv failures)" "$ceil,UnexpectedImprovement(Pass)"
    assert_equal "$(of $ceil .status)" pass
    [[ $(xpath 'string(//failure/@message)') == fixed:* ]]
    on_driver 0 "${three[@]}" --baseline "results/$id/failures.csv"
    echo '#! may-pass' >>known.csv
    on_driver 0 "${three[@]}" --baseline known.csv
    has out 'Known failures that now pass: 1'
}

@test "files mean the same however they were saved" {
    with_null_ceil 'trunc(a)'
    printf '%s\n' "$ceil,Fail" >plain.csv
    printf '%s\n' 'floor' >plain.txt
    on_driver 0 "${three[@]}" --baseline plain.csv --skips plain.txt -o plain
    printf '\xef\xbb\xbf# known\r\n\r\n  %s , FAIL \r\n\t\r\n' $ceil >windows.csv
    printf '\xef\xbb\xbf floor \r\n\r\n# slow' >windows.txt
    printf '"%s","fail",0.5,\r,,,' $ceil >sheet.csv
    printf 'floor' >sheet.txt
    iconv -f UTF-8 -t UTF-16LE windows.csv >wide.csv
    iconv -f UTF-8 -t UTF-16BE windows.txt >wide.txt
    printf '%s\r\n' 'Known failures, Mesa 22.3.6;;' ';;' 'Name;Status;Seconds' '"# why; and so on";;' \
        "${ceil^^};fail;0,5" >titled.csv
    printf '%s\r\n' 'Math;' 'name;reason' '"FLOOR";too slow, for now' ';' >titled.txt
    printf '%s\t%s\n' 'test name' status $ceil Fail >tabs.csv
    printf '%s\t%s\n' 'Skips (nightly' '' floor '' >tabs.txt
    local form
    for form in windows sheet wide titled tabs; do
        on_driver 0 "${three[@]}" --baseline $form.csv --skips $form.txt
        assert_equal "$(verdicts results | sed s/FLOOR/floor/)" "$(verdicts plain)"
        assert_equal "$(cat err)" ""
    done
}

@test "a header is no pattern and a comma in braces no separator" {
    printf '%s\n' name 'flo{1,2}r,' >skips.txt
    on_driver 0 "${three[@]}" -t '^limits\.max\.f32\.named$' --skips skips.txt
    assert_equal "$(records case 'select(.status == "skip") | .case')" math.floor.f32.v1
}

@test "a written baseline survives a spreadsheet" {
    with_null_ceil 'a == 1.5f ? a : ceil(a)'
    on_driver 1 "${three[@]}"
    exits 0 "$gpuconform" baseline results -o known.csv
    { echo 'name;status' && tac known.csv | sed '/^#/s/.*/"&";/; s/,Fail/;FAIL/; s/$/\r/'; } >saved.csv
    on_driver 0 "${three[@]}" --baseline saved.csv
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}" --baseline saved.csv
}

refuses() {
    printf '%b' "$2" >list
    on_driver 64 "${three[@]}" "$1" list
    has err "$3"
    [[ ! -e results ]]
}

@test "an ambiguous line is refused with its place before any work" {
    refuses --baseline "\n$ceil,Fail\n$ceil,Crash" "list:3: $ceil is already listed on line 2"
    refuses --baseline "$ceil\n" "list:1: '$ceil' is not name,Status"
    refuses --baseline "$ceil Fail\nmath.abs.f32.v1,Fail" "list:1: .* is not name,Status"
    refuses --baseline 'Some notes\nof mine\n' "list:1: .* is not name,Status"
    refuses --baseline "#! measured $ceil forbidden=many\n" "list:1: 'forbidden=many' is not a figure"
    refuses --baseline '#! ran math.(abs|ceil.f32\n' "list:1: .* is not a list of cases"
    refuses --skips 'floor\n;ceil\n' "list:2: the pattern must be in the first column"
    refuses --baseline "# a\r\n$ceil,Failed\r\n" "list:2: 'Failed' is not a status"
    refuses --baseline "$ceil,Fail,Crash\n" "list:1: only a time in seconds may follow"
    refuses --baseline "$ceil,Fail # why\n" "list:1: 'Fail # why' is not a status"
    refuses --baseline '#! drivre 3\n' "list:1: after '#!' comes"
    refuses --baseline '\n\n\0' 'list:3: this is not a text file'
    refuses --skips 'floor\n(ceil\n' "list:2: bad pattern '\(ceil'"
    refuses --flakes '*ceil\n' "list:1: bad pattern"
    on_driver 64 "${three[@]}" --baseline nowhere
    has err 'cannot read nowhere: No such file'
}

@test "only entries that no depth has are warned about" {
    printf '%s\n' math.ceil.f32.v16,Fail math.ciel.f32.v1,Fail >known.csv
    printf '%s\n' v16 nothing >skips.txt
    on_driver 0 "${three[@]}" --baseline known.csv --skips skips.txt
    assert_equal "$(cut -d ' ' -f 3,4 err | paste -sd ' ')" "known.csv:2: 'math.ciel.f32.v1' skips.txt:2: 'nothing'"
}

@test "a listed skip is not run" {
    export FAULT=crash-launch FAULT_IN='ceil('
    mkdir lists
    echo ceil >"lists/$id-skips.txt"
    echo floor >lists/null-two-skips.txt
    on_driver 0 "${three[@]}" --skips lists
    assert_equal "$(records case .status) $(of $ceil .reason)" "pass pass skip skips file: ceil"
}

@test "a folder goes by device and version and ignores labels" {
    with_null_ceil 'trunc(a)'
    mkdir known
    echo "$ceil,Fail" >known/null-two.csv
    on_driver 1 "${three[@]}" --baseline known
    printf '%s\n' '#! driver ^no such version' "$ceil,Fail" >"known/$id.csv"
    on_driver 1 "${three[@]}" --baseline known
    has out 'knows no failure of this device and driver version'
    printf '%s\n' '#! driver .' "$ceil,Fail" >>"known/$id.csv"
    exits 0 "$gpuconform" run --driver "mine=$driver" "${three[@]}" --baseline known
    touch "known/$id-fails.txt"
    on_driver 64 "${three[@]}" --baseline known
    has err "both .* are for $id"
}

@test "one command writes and updates a baseline" {
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}"
    exits 0 "$gpuconform" baseline results -o known
    assert_equal "$(grep -v '^#!' "known/$id.csv")" "$ceil,Fail"
    on_driver 0 "${three[@]}" --baseline known

    printf '%s\r\n' '# why' math.sin.f32.v1,Fail math.abs.f32.v1,Fail "$ceil,Crash" >mine.txt
    exits 0 "$gpuconform" baseline results -o mine.txt
    has out '0 added, 1 changed, 1 removed'
    assert_equal "$(grep -v '^#!' mine.txt | paste -sd ' ')" "# why math.sin.f32.v1,Fail $ceil,Fail"

    printf '%s\n' '#! driver ^other$' math.abs.f32.v1,Fail >tied.csv
    exits 0 "$gpuconform" baseline results -o tied.csv
    assert_equal "$(grep -c '^#! driver' tied.csv) $(grep -c Fail tied.csv)" "2 2"
    on_driver 0 "${three[@]}" --baseline tied.csv
    exits 0 "$gpuconform" baseline results -o tied.csv
    has out '0 added, 0 changed, 0 removed'
}

@test "an earlier run shows a failure that gets worse or goes" {
    use_pocl
    with_ceil 'a == 1.5f ? a : ceil(a)'
    on_driver 1 "${three[@]}" -o before
    on_driver 0 "${three[@]}" --baseline before
    on_driver 0 "${three[@]}" --baseline results
    on_driver 0 "${three[@]}" --baseline results --resume
    with_ceil 'trunc(a)'
    on_driver 1 "${three[@]}" --baseline before
    has out 'a known failure got worse: forbidden rose from'
    assert_equal "$(csv failures)" "$ceil,Fail"
    without_faults
    on_driver 0 "${three[@]}" --baseline before
    has out "^FIXED $ceil"
}

@test "an earlier run shows what is no longer there" {
    local two=(-t '^math\.abs\.f(32|64)\.v1$' --no-batch)
    on_driver 0 "${two[@]}" -o before
    on_driver 1 "${two[@]}" --baseline before --without f64
    has out '^LOST  math.abs.f64.v1'
    assert_equal "$(csv failures)" math.abs.f64.v1,Missing
    junit_is_valid
    on_driver 0 "${two[@]}" --baseline before -x f64

    mkdir renamed
    sed s/math.abs.f64.v1/math.gone.f64.v1/g before/results.jsonl >renamed/results.jsonl
    on_driver 1 -t '^math\.(abs|gone)\.f(32|64)\.v1$' --no-batch --baseline renamed
    assert_equal "$(csv failures)" math.gone.f64.v1,Missing

    on_other_driver 1 "${two[@]}" --baseline before
    assert_equal "$(records fault .name)" "vanished: $id"
    on_other_driver 0 "${two[@]}" --baseline before -d two
}

@test "an earlier run with other inputs is refused" {
    on_driver 0 "${three[@]}" -o before
    on_driver 64 "${three[@]}" --baseline before --seed 2
    has err 'seed was 1 and is now 2'
    on_driver 64 "${three[@]}" --baseline before --depth full --contract portable
    has err 'depth was quick and is now full; contract was not given and is now portable'
}

@test "an earlier run knows a crash at the end but no device that does not open" {
    export FAULT=crash-close
    on_driver 1 "${three[@]}" -j1 -o before
    on_driver 0 "${three[@]}" -j3 --baseline before
    junit_is_valid
    [[ $(xpath 'string(//skipped/@message)') == 'known failure: '* ]]
    exits 0 "$gpuconform" diff before results
    export FAULT=fail-open
    on_driver 1 "${three[@]}" -j1 -o before
    on_driver 1 "${three[@]}" -j1 --baseline before
}

@test "a failure that is milder alone is no worse the next night" {
    # Only a batch has that many lines before ceil.
    with_ceil 'a == 1.5f || __LINE__ > 60 ? a : ceil(a)'
    on_pocl 1 -t "^$ceil$" --no-batch -o alone
    on_pocl 1 -t "^$ceil$" -o before
    (($(journal=before/results.jsonl of $ceil .forbidden) > $(journal=alone/results.jsonl of $ceil .forbidden)))
    on_pocl 0 -t "^$ceil$" --baseline before
}

@test "a run is resumed after it moved its own baseline aside" {
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}"
    on_driver 0 "${three[@]}" --baseline "results/$id/failures.csv"
    sed -i '$d' results/results.jsonl
    rm -r "results/${id:?}"
    on_driver 0 "${three[@]}" --baseline "results/$id/failures.csv" --resume
    has out 'Resuming: 3 results are kept'
}

@test "a folder that holds no baseline is warned about" {
    mkdir -p shards/1
    on_driver 0 "${three[@]}" --baseline shards
    has err 'warning: shards holds neither a run nor a file'
}
