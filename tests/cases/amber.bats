#!/usr/bin/env bats
# Amber's scripts as cases.

load ../lib/common

scripts=$source_dir/tests/cases/amber

# Each row has a verdict, a buffer x with its contents, and what is expected of it. The buffer y
# holds the floats 1 and 0, and z holds the int64 2^53.
comparisons() {
    cat <<'END'
pass|double DATA 1.000000009 END|IDX 0 EQ 1
fail|double DATA 1.000000011 END|IDX 0 EQ 1
fail|float DATA 1.0000001 END|IDX 0 EQ 1
pass|float DATA 0.1 -0.0 nan END|IDX 0 EQ 0.1 0 nan
fail|float DATA nan END|IDX 0 TOLERANCE 100 EQ 1
fail|float DATA 1 END|IDX 0 TOLERANCE 1% EQ 1.0e39
pass|float DATA 101 END|IDX 0 TOLERANCE 1% EQ 100
fail|float DATA 100 END|IDX 0 TOLERANCE 1 % EQ 99
pass|int32 DATA -1 END|IDX 0 TOLERANCE 2 EQ 1
fail|vec2<int32> DATA 1 4 END|IDX 0 TOLERANCE 2 9 EQ 1 1
fail|uint64 DATA 9007199254740993 END|IDX 0 EQ 9007199254740992
pass|uint64 DATA -1 END|IDX 0 GT 18446744073709551614
pass|int8 DATA -1 END|IDX 0 LT 0
fail|uint8 DATA -1 END|IDX 0 LT 255
pass|uint8 DATA -1 END|IDX 0 LE 0xff
fail|int16 DATA 5 END|IDX 0 GT 5
pass|int16 DATA 5 END|IDX 0 GE 5
fail|float DATA nan END|IDX 0 GE 5
fail|double DATA 1.000000009 END|IDX 0 NE 1
fail|int32 DATA 1 2 END|IDX 0 NE 2 2
pass|float DATA 1 END|IDX 0 NE nan
pass|float16 DATA 1.0009 0.00001 END|IDX 0 EQ 1 0
fail|float16 DATA 0.1 END|IDX 0 EQ 0.1
pass|vec3<float> DATA 1 2 3 4 5 6 END|IDX 16 EQ 4 5
fail|mat2x3<float> DATA 1 2 3 4 5 6 END|IDX 0 EQ 1 2 3 0
pass|float DATA 1 0 END|EQ_BUFFER y
fail|float DATA 1 -0.0 END|EQ_BUFFER y
pass|float DATA 2 7 END|RMSE_BUFFER y TOLERANCE 5
fail|float DATA 2 7 END|RMSE_BUFFER y TOLERANCE 4.99
fail|float DATA nan 0 END|RMSE_BUFFER y TOLERANCE 5
pass|float DATA 0.1 0.9 END|RMSE_BUFFER y TOLERANCE 0.9
fail|int64 DATA 9007199254740993 END|RMSE_BUFFER z TOLERANCE 0
pass|int64 DATA -1 END|RMSE_BUFFER z TOLERANCE 1.0e16
pass|float DATA 1 -0 END|EQ_BUFFER y
pass|float SIZE 2 FILL 1|IDX 0 EQ 0 0
pass|int32 SIZE 2 FILL 1.5|IDX 0 EQ 0 0
pass|float SIZE 2 SERIES_FROM 1.0 INC_BY 1|IDX 0 EQ 1 1
pass|vec2<float> SIZE 1 FILL 1.0|IDX 0 EQ 1 1
pass|R32G32_SFLOAT SIZE 1 FILL 1.0|IDX 0 EQ 0 0
pass|R32G32B32_UINT DATA 1 2 3 4 5 6 END|IDX 16 EQ 4
pass|float16 DATA 65536.0 -65536.0 98304.0 END|IDX 0 EQ 65536 -65536 98304
pass|float16 DATA 98304.0 END|IDX 0 EQ nan
fail|float16 DATA 65504.0 END|IDX 0 EQ 65536
pass|float16 DATA 65504.0 65536.0 END|IDX 0 TOLERANCE 32 EQ 65536 65536
fail|float16 DATA 98304.0 END|IDX 0 GT 1
END
}

@test "comparisons mean what they mean in Amber" {
    mkdir table
    local row=0
    while IFS='|' read -r verdict buffer expected; do
        row=$((row + 1))
        printf '%s\n' '#!amber' "BUFFER x DATA_TYPE $buffer" 'BUFFER y DATA_TYPE float DATA 1 0 END' \
            'BUFFER z DATA_TYPE int64 DATA 9007199254740992 END' "EXPECT x $expected" >"table/$verdict$row.amber"
    done < <(comparisons)
    on_lavapipe 1 --cases table -t '^user\.'
    assert_equal "$(records case 'select(.case[5:9] != .status).case')" ""
    has out "^$row cases"
    has out 'the f32 at byte 16 of x = 4, exact 0'
    has out 'exact more than 5'
    has out 'clause: .*table/fail2.amber:5'
}

@test "scripts run on Vulkan, and their OpenCL C on OpenCL" {
    on_lavapipe 0 --cases "$scripts" -t '^user\.'
    assert_equal "$(records case '"\(.case):\(.status):\(.checked)"')" \
        "user.assembly:pass:2 user.image:pass:5 user.opencl:skip:0 user.steps:pass:15 user.steps_vkscript:pass:10"
    on_pocl 0 --cases "$scripts/opencl.amber" -t '^user\.' -o opencl
    has out '1 pass'
}

@test "a script that cannot run is a skip, and does not stop its folder" {
    mkdir folder
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$scripts/assembly.amber"; } >folder/windows.amber
    tr '\n' '\r' <"$scripts/assembly.amber" >folder/mac.amber
    grep -v EXPECT "$scripts/assembly.amber" >folder/silent.amber
    grep -v RUN folder/silent.amber >folder/idle.amber
    sed 's/SPIRV-ASM/HLSL/' "$scripts/assembly.amber" >folder/hlsl.amber
    sed '1a DEVICE_EXTENSION VK_KHR_cooperative_matrix' "$scripts/assembly.amber" >folder/needy.amber
    printf '#!amber\nSAMPLER s\nPIPELINE graphics p\nEND\n' >folder/draw.amber
    printf '[vertex shader passthrough]\n' >folder/draw.vkscript
    on_lavapipe 0 --cases folder -t '^user\.'
    records case '"\(.case) \(.status) \(.reason)"' >found
    has found 'user.windows pass'
    has found 'user.mac pass'
    has found 'user.silent pass'
    has found 'user.idle skip the script runs nothing and expects nothing'
    has found 'user.hlsl skip a compiler for HLSL: .*folder/hlsl.amber:2 '
    has found 'user.needy skip [a-z: ]*VK_KHR_cooperative_matrix'
    has found 'user.draw skip a graphics pipeline: .*folder/draw.amber:3 '
    has found 'user.draw_vkscript skip a graphics pipeline'
}

@test "a name does not depend on the order of the folders" {
    mkdir -p all/{a,b}
    cp "$scripts/assembly.amber" all/a
    cp "$scripts/assembly.amber" all/b
    exits 64 "$gpuconform" check all/a all/b
    has err 'b/assembly.amber: this file and .*a/assembly.amber would both be named user.assembly;'
    exits 0 "$gpuconform" check all
    assert_equal "$(paste -sd ' ' out)" 'user.a.assembly user.b.assembly'
}

# bats test_tags=long
@test "a fault in one value becomes a short script, which fails until the value is right" {
    on_lavapipe 1 -t '^math\.(exp|frexp)\.f32\.v1$' -t '^jit\.nesting\.u32\.if120$'
    exits 0 "$gpuconform" repro results -t '^math\.exp' -o glsl --format amber
    (($(wc -l <glsl/repro.amber) <= 40))
    on_lavapipe 1 --cases glsl -t '^user\.' -o wrong
    sed -i 's/exp(x)/0.9557915/' glsl/repro.amber
    on_lavapipe 0 --cases glsl -t '^user\.' -o right
    has out '1 pass'

    exits 0 "$gpuconform" repro results -t nesting -o module --format amber
    has module/repro.amber 'SPIRV-BIN .* FILE kernel.spv'
    on_lavapipe 1 --cases module -t '^user\.' -o again

    exits 77 "$gpuconform" repro results -t frexp -o none --format amber
    has err "no comparison of Amber's allows just these values of f32: .-0, 0. or 0x1p-1"
    [[ ! -e none ]]
}

@test "a script's own failure is written as a script again" {
    sed 's/DATA 7 /DATA 8 /' "$scripts/assembly.amber" >eight.amber
    on_lavapipe 1 --cases eight.amber -t '^user\.'
    exits 0 "$gpuconform" repro results -o o --format amber
    has o/repro.amber '^EXPECT y IDX 0 EQ 8$'
    sed -i 's/EQ 8$/EQ 7/' o/repro.amber
    on_lavapipe 0 --cases o -t '^user\.' -o right
    has out '1 pass'
}

# Each row has a script, a change to it, and the line and the words of the complaint.
mistakes() {
    cat <<'END'
assembly.amber|1d|1|AmberScript starts with the line #!amber
assembly.amber|s/^RUN/RNU/|34|did you mean 'RUN'?
assembly.amber|s/EXPECT y/EXPECT rihgt/|35|did you mean 'right'?
assembly.amber|s/ 1 1 1$/ 1 1/|34|a number of groups is missing
assembly.amber|s/^RUN.*/& 1/|34|unexpected '1'
assembly.amber|s/0 -1 END/0 1.5 END/|27|must be an integer, not '1.5'
assembly.amber|s/y DATA_TYPE int32/y DATA_TYPE int/|27|unknown type 'int'
assembly.amber|s/y DATA_TYPE int32/y DATA_TYPE vec3<int32>/|27|must be a multiple of 3
assembly.amber|s/0 -1 END/0 END/|35|'y' has 4 bytes, and 'right' has 8
assembly.amber|s/BUFFER right DATA_TYPE/BUFFER y DATA_TYPE/|28|there is already a buffer 'y'
assembly.amber|s/EQ_BUFFER.*/IDX 4 EQ 1 2/|35|reach byte 12, but 'y' has 8 bytes
assembly.amber|s/EQ_BUFFER.*/IDX 1 EQ 1/|35|IDX counts bytes
assembly.amber|s/EQ_BUFFER.*/IDX 0 TOLERANCE 1 LT 1/|35|only EQ takes a TOLERANCE
assembly.amber|26,$d|2|the SHADER has no END
assembly.amber|33,$d|29|the PIPELINE has no END
assembly.amber|/ATTACH/d|32|the pipeline has no shader
assembly.amber|s/DATA 0 -1 END/SIZE 300000000 FILL 0/|27|passes the limit of 1 GiB
assembly.amber|s/DATA 0 -1 END/SIZE 2 FILE BINARY none.bin/|27|cannot read
assembly.amber|s/^RUN.*/REPEAT 4000000000\n&\nEND/|35|the limit of 100000 launches
assembly.amber|s/^RUN.*/REPEAT 4000000000\nEND/|35|the limit of 2000000 words
assembly.amber|1a DEVICE_FEATURE a-b|2|'a-b' is not the name of a feature
assembly.amber|s/^PIPE.*/BUFFER p DATA_TYPE int32 SIZE 1024 FILL 0\n&\nBIND BUFFER p AS push_constant/; s/^RUN.*/REPEAT 20000\n&\nEND/|37|the limit of 64 MiB
assembly.amber|s/^RUN.*/REPEAT 2\nREPEAT 2/|35|unknown command in a REPEAT
steps.vkscript|s/\[test/[tset/|4|did you mean '[test]'?
steps.vkscript|s/vec2 1:0 16/vec2 1:1 16/|16|there is no buffer at 1:1
steps.vkscript|s/10 20/10/|10|must be a multiple of 2
steps.vkscript|s/1%/-1/|13|not negative
steps.vkscript|/^.compute shader/,$d|8|no [compute shader]
END
}

@test "a malformed script is refused at its line" {
    while IFS='|' read -r script change line words; do
        sed "$change" "$scripts/$script" >"$script"
        exits 64 "$gpuconform" check "$script"
        grep -qF -- "$script:$line: " err || fail "the complaint about $change is not at line $line"
        grep -qF -- "$words" err || fail "the complaint lacks: $words"
    done < <(mistakes)
}
