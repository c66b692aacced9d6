#!/usr/bin/env bats
# Finding devices, and choosing among them.

load ../lib/common

ids() {
    jq -r '[.devices[].id] | join(" ")' out
}

@test "both software drivers are found and every backend is accounted for" {
    needs_pocl
    needs_lavapipe
    exits 0 "$gpuconform" devices
    has out '^vulkan-llvmpipe$'
    has out '^opencl-pocl-cpu$'
    has out 'f16: cl_khr_fp16 is not supported'
    exits 0 "$gpuconform" devices --json
    assert_equal "$(jq -c '[.devices[], .absent[] | .backend] | unique' out)" '["cuda","hip","opencl","vulkan"]'
    assert_equal "$(jq '[.absent[] | select(.reason == "")] | length' out)" 0
}

@test "driver option uses only those drivers with labels and ordinals" {
    needs_pocl
    exits 0 "$gpuconform" devices --json --driver "$pocl" --driver "$pocl" --driver "new=$pocl"
    assert_equal "$(ids)" "opencl-pocl-cpu opencl-pocl-cpu-2 opencl-pocl-cpu-new"
}

@test "driver files may have odd paths and Windows line ends" {
    needs_pocl
    local folder=$'a=b \xff\\'
    mkdir "$folder"
    printf '\xef\xbb\xbf %s \r\n\r\n' "$(<"$pocl")" >"$folder/pocl.icd"
    exits 0 "$gpuconform" run --driver "$folder/pocl.icd" -t '^math\.abs\.f32\.v1'
    junit_is_valid
}

@test "the loader's variables are honoured and a driver named twice counts once" {
    needs_pocl
    needs_lavapipe
    mkdir empty
    cp "$lavapipe" copy.json
    OCL_ICD_VENDORS=empty OCL_ICD_FILENAMES=$(<"$pocl") VK_DRIVER_FILES=$lavapipe:copy.json \
        exits 0 "$gpuconform" devices --json -d '^(opencl|vulkan)'
    assert_equal "$(ids)" "vulkan-llvmpipe opencl-pocl-cpu"
    OCL_ICD_FILENAMES=$(<"$pocl") exits 0 "$gpuconform" devices --json -d pocl
    assert_equal "$(ids)" opencl-pocl-cpu
}

@test "a broken driver file is absent with its cause" {
    needs_backend opencl
    needs_backend vulkan
    echo libnothing.so >gone.icd
    touch empty.icd
    echo '{"file_format_version": "1.0.0",
           "ICD": {"api_version": "1.1.0", "library_path": "libnothing.so"}}' >gone.json
    exits 77 "$gpuconform" run --driver gone.icd --driver empty.icd --driver gone.json
    has out 'gone.icd: libnothing.so: cannot open'
    has out 'empty.icd: the file names no library'
    has out 'gone.json: libnothing.so: cannot open'
    has err 'no device was found'
    junit_is_valid
}

@test "a chosen driver that goes untested is an error" {
    echo libnothing.so >gone.icd
    on_pocl 1 --driver gone.icd -t '^args\.scalar\.u32\.natural$' --no-batch
    assert_equal "$(xpath 'string(//testcase[error]/@name)')" "driver $PWD/gone.icd"
}

one=(-t '^args\.scalar\.u32\.natural$' --no-batch)

manifest() {
    echo "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"api_version\": \"1.1.0\", $1}}"
}

# Runs on the drivers in the folder `installed`, which holds PoCL and lavapipe too.
on_installed() {
    needs_pocl
    needs_lavapipe
    cp "$pocl" "$lavapipe" installed
    OCL_ICD_VENDORS=$PWD/installed VK_DRIVER_FILES=$PWD/installed \
        exits "$1" "$gpuconform" run -d '^(opencl|vulkan)' "${one[@]}"
    assert_equal "$(records case .status)" "pass pass"
}

@test "a broken driver beside one that works is an error" {
    mkdir installed
    echo libnothing.so >installed/gone.icd
    echo libm.so.6 >installed/math.icd
    touch installed/empty.icd
    manifest '"library_path": "libnothing.so"' >installed/gone.json
    manifest '"library_path": "libm.so.6"' >installed/math.json
    manifest '"library": "misspelt"' >installed/nameless.json
    echo '{"ICD": ' >installed/cut.json
    on_installed 1
    assert_equal "$(records fault '.name | sub(".*/"; "")')" \
        "cut.json empty.icd gone.icd gone.json math.icd math.json nameless.json"
    junit_is_valid
}

@test "a driver for another architecture is only a note" {
    mkdir installed
    # The fifth byte of an ELF file says that it is for 32-bit programs.
    { printf '\x7fELF\x01' && tail -c +6 "$build/.libs/opencl.so"; } >narrow.so
    manifest '"library_path": "../narrow.so"' >installed/narrow.json
    manifest '"library_path": "libnothing.so", "library_arch": "32"' >installed/marked.json
    on_installed 0
    has results/results.jsonl 'narrow.so is built for another architecture'
}

@test "a capability query that fails is an error" {
    local query
    # The extensions, image support, the f32 traits and the largest buffer.
    for query in 0x1030 0x1016 0x101B 0x1010; do
        with_faults FAULT_QUERY=$query
        on_lavapipe 1 --driver "$pocl" "${one[@]}"
        assert_equal "$(records fault '[.status, .reason]')" \
            "[\"error\",\"clGetDeviceInfo of $query failed: CL_OUT_OF_RESOURCES (-5)\"]"
    done
    without_faults
    with_shim FAULT=fail-query
    on_lavapipe 1 --driver "$pocl" "${one[@]}"
    has out 'vkEnumerateDeviceExtensionProperties failed'
}

@test "each pattern must match something" {
    on_pocl 1 "${one[@]}" -d pocl -d lvmpipe
    assert_equal "$(records fault .name) $(records case .status)" "--device lvmpipe pass"
    exits 64 "$gpuconform" diff results results -t args -t mth
    exits 64 "$gpuconform" baseline results -o known -d pocl -d lvmpipe
    on_pocl 64 "${one[@]}" -t ^mth -o never
    has err "'\^mth' matches no case"
    exits 64 "$gpuconform" list -t ^args -t 'math\.sin\.f32\.v16'
    has err 'only with --depth full'
    exits 64 "$gpuconform" selftest --list -f nan -f no-such-fault
    [[ ! -e never && ! -e known ]]
}

@test "a missing module is named" {
    needs_backend vulkan
    GPUCONFORM_MODULES=$PWD exits 77 "$gpuconform" devices
    has out "absent: vulkan: its module, $PWD/vulkan.so, is missing"
}

@test "a device pattern that matches nothing lists what there is" {
    on_pocl 77 -d adreno
    has err 'found: opencl-pocl-cpu'
}

@test "without turns cases into skips" {
    on_lavapipe 0 -t '^math\.abs\.f(32|64)\.v1' --without f64
    assert_equal "$(of math.abs.f64.v1 .reason)" "f64: turned off with --without"
    assert_equal "$(of math.abs.f32.v1 .status)" pass
}

@test "skips name what is missing and all skipped gives 77" {
    on_pocl 77 -t '^math\.sin\.f16\.v1'
    assert_equal "$(xpath 'string(//skipped/@message)')" "f16: cl_khr_fp16 is not supported (not on this device)"
    on_lavapipe 77 -t '^math\.erf\.f32\.v1'
    has results/results.jsonl 'erf: SPIR-V for Vulkan has no such instruction'
}

@test "require needs a judged case" {
    on_pocl 0 -t '^math\.abs\.f32\.v1' --require pocl
    on_pocl 1 -t '^math\.abs\.f32\.v1' --require pocl --require ^cuda
    assert_equal "$(xpath 'string(//testcase[error]/@name)')" "require ^cuda"
    on_pocl 1 -t '^math\.abs\.f16\.v1' --require pocl
    on_pocl 1 -d nothing --require pocl
    on_pocl 1 -t nothing --require pocl
}

@test "an embedded profile has its own contract and types" {
    with_faults FAULT=embedded
    on_pocl 0 -t '^args\.scalar\.[iu](32|64)\.natural' --no-batch
    assert_equal "$(of args.scalar.i32.natural .contract)" opencl-embedded
    assert_equal "$(of args.scalar.i64.natural .reason)" "i64: cles_khr_int64 is not supported"
}

@test "a minimal Vulkan device runs legally with folded launches" {
    with_shim FAULT=minimal VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    on_lavapipe 0 -t '^cumsum\.inclusive\.(i8|i64|f32)\.(primes|group_squared)$' -t '^math\.log\.f(16|32)\.v1$'
    assert_equal "$(of cumsum.inclusive.i64.primes .reason)" "i64: shaderInt64 is not supported"
    assert_equal "$(records case 'select(.status == "pass") | 1')" "1 1 1 1 1 1"
    lacks results/results.jsonl '"log":'
}
