#!/usr/bin/env bats
# Splitting a run, and merging runs.

load ../lib/common
load ../lib/null

three+=(--no-batch)

run_shards() {
    local shard
    for ((shard = 1; shard <= $1; shard++)); do
        "$gpuconform" run --driver "$driver" "${@:2}" --shard "$shard/$1" -o "shard$shard" || (($? == 1))
    done
}

@test "shards hold every case once in like amounts" {
    local shard count
    for shard in 1 2 3 4 5 6 7; do
        "$gpuconform" list --depth full --shard $shard/7 >list$shard
    done
    "$gpuconform" list --depth full >all
    assert_equal "$(LC_ALL=C sort list? | cksum)" "$(cksum <all)"
    for shard in list?; do
        count=$(wc -l <"$shard")
        ((count * 7 * 4 > $(wc -l <all) * 3 && count * 7 * 4 < $(wc -l <all) * 5))
    done
}

@test "the shard comes from GitLab or Slurm only when asked" {
    local second
    second=$("$gpuconform" list --shard 2/3)
    assert_equal "$(CI_NODE_INDEX=2 CI_NODE_TOTAL=3 "$gpuconform" list --shard auto)" "$second"
    assert_equal "$(CI_NODE_INDEX=2 CI_NODE_TOTAL=3 "$gpuconform" list)" "$("$gpuconform" list)"
    assert_equal "$(CI_NODE_TOTAL=1 "$gpuconform" list --shard auto)" "$("$gpuconform" list)"
    exits 64 env CI_NODE_INDEX=4 CI_NODE_TOTAL=3 "$gpuconform" list --shard auto
    CI_NODE_INDEX=2 CI_NODE_TOTAL=3 on_driver 0 "${three[@]}"
    assert_equal "$(records case .status)" "pass pass pass"

    in_array() {
        SLURM_ARRAY_TASK_ID=$1 SLURM_ARRAY_TASK_MIN=$2 SLURM_ARRAY_TASK_MAX=$3 \
            SLURM_ARRAY_TASK_STEP=$4 SLURM_ARRAY_TASK_COUNT=$5 "$gpuconform" list "${@:6}"
    }
    assert_equal "$(in_array 1 0 2 1 3)" "$("$gpuconform" list)"
    assert_equal "$(in_array 1 0 2 1 3 --shard auto)" "$second"
    assert_equal "$(in_array 15 10 20 5 3 --shard auto)" "$second"
    assert_equal "$(in_array 3 1 7 1 3 --shard 2/3)" "$second"
    exits 64 in_array 3 1 7 1 3 --shard auto
    has err 'the Slurm array is irregular'
    exits 64 in_array 3 3 3 1 1 --shard auto
    for shard in 0/3 4/3 2 1/0 a/b 1/2/3 ''; do
        exits 64 "$gpuconform" list --shard "$shard"
    done
}

@test "merged shards are the whole run even with empty ones" {
    with_null_ceil 'trunc(a)'
    on_driver 1 "${three[@]}" --require one -o whole
    run_shards 5 "${three[@]}" --require one
    assert_equal "$(grep -L '"record":"case"' shard?/results.jsonl | wc -l)" 2
    exits 1 "$gpuconform" report shard? -o results
    assert_equal "$(verdicts results)" "$(verdicts whole)"
    assert_equal "$(records end .record)$(records fault .name)" end
    cmp {whole,results}/null-one/failures.csv
    junit_is_valid
    on_driver 0 "${three[@]}" --baseline results --shard 1/2 -o next
    on_driver 64 "${three[@]}" --baseline shard1 -o next
}

@test "an empty shard exits 0 and the merge applies require" {
    local skipped=(-t '^math\.abs\.f64\.v1$' --without f64)
    on_driver 0 "${skipped[@]}" --require one --shard 1/2 -o shard1
    on_driver 0 "${skipped[@]}" --require one --shard 2/2 -o shard2
    exits 1 "$gpuconform" report shard? -o results
    assert_equal "$(records fault .name)" "require one"
}

# bats test_tags=long
@test "a sweep is cut into ranges and put together again" {
    use_pocl
    local sweep=(-t '^math\.(ceil|exp)\.f32\.v1$' --depth exhaustive --range 0x3f000001:0x40ffff00)
    with_ceil 'a == 0.75f || a > 7.9f ? a : ceil(a)'
    on_driver 1 "${sweep[@]}" -o whole
    run_shards 5 "${sweep[@]}"
    (($(cat shard?/results.jsonl | grep -c '"part"') >= 4))
    exits 1 "$gpuconform" report shard? -o results
    assert_equal "$(verdicts results)" "$(verdicts whole)"
    assert_equal "$(records fault .name)" ""

    # A known failure is in some ranges only, and the others are no improvement.
    exits 0 "$gpuconform" baseline whole -o known.csv
    run_shards 5 "${sweep[@]}" --baseline known.csv
    exits 0 "$gpuconform" report shard? -o results

    sed -i -E 's/("part":"0x[0-9a-f]*):[^"]*/\1:0x3f000002/' shard?/results.jsonl
    exits 1 "$gpuconform" report shard? -o results
    has out 'its ranges do not cover its inputs exactly once'
}

@test "a shard that is missing doubled unfinished or foreign is named" {
    run_shards 3 "${three[@]}"
    exits 0 "$gpuconform" report shard? -o results
    exits 1 "$gpuconform" report shard1 -o results
    has out 'shards of null-one: missing: shard 2/3, 3/3'
    assert_equal "$(records end .record)" ""
    junit_is_valid
    mkdir never-began
    exits 1 "$gpuconform" report shard1 never-began shard3 -o results
    has out 'missing: shard 2/3$'
    exits 1 "$gpuconform" report shard? shard2 -o results
    has out 'shard 2/3 of null-one: it is there twice'

    on_driver 0 "${three[@]}" --shard 2/3 --seed 9 -o foreign
    exits 1 "$gpuconform" report shard1 foreign shard3 -o results
    has out 'does not belong with .*: seed was 1 and is now 9'
    mkdir lossy doubled
    grep -v '"record":"case"' shard2/results.jsonl >lossy/results.jsonl
    exits 1 "$gpuconform" report shard1 lossy shard3 -o results
    has out 'shard 2/3: lossy/results.jsonl is incomplete: 0 of 1 cases'
    sed -i '/"record":"plan"/d' lossy/results.jsonl
    exits 1 "$gpuconform" report shard1 lossy shard3 -o results
    has out '2 have a result, but 3 were selected'
    sed '/"record":"case"/p' shard2/results.jsonl >doubled/results.jsonl
    exits 1 "$gpuconform" report shard1 doubled shard3 -o results
    has out 'it has more than one result'
}

@test "other machines and nights are merged side by side" {
    on_driver 0 "${three[@]}" -o monday
    on_driver 0 "${three[@]}" -o tuesday
    on_driver 0 -t '^math\.sqrt\.f32\.v1$' --no-batch -o more
    on_other_driver 0 "${three[@]}" -o elsewhere
    exits 0 "$gpuconform" report monday more tuesday elsewhere -o results
    assert_equal "$(records device .id)" "null-one null-one-run2 null-two"
    assert_equal "$(cat results/*/results.csv | wc -l) $(wc -l <results/null-one/results.csv)" "10 4"
    junit_is_valid

    cp results/junit.xml before.xml
    rm results/junit.xml
    exits 0 "$gpuconform" report results -o results
    cmp before.xml results/junit.xml
    exits 64 "$gpuconform" report results monday -o results
}

@test "the Slurm merge does not pass off old results for a refused shard" {
    export GPUCONFORM=$gpuconform SLURM_ARRAY_TASK_ID=1
    local jobs=$source_dir/nightly/slurm
    local shard=(bash "$jobs/shard.sbatch" night 1 --driver "$driver" "${three[@]}")
    exits 0 "${shard[@]}"
    exits 64 "${shard[@]}" --seed 2
    exits 1 bash "$jobs/merge.sbatch" night
    has err 'Shard 1 refused to run'
    exits 0 "${shard[@]}"
    exits 0 bash "$jobs/merge.sbatch" night
}
