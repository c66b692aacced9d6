#!/usr/bin/env bash
# Times `report` on eight shards made of copies of a real run's records, beside parsing them alone.
# Usage: merge.sh PROGRAM RUN-FOLDER [RECORDS...]
set -euo pipefail

program=$1 journal=$2/results.jsonl
sizes=("${@:3}")
((${#sizes[@]})) || sizes=(250000 500000 1000000)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
read -ra flags < <(pkg-config --cflags --libs jansson)
cc -O2 -o "$scratch/parse" "$(dirname "$0")/parse_lines.c" "${flags[@]}"

# Each copy gives the cases new names, and goes to the next shard.
make_shards() {
    local shard
    rm -rf "$scratch"/shard? "$scratch/merged"
    for shard in 1 2 3 4 5 6 7 8; do
        mkdir "$scratch/shard$shard"
        {
            jq -c "select(.record == \"run\" or .record == \"device\") | del(.selected) |
                   if .shard then .shard = \"$shard/8\" else . end" "$journal"
            awk -v shard=$shard -v wanted=$(($1 / 8)) '
                /^{"record":"case"/ { cut = index($0, "\",\"status\""); n++
                                      head[n] = substr($0, 1, cut - 1); tail[n] = substr($0, cut)
                                      split(head[n], words, "\""); device[n] = words[8]; name[n] = words[12] }
                END { for (i = 0; i < wanted; i++) {
                          k = i % n + 1; copy = ".s" shard "c" int(i / n)
                          print head[k] copy tail[k]
                          plan[device[k]] = plan[device[k]] ",\"" name[k] copy "\""
                          if (i % 2000 == 1999 || i == wanted - 1)
                              for (id in plan) {
                                  print "{\"record\":\"plan\",\"device\":\"" id "\",\"cases\":[" substr(plan[id], 2) "]}"
                                  delete plan[id]
                              }
                      } }' "$journal"
            echo '{"record":"end"}'
        } >"$scratch/shard$shard/results.jsonl"
    done
}

# Prints the command's CPU seconds and peak megabytes.
measure() {
    env time -q -f '%U %S %M' -o "$scratch/time" "$@" >/dev/null || (($? == 1))
    awk '{ print $1 + $2, int($3 / 1024) }' "$scratch/time"
}

printf '%9s %9s %9s %7s %9s\n' records parsing report ratio memory
for size in "${sizes[@]}"; do
    make_shards "$size"
    read -r parsing _ < <(cat "$scratch"/shard?/results.jsonl | measure "$scratch/parse")
    read -r merging memory < <(measure "$program" report "$scratch"/shard? -o "$scratch/merged")
    [[ $(grep -c '^{"record":"case"' "$scratch/merged/results.jsonl") == $((size / 8 * 8)) ]]
    awk -v n="$size" -v a="$parsing" -v b="$merging" -v m="$memory" \
        'BEGIN { printf "%9d %7.1f s %7.1f s %7.2f %6d MB\n", n, a, b, b / a, m }'
done
