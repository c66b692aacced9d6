#!/usr/bin/env bats
# gaps.md, matrix.csv and errors.csv.
# The dollars and backticks in single quotes are for jq and Markdown.
# shellcheck disable=SC2016

load ../lib/common

# report_of STATUS JQ: the reports of the records that a jq program gives, in the folder results.
report_of() {
    mkdir -p made
    jq -nc 'def device($id): {record: "device", id: $id, backend: ($id | split("-")[0])};
        def result($id; $name; $status): {record: "case", device: $id, case: $name, status: $status};
        {record: "run", format: 1}, ('"$2"'), {record: "end"}' >made/results.jsonl
    exits "$1" "$gpuconform" report made -o results
}

holds() {
    grep -qF -- "$2" "$1" || fail "$1 does not hold: $2"$'\n'"$(<"$1")"
}

@test "real gaps have their causes and do not change between runs" {
    needs_lavapipe
    local options=(--driver "$lavapipe" --without f64 -t '^math\.(sqrt|erf|floor)\.f(16|32|64)\.v1$')
    on_pocl 0 "${options[@]}"
    holds results/gaps.md '- **no f16: 2 cases** on opencl-pocl-cpu; in math.floor, math.sqrt (f16: cl_khr_fp16'
    holds results/gaps.md '- **missing f32 builtins: 1 case** on vulkan-llvmpipe; in math.erf'
    holds results/gaps.md '- **no f64: 3 cases** on vulkan-llvmpipe'
    holds results/gaps.md '| math | 3 of 9 | 4 of 9 |'
    has results/matrix.csv '^case,suite,operator,type,opencl-pocl-cpu,vulkan-llvmpipe,'
    has results/matrix.csv '^math.erf.f32.v1,math,erf,f32,right,unsupported,,erf: SPIR-V'
    has out '^Skipped on opencl-pocl-cpu: 3 not on this device, 3 left out by the user$'
    has out '^Skipped on vulkan-llvmpipe: 2 not in the API, 3 left out by the user$'
    assert_equal "$(wc -l <results/matrix.csv)" 10
    local error
    error=$(records case 'select(.case == "math.erf.f32.v1") | .max_ulp // empty')
    holds results/errors.csv "erf,f32,no,opencl-pocl-cpu,$(printf %.6g "$error"),16 ulp,right,erf("
    lacks results/errors.csv '^erf,f32,no,vulkan'

    on_pocl 0 "${options[@]}" -o again
    for file in gaps.md matrix.csv errors.csv; do
        cmp "results/$file" "again/$file"
    done
}

@test "a missing type is not the device's gap where the API has no such operation for it" {
    on_lavapipe 77 -t '^math\.(erf|sin)\.bf16\.v1$' -t '^limits\.max\.bf16\.assert$'
    assert_equal "$(records case .skip_kind)" 'api api api'
}

@test "gaps come largest first and only what ran natively is support" {
    report_of 1 'device("cuda-a"), device("vulkan-b"), device("hip-c") + {compile_only: true},
        (range(6) | result("cuda-a"; "math.f\(.).f64"; "pass"), result("hip-c"; "math.f\(.).f64"; "compiled")),
        result("vulkan-b"; "math.f0.f64"; "fail"),
        result("vulkan-b"; "math.f1.f64"; "skip") + {reason: "skips file: f1"},
        result("vulkan-b"; "math.f2.f64"; "pass") + {emulated: true},
        (range(3; 6) | result("vulkan-b"; "math.f\(.).f64"; "skip") + {reason: "\(.)00 bytes of arguments: too many"})'
    assert_equal "$(grep -o '^- \*\*.*\*\*' results/gaps.md | tr -d '*-' | paste -sd ,)" \
        ' too little room for arguments: 3 cases, only emulated in math: 1 case, wrong results in math: 1 case'
    holds results/gaps.md '| math | 6 of 6 | 6 of 6 compiled | 1 of 5, **1 failed** |'
    has results/gaps.md '^\| hip-c .*compiled \| 0 \|'
    has results/matrix.csv '^math.f1.f64,math,f1,f64,right,compiled,not run,'
}

@test "what gpuconform cannot test is no gap, and every report tells the kinds of skip apart" {
    report_of 0 'device("cuda-a"), device("vulkan-b"),
        (("api", "device", "harness") as $kind | result("cuda-a"; "math.\($kind).f64"; "pass"),
            result("vulkan-b"; "math.\($kind).f64"; "skip") +
            {reason: "f64: \($kind)", skip_kind: $kind, skip_cause: "type", skip_subject: "f64"})'
    has out '^Skipped on vulkan-b: 1 not in the API, 1 not on this device, 1 not testable by gpuconform$'
    has results/gaps.md '^\| vulkan-b .*\| 0 of 2 \|.*\| 1 \| 1 \| 1 \|$'
    assert_equal "$(sed -n '/^## vulkan/,/^## Native/p' results/gaps.md | grep '^[-#]')" '## vulkan
- **no f64: 1 case** on vulkan-b; in math.device (f64: device); not on this device.
- **no f64: 1 case** on vulkan-b; in math.api (f64: api); not in the API.
## What gpuconform cannot test
- **f64: harness: 1 case** on vulkan-b; in math.harness.
## Native support by suite'
    has results/matrix.csv ',cuda-a,vulkan-b,cuda-a reason,vulkan-b reason,cuda-a skip,vulkan-b skip$'
    has results/matrix.csv ',right,unsupported,,f64: harness,,not testable by gpuconform$'
    assert_equal "$(xpath 'string(//testcase[@name="math.api.f64"]/skipped/@message)')" 'f64: api (not in the API)'
}

@test "a kernel for another api and a missing result are named" {
    report_of 1 'device("vulkan-b"),
        {record: "plan", device: "vulkan-b", cases: ["user.a.f32", "user.b.f32", "user.c.f32"]},
        result("vulkan-b"; "user.a.f32"; "skip") + {reason: "language: the kernel is in CUDA C++"},
        result("vulkan-b"; "user.b.f32"; "fail")'
    holds results/gaps.md '- **no kernel in a language that it takes: 1 case**'
    holds results/gaps.md 'incomplete: 1 planned result is missing.'
}

@test "news since the baseline has a line for each operator and type" {
    report_of 1 'device("cuda-a"),
        (range(3) | result("cuda-a"; "math.sin.f32.v\(.)"; "fail")),
        result("cuda-a"; "math.cos.f32.v1"; "pass") + {expected: "fail"},
        result("cuda-a"; "math.tan.f32.v1"; "fail") + {expected: "fail"}'
    holds results/gaps.md '| new failure: 3; known failure: 1; fixed: 1 |'
    assert_equal "$(grep '^- `' results/gaps.md)" '- `math.sin.f32.v0` and 2 variants on cuda-a: wrong (new failure)
- `math.cos.f32.v1` on cuda-a: right (fixed)'
}

@test "the largest error is over every variant but the emulated" {
    report_of 1 'device("cuda-a"),
        result("cuda-a"; "math.sin.f16.v1"; "fail") + {max_ulp: 1},
        result("cuda-a"; "math.sin.f16.v1.viaf32"; "pass") + {max_ulp: 9, emulated: true},
        result("cuda-a"; "math.sin.f16.v4"; "pass") + {max_ulp: 2.5}'
    assert_equal "$(tail -n +2 results/errors.csv | paste -sd ' ')" \
        'sin,f16,no,cuda-a,2.5,,wrong,,math.sin.f16.v4,,, sin,f16,yes,cuda-a,9,,emulated,,math.sin.f16.v1.viaf32,,,'
}

# Vulkan promises 24 bits of an f64, and nothing for an integer that overflows f16.
@test "a weak pass is a pass that every report marks" {
    on_lavapipe 0 --no-batch -t '^(math\.add\.f(32|64)\.v1|convert\.to(f16\.u64|f64\.i32))$'
    local loose='weak pass: the contract promises only about 24 bits of a result'
    local silent='weak pass: the contract promises nothing for 9[0-9]% of the inputs'
    has out ' deviate +weak$'
    has out '^vulkan-llvmpipe +convert +2 .* 2$'
    has out '^vulkan-llvmpipe +math +2 .* 1$'
    has out '^4 cases: 4 pass$'
    has results/matrix.csv '^math.add.f32.v1,math,add,f32,right,,$'
    has results/matrix.csv "^math.add.f64.v1,math,add,f64,right,$loose,$"
    has results/matrix.csv "^convert.tof64.i32,convert,tof64,i32,right,$loose,$"
    has results/matrix.csv "^convert.tof16.u64,convert,tof16,u64,right,$silent,$"
    has results/errors.csv "^add,f64,.*,right,.*,$loose$"
    holds results/gaps.md '| no baseline | 3 |'
    holds results/gaps.md '- **weak passes in math: 1 case** on vulkan-llvmpipe; in math.add.'
    junit_is_valid
    assert_equal "$(xpath 'count(//testcase[starts-with(system-out, "weak pass")])')" 3
    assert_equal "$(xpath 'count(//skipped)')" 0
}

@test "a driver's text stays text" {
    report_of 0 '"=1+1, \"<b>\" [a](b) `c` | @d \u001b\n# e" as $text |
        device("cuda-a") + {name: $text, driver_version: " -2"},
        result("cuda-a"; "math.sin.f32"; "pass"), result("cuda-a"; "math.tan.f32"; "skip") + {reason: $text}'
    local escaped='=1+1, "&lt;b&gt;" \[a\](b) \`c\` \| \@&#8288;d \\x1b \#&#8288; e'
    holds results/gaps.md "| cuda-a | $escaped,"
    holds results/gaps.md "- **$escaped: 1 case**"
    local quoted="\"'=1+1, \"\"<b>\"\" [a](b) \`c\` | @d \\x1b # e\""
    holds results/matrix.csv ",unsupported,$quoted"
    holds results/errors.csv ",$quoted,' -2"
    lacks results/report.html $'<b>"|\e'
}

@test "gaps fit in a comment however many there are" {
    report_of 0 'range(400) as $d | device("api\($d)-gpu") + {name: ("long " * 100)},
        (range(15) | result("api\($d)-gpu"; "suite\(.).op.u8"; "skip") + {reason: "thing\(.): none"}),
        result("api\($d)-gpu"; "args.op.u8"; "pass")'
    (($(wc -c <results/gaps.md) < 65536))
    holds results/gaps.md 'The rest is in report.html.'
}
