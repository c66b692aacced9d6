#!/usr/bin/env bats
# Sweeps of conversions, of pairs and of inherited bounds, and fast-math builds, on real drivers.

load ../lib/common

counts() {
    records case '[.checked, .undefined // 0, .forbidden // 0, .unwritten // 0]'
}

# 127.5 and up do not fit an i8 once rounded; past 127, OpenCL promises nothing.
@test "a conversion sweep accounts for the operands that it must not run" {
    local from=$((0x42f00001)) to=$((0x43200000))
    on_pocl 0 --depth exhaustive --range "$from:$to" -t '^convert\.toi8\.f32\.rte$'
    assert_equal "$(counts)" "[$((0x42fe0000 - from + 1)),$((to - 0x42fe0000)),0,0]"
    on_lavapipe 0 --depth exhaustive -t '^convert\.tou8\.f16$' --no-batch
    assert_equal "$(counts)" "[$((0x5c00 + 0x3c00)),$((0x10000 - 0x5c00 - 0x3c00)),0,0]"
}

# bats test_tags=long
@test "a conversion sweep finds one wrong and one unwritten result of each size" {
    local from=$((0x42000005)) to=$((0x42200002)) result
    with_faults FAULT_FROM='results[gid] =' \
        FAULT_TO='if (as_uint(operand) != 0x42123457) results[gid] = (as_uint(operand) == 0x42200002) +'
    for result in i8 i16 f64; do
        on_pocl 1 --depth exhaustive --range "$from:$to" -t "^convert\.to$result\.f32$"
        assert_equal "$(counts)" "[$((to - from + 1)),0,2,1]"
        assert_equal "$(records case '.worst[].inputs')" 'bits:0x42123457 bits:0x42200002'
    done
}

# Each of these results is wrong, and one in the middle is the most wrong.
# bats test_tags=long
@test "a case shows its furthest values and not its first" {
    with_faults FAULT_FROM='results[gid] = as_ushort(converted);' \
        FAULT_TO='results[gid] = as_ushort(converted) ^ (operand == 64 ? 8 : 1);'
    on_pocl 1 --no-batch -t '^convert\.toi16\.f32$'
    assert_equal "$(records case '.worst[0].what')" 'i16(0x1p+6)'
    on_pocl 1 --depth exhaustive --range 0x42000000:0x42ffffff -t '^convert\.toi16\.f32$'
    assert_equal "$(records case '[.worst[] | .rank]')" '[8,1,1,1]'
    for shard in 1 2 3; do
        on_pocl 1 --depth exhaustive --range 0x3e000000:0x44ffffff -t '^convert\.toi16\.f32$' \
            --shard "$shard/3" -o "part$shard"
    done
    exits 1 "$gpuconform" report part1 part2 part3 -o results
    assert_equal "$(records case '.worst[0].what')" 'i16(0x1p+6)'
}

@test "a sweep shows its furthest deviation where nothing is promised" {
    with_faults FAULT_FROM='native_exp(x)' FAULT_TO='(exp(x) * (x == 1.75f ? 2 : 1.001f))'
    on_pocl 77 --depth exhaustive --range 0x3f800000:0x3fffffff -t '^math\.native_exp\.f32\.v1$'
    assert_equal "$(records case '.deviating[0] | [.what, .ulp > 1e6]')" '["native_exp(0x1.cp+0)",true]'
}

# Vulkan's contract lets frexp flush its operand. This one flushes it for the exponent alone.
@test "both results of one call are judged together" {
    local halves=(--no-batch --contract vulkan -t '^math\.frexp(_exp)?\.f32\.v1$')
    on_pocl 0 "${halves[@]}"
    with_faults FAULT_FROM='frexp(x, &stored)' \
        FAULT_TO='({ int e; float m = frexp(x, &e); stored = e * isnormal(x); m; })'
    on_pocl 1 "${halves[@]}"
    assert_equal "$(problems)" 'math.frexp.f32.v1=fail math.frexp_exp.f32.v1=fail'
    has out 'frexp\(.*\) \[with frexp_exp 0\] = '
}

# bats test_tags=long
@test "a sweep of pairs finds one wrong result" {
    local pairs=(--depth exhaustive --range 0x3f7ffff3:0x3f930000 -t '^math\.fmax\.bf16\.v1\.viaf32$')
    on_pocl 0 "${pairs[@]}"
    assert_equal "$(counts)" "[$((0x3f930000 - 0x3f7ffff3 + 1)),0,0,0]"
    with_faults FAULT_FROM='fmax(x, y)' FAULT_TO='(x == 1.125f && y == 3 ? x : fmax(x, y))'
    on_pocl 1 "${pairs[@]}"
    assert_equal "$(records case '[.forbidden, .worst[].inputs]')" '[1,"bits:0x3f90,bits:0x4040"]'
}

@test "a sweep counts millions of wrong or unwritten results" {
    local roots=(--depth exhaustive --range 0x3f800000:0x3fbfffff -t '^math\.sqrt\.f32\.v1$')
    with_faults FAULT_FROM=' sqrt(x)' FAULT_TO=' (as_float(as_uint(sqrt(x)) + (as_uint(x) & 1) * 5))'
    on_pocl 1 "${roots[@]}"
    assert_equal "$(counts)" '[4194304,0,2097152,0]'
    with_faults FAULT=drop-launch FAULT_FROM=nothing
    on_pocl 1 "${roots[@]}"
    assert_equal "$(records case '[.checked, .forbidden > 4000000]')" '[4194304,true]'
}

# bats test_tags=long
@test "a sweep depends on neither cores nor the driver's modes" {
    local tangents=(--depth exhaustive --range 0x007f0000:0x00afffff -t '^math\.tan\.f32\.v1$') first
    local facts='[.checked, .undefined, .deviates, (.max_ulp * 100 | round), (.binades.ulp | length)]'
    on_pocl 0 "${tangents[@]}"
    first=$(records case "$facts")
    with_faults FAULT=change-modes
    exits 0 taskset -c "$(taskset -pc $$ | grep -oE '[0-9]+$')" "$gpuconform" run --driver "$pocl" "${tangents[@]}"
    assert_equal "$(records case "$facts")" "$first"
}

# Past 88.72, exp(x) in tanh's formula overflows.
@test "a sweep of an inherited bound is undefined where its formula overflows" {
    on_lavapipe 0 --depth exhaustive --range 0x42af0000:0x42efffff -t '^math\.tanh\.f32\.v1$'
    assert_equal "$(records case '[.checked + .undefined, .checked > 65536, .checked < 160000]')" '[4259840,true,true]'
}

# bats test_tags=long
@test "a fast case is built fast and held to the looser table" {
    local sines=(-t '^math\.sin\.f32\.v1(\.fast)?$' --no-batch)
    with_faults FAULT_FROM=' sin(x)' FAULT_TO=' (sin(x) + 0x1p-12f)'
    on_pocl 1 "${sines[@]}"
    assert_equal "$(problems)" math.sin.f32.v1=fail
    assert_equal "$(of math.sin.f32.v1.fast '.deviates > 1000')" true
    with_faults FAULT_FROM='result = sin(x);' FAULT_TO='result = sin(x);
#ifdef __FAST_RELAXED_MATH__
result += 0x1.01p-11f;
#endif
'
    on_pocl 1 "${sines[@]}"
    assert_equal "$(problems)" math.sin.f32.v1.fast=fail
    has out 'Unsafe Math Optimizations'
}

@test "a native function has no bound but can deviate" {
    local native=(-t '^math\.native_exp\.f32\.v1$' --no-batch)
    with_faults FAULT_FROM='native_exp(x)' FAULT_TO='(exp(x) * 1.001f)'
    on_pocl 77 "${native[@]}"
    assert_equal "$(records case '[.status, .checked, .deviates > 1000]')" '["skip",0,true]'
    on_pocl 1 "${native[@]}" --contract portable
}

# It flushes subnormals, which its contract allows. docs/findings.md has the faults.
# bats test_tags=long
@test "rusticl fails just where it is wrong" {
    needs_backend opencl
    compgen -G '/usr/lib/*/libRusticlOpenCL.so.1' >rusticl.icd || skip "rusticl is not installed"
    RUSTICL_ENABLE=llvmpipe "$gpuconform" run --driver rusticl.icd -t '^math\.\w+\.f32\.v1$' >out || true
    [[ $(records device .driver_version) == 22.3.* ]] || skip "the faults of this rusticl have not been examined"
    assert_equal "$(problems)" "$(printf 'math.%s.f32.v1=fail\n' cospi erfc fma fract lgamma lgamma_r lgamma_r_sign \
        remainder rootn sinpi tanpi tgamma | paste -sd ' ')"
}
