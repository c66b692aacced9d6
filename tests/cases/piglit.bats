#!/usr/bin/env bats
# piglit's OpenCL program tests as cases, and as reproducers.

load ../lib/common

here=$source_dir/tests/cases/piglit

smallest() {
    cat <<'END'
/*!
[config]
kernel_name: one
[test]
name: A + b
global_size: 1 0 0
arg_out: 0 buffer int[1] 1
!*/
kernel void one(global int *out) { *out = 1; }
END
}

# built NAME SETTING SOURCE: a test that only builds.
built() {
    printf '/*!\n[config]\n%s\n!*/\n%s\n' "$2" "$3" >"$1.cl"
}

# The cases whose names do not say their status, as pass_kept or fail_accepted do.
misjudged() {
    records case '"\(.status)=\(.case)" | select(test("^(\\w+)=.*\\.\\1_") | not)'
}

@test "a folder's piglit tests are named by their paths, and its plain kernels are left out" {
    mkdir -p tests/Sub-folder
    smallest >tests/a-b.cl
    { printf '\xef\xbb\xbf'; smallest | sed 's/$/\r/'; } >tests/a_b.cl
    smallest | sed '7a [test]\nname: a - b\n[test]' >tests/Sub-folder/c.cl
    smallest | tr '\n' '\r' >tests/cr.cl
    printf '/*! Doxygen !*/\nkernel void k(void) {}\n' >tests/plain.cl
    ln -s absent tests/dangling.cl
    printf '[config]\nprogram_source_file: plain.cl\n' >tests/d.program_test
    exits 0 "$gpuconform" check tests/
    assert_equal "$(paste -sd ' ' out)" "$(printf 'user.%s\n' a_b.a_b a_b_2.a_b cr.a_b d.build sub_folder.c.{a_b,a_b_2,one} | paste -sd ' ')"
    exits 0 "$gpuconform" check tests/Sub-folder/c.cl
    has out '^user\.c\.a_b$'
    exits 64 "$gpuconform" check tests/plain.cl
    has err 'plain.cl:1: the file has no piglit config comment'
    smallest | iconv -t UTF-16 >tests/wide.cl
    exits 64 "$gpuconform" check tests/
    has err 'wide.cl.*not UTF-8'
}

@test "a mistake in a piglit test is reported with its line" {
    while IFS='|' read -r change line words; do
        smallest | sed "$change" >bad.cl
        exits 64 "$gpuconform" check bad.cl
        grep -qF -- "bad.cl:$line: " err && grep -qF -- "$words" err || fail "after $change"
    done <<'END'
s/global_size/global_sise/|6|did you mean 'global_size'?
s/test]/tests]/|4|did you mean 'test'?
2d|2|must stand under [config] or [test]
4a [config]|5|one [config] must come before
3d|3|no 'kernel_name'
s/^!\*/*/|1|does not end with !*/
s/1 0 0/1/|6|three numbers
s/1 0 0/0 0 0/|4|'global_size' is 0 in dimension 1
s/int\[1\] 1/int[2] 1/|7|wrong length: 1 values, but 2 are needed
s/int\[1\] 1/int[1] 1.5/|7|'1.5' is not a value of type int
s/int\[1\] 1/uint[1] -1/|7|'-1' is not a value of type uint
s/int\[1\] 1/int5[1] 1/|7|unknown type 'int5'
s/int\[1\] 1/int[1] random/|7|with its values
s/int\[1\] 1/& tolerance 1 ulp/|7|has no 'ulp'
s/int\[1\] 1/long16[999999999] repeat 1/|7|larger than the limit
s/arg_out: 0/arg_out: 1/|4|no argument 0
s/arg_out: 0/arg_out: 256/|7|from 0 to 255
7p|8|duplicate 'arg_out' 0; it is also on line 7
7a arg_in: 0 buffer char[1] 1|8|of the same size
7a 2 3|8|neither 'key: value' nor a [section]
3a expect_build_fail: true|5|has no [test]
3a device_regex: (a|4|'device_regex' is not a POSIX regular expression
3a platform_regex: [a|4|'platform_regex' is not a POSIX regular expression
3a device_regex: a{999}{999}{999}|4|1024 repeats
3a program_source_file: other.cl|2|more than one program
END
    { smallest | head -n 6; printf 'arg_in: 0 buffer int[1] repeat'; yes ' 1' | head -n 2000000 | tr -d '\n' || true; echo ' !*/'; } >long.cl
    exits 64 "$gpuconform" check long.cl
    has err 'long.cl:7: more than the limit of 2000000 values'
}

@test "piglit's values and comparisons keep their meaning" {
    on_pocl 1 --cases "$here" -t '^user\.'
    assert_equal "$(misjudged)" ""
    assert_equal "$(records case .case | wc -w)" "$(cat "$here"/* | grep -c '^\[test\]')"
    assert_equal "$(of user.images.skip_bgra .skip_kind)" harness
    assert_equal "$(records case 'select(.deviates > 0) | [.case, .checked, .deviates, .deviating[0].got]')" \
        '["user.verdicts.pass_overlooked",4,3,"inf"]'
}

@test "piglit's requirements and tests of the build keep their meaning" {
    mkdir -p root/tests root/headers
    echo '#define FOUND' >root/headers/found.h
    cd root/tests
    built pass_refused 'expect_build_fail: true' 'wrong'
    built fail_accepted 'expect_build_fail: true' ''
    built error_refused '' 'wrong'
    built pass_chosen $'clc_version_max: 11\nplatform_regex: ^[[:upper:]]ortable\nrequire_platform_extensions: cl_khr_icd\nbuild_options: -I headers' \
        $'#include "found.h"\n#if __OPENCL_C_VERSION__ != 110 || !defined FOUND\n#error\n#endif'
    built skip_version 'clc_version_min: 40' 'wrong'
    built skip_device 'device_regex: ^none$' 'wrong'
    built skip_platform 'platform_regex: ^none$' 'wrong'
    built skip_extension $'require_device_extensions: cl_khr_fp64 cl_none_such\nexpect_build_fail: true' 'wrong'
    built skip_platform_extension 'require_platform_extensions: cl_none_such' 'wrong'
    printf '[config]\n[program binary]\n0123\n' >skip_binary.program_test
    cd ../..
    on_pocl 1 --cases root/tests -t '^user\.'
    assert_equal "$(misjudged)" ""
    assert_equal "$(records case .case | wc -w)" 10
}

# reproduced CASE: the case's bug as o/repro.cl, which fails with the fault and passes without it.
# PIGLIT_TESTER names piglit's cl-program-tester, which must then agree.
reproduced() {
    on_pocl 1 -j1 --no-batch -t "^${1//./\\.}\$"
    exits 0 "$gpuconform" repro results -o o --format piglit
    (($(wc -l <o/repro.cl) <= 40))
    local status
    for status in 1 0; do
        on_pocl "$status" --cases o/repro.cl -t '^user\.' -o "back$status"
        [[ ! -v PIGLIT_TESTER ]] || OCL_ICD_VENDORS=$pocl exits "$status" "$PIGLIT_TESTER" o/repro.cl
        without_faults
    done
}

# bats test_tags=long
@test "a reproducer for one value uses piglit's own comparison" {
    with_ceil 'a == 1.5f ? a : ceil(a)'
    reproduced math.ceil.f32.v1
    has o/repro.cl '^arg_out: 0 buffer float\[1\] 0x1p\+1$'
}

# bats test_tags=long
@test "a reproducer checks on the device what piglit cannot compare" {
    with_ceil 'a == -0.5f ? 0.0f : ceil(a)'
    reproduced math.ceil.f32.v1
    has o/repro.cl '^arg_out: . buffer uint\[1\] 0x80000000 '
}

# bats test_tags=long
@test "no piglit reproducer is written for a value that neither piglit nor one group can check" {
    smallest | sed 's/1 0 0/2 0 0/; s/int\[1\] 1/int[2] 1 2/; s/\*out = 1/out[get_global_id(0)] = 1/' >two.cl
    on_pocl 1 --cases two.cl -t '^user\.'
    exits 77 "$gpuconform" repro results -o o --format piglit
    has err 'needs several work-groups'
    [[ ! -e o ]]
}

@test "repro says that an expected failure which passed has no wrong value" {
    smallest | sed '3a expect_test_fail: true' >passes.cl
    on_pocl 1 --cases passes.cl -t '^user\.'
    exits 77 "$gpuconform" repro results -o o
    has err 'no one value is wrong.*expect_test_fail'
}
