#!/usr/bin/env bats
# A long run holds no more at its end than near its start.

load ../lib/common

with_gauge() {
    if ldd "$gpuconform" | grep -q 'lib[at]san' || grep -q '__[at]san_init' "$gpuconform"; then
        skip "a sanitizer keeps its own heap"
    fi
    export LD_PRELOAD=$build/tests/.libs/gauge.so GAUGE=$PWD/gauge
    # What these allocators keep for later would count as held.
    export GLIBC_TUNABLES=glibc.malloc.tcache_count=0 G_SLICE=always-malloc
}

# is_flat BYTES: of the gauge's lines on standard input, the last third holds no more than the
# second, but for BYTES a line. Each third counts by its least, since drivers free things late.
is_flat() {
    awk -v bytes="$1" '{ line[NR] = $0 }
        END {
            for (n = 1; n <= NR; n++) {
                split(line[n], held)
                third = int(3 * (n - 1) / NR)
                for (i = 3; i <= 6; i++)
                    if (!((third, i) in least) || held[i] < least[third, i]) least[third, i] = held[i]
            }
            split("- - bytes descriptors threads mappings", what)
            allowed[3] = bytes * NR / 3
            allowed[6] = 2
            for (i = 3; i <= 6; i++) {
                print held[1], what[i] ":", least[1, i], "then", least[2, i], "in", NR, "messages"
                grew += least[2, i] - least[1, i] > allowed[i]
            }
            exit NR < 30 || grew
        }' || fail "it grew, or did too little"
}

# A cheap case of every suite.
each_suite=(-t '^(args\.struct\.i8\.i64\.natural|atomic\.add\.u32\.local|bitpack\.load\.u32\.struct)$'
    -t '^(convert\.tof32\.u32|cumsum\.inclusive\.i32\.primes|integer\.add\.u32\.loads)$'
    -t '^(jit\.launch\.u32\.tail|limits\.max\.f32\.buffer|math\.abs\.f32\.v1)$'
    -t '^(reduce\.argmin\.f32\.shared\.primes|slice\.pad\.f32\.negative|texture\.pitch\.f32\.upload)$'
    -t '^(user\.square\.f32|vision\.max_pool\.f32\.nchw\.uneven)$'
    --cases "$source_dir/examples/cases/square.yaml")

# A driver keeps something for each new kernel, so each case is compared with its own repeats.
repeats_are_flat() {
    local reply
    with_gauge
    "$1" 0 "${each_suite[@]}" --no-batch -j1 --repeat 45
    grep '^gpuconform .*"run"' gauge | is_flat 16
    awk '$1 == "gpuconform-worker" && /"pass"/ { file = "case" int(runs / 45); runs++; print >file }' gauge
    assert_equal "$(find . -name 'case*' | wc -l)" 14
    for reply in case*; do
        is_flat 256 <"$reply"
    done
}

@test "repeated cases on PoCL" {
    repeats_are_flat on_pocl
}

@test "repeated cases on lavapipe" {
    repeats_are_flat on_lavapipe
}

@test "many programs" {
    with_gauge
    export MESA_SHADER_CACHE_DISABLE=true
    on_lavapipe 0 -t '^args\.order\.i(8|16)\.' --no-batch -j1
    grep '^gpuconform-worker .*"pass"' gauge >programs
    # The driver keeps under a kilobyte for each, and now and then takes a block of 64.
    is_flat 16384 <programs
    awk 'NR > 1 { print $3 - before } { before = $3 }' programs | sort -n >steps
    (($(sed -n "$(($(wc -l <steps) / 2))p" steps) < 2048)) || fail "each program leaves: $(xargs <steps)"
}

@test "many workers that crash" {
    with_gauge
    with_faults FAULT=crash-build
    on_pocl 1 -t '^args\.order\.i(8|16)\.' --no-batch -j1
    grep '^gpuconform .*"build"' gauge | is_flat 4096
}
