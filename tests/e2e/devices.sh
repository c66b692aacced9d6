#!/usr/bin/env bash
# Finding devices, and choosing among them.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

ids() {
    jq -r '[.devices[].id] | join(" ")' out
}

test_both_software_drivers_are_found_and_every_backend_is_accounted_for() {
    needs_pocl
    needs_lavapipe
    exits 0 "$gpuconform" devices
    has out '^vulkan-llvmpipe$'
    has out '^opencl-pocl-cpu$'
    has out 'f16: cl_khr_fp16 is not supported'
    exits 0 "$gpuconform" devices --json
    equal "$(jq -c '[.devices[], .absent[] | .backend] | unique' out)" '["cuda","hip","opencl","vulkan"]'
    equal "$(jq '[.absent[] | select(.reason == "")] | length' out)" 0
}

test_driver_option_uses_only_those_drivers_with_labels_and_ordinals() {
    needs_pocl
    exits 0 "$gpuconform" devices --json --driver "$pocl" --driver "$pocl" --driver "new=$pocl"
    equal "$(ids)" "opencl-pocl-cpu opencl-pocl-cpu-2 opencl-pocl-cpu-new"
}

test_driver_files_may_have_odd_paths_and_windows_line_ends() {
    needs_pocl
    local folder=$'a=b \xff\\'
    mkdir "$folder"
    printf '\xef\xbb\xbf %s \r\n\r\n' "$(<"$pocl")" >"$folder/pocl.icd"
    exits 0 "$gpuconform" run --driver "$folder/pocl.icd" -t '^math\.abs\.f32\.v1'
    junit_is_valid
}

test_the_loaders_variables_are_honoured_and_a_driver_named_twice_counts_once() {
    needs_pocl
    needs_lavapipe
    mkdir empty
    cp "$lavapipe" copy.json
    OCL_ICD_VENDORS=empty OCL_ICD_FILENAMES=$(<"$pocl") VK_DRIVER_FILES=$lavapipe:copy.json \
        exits 0 "$gpuconform" devices --json -d '^(opencl|vulkan)'
    equal "$(ids)" "vulkan-llvmpipe opencl-pocl-cpu"
    OCL_ICD_FILENAMES=$(<"$pocl") exits 0 "$gpuconform" devices --json -d pocl
    equal "$(ids)" opencl-pocl-cpu
}

test_a_broken_driver_file_is_absent_with_its_cause() {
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

test_a_chosen_driver_that_goes_untested_is_an_error() {
    echo libnothing.so >gone.icd
    on_pocl 1 --driver gone.icd -t '^args\.scalar\.u32\.natural' --no-batch
    equal "$(xpath 'string(//testcase[error]/@name)')" "driver $PWD/gone.icd"
}

one=(-t '^args\.scalar\.u32\.natural' --no-batch)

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
    equal "$(records case .status)" "pass pass"
}

test_a_broken_driver_beside_one_that_works_is_an_error() {
    mkdir installed
    echo libnothing.so >installed/gone.icd
    echo libm.so.6 >installed/math.icd
    touch installed/empty.icd
    manifest '"library_path": "libnothing.so"' >installed/gone.json
    manifest '"library_path": "libm.so.6"' >installed/math.json
    manifest '"library": "misspelt"' >installed/nameless.json
    echo '{"ICD": ' >installed/cut.json
    on_installed 1
    equal "$(records fault '.name | sub(".*/"; "")')" \
        "cut.json empty.icd gone.icd gone.json math.icd math.json nameless.json"
    junit_is_valid
}

test_a_driver_for_another_architecture_is_only_a_note() {
    mkdir installed
    # The fifth byte of an ELF file says that it is for 32-bit programs.
    { printf '\x7fELF\x01' && tail -c +6 "$build/.libs/opencl.so"; } >narrow.so
    manifest '"library_path": "../narrow.so"' >installed/narrow.json
    manifest '"library_path": "libnothing.so", "library_arch": "32"' >installed/marked.json
    on_installed 0
    has results/results.jsonl 'narrow.so is built for another architecture'
}

test_a_capability_query_that_fails_is_an_error() {
    local query
    # The extensions, image support, the f32 traits and the largest buffer.
    for query in 0x1030 0x1016 0x101B 0x1010; do
        with_faults FAULT_QUERY=$query
        on_lavapipe 1 --driver "$pocl" "${one[@]}"
        equal "$(records fault '[.status, .reason]')" \
            "[\"error\",\"clGetDeviceInfo of $query failed: CL_OUT_OF_RESOURCES (-5)\"]"
    done
    without_faults
    with_shim FAULT=fail-query
    on_lavapipe 1 --driver "$pocl" "${one[@]}"
    has out 'vkEnumerateDeviceExtensionProperties failed'
}

test_each_pattern_must_match_something() {
    on_pocl 1 "${one[@]}" -d pocl -d lvmpipe
    equal "$(records fault .name) $(records case .status)" "--device lvmpipe pass"
    exits 64 "$gpuconform" diff results results -t args -t mth
    exits 64 "$gpuconform" baseline results -o known -d pocl -d lvmpipe
    on_pocl 64 "${one[@]}" -t ^mth -o never
    has err "'\^mth' matches no case"
    exits 64 "$gpuconform" list -t ^args -t 'math\.sin\.f32\.v16'
    has err 'only with --depth full'
    exits 64 "$gpuconform" selftest --list -f nan -f no-such-fault
    [[ ! -e never && ! -e known ]]
}

test_a_missing_module_is_named() {
    needs_backend vulkan
    GPUCONFORM_MODULES=$PWD exits 77 "$gpuconform" devices
    has out "absent: vulkan: its module, $PWD/vulkan.so, is missing"
}

test_a_device_pattern_that_matches_nothing_lists_what_there_is() {
    on_pocl 77 -d adreno
    has err 'found: opencl-pocl-cpu'
}

test_without_turns_cases_into_skips() {
    on_lavapipe 0 -t '^math\.abs\.f(32|64)\.v1' --without f64
    equal "$(of math.abs.f64.v1 .reason)" "f64: turned off with --without"
    equal "$(of math.abs.f32.v1 .status)" pass
}

test_skips_name_what_is_missing_and_all_skipped_gives_77() {
    on_pocl 77 -t '^math\.sin\.f16\.v1'
    equal "$(xpath 'string(//skipped/@message)')" "f16: cl_khr_fp16 is not supported"
    on_lavapipe 77 -t '^math\.erf\.f32\.v1'
    has results/results.jsonl 'erf: SPIR-V for Vulkan has no such instruction'
}

test_require_needs_a_judged_case() {
    on_pocl 0 -t '^math\.abs\.f32\.v1' --require pocl
    on_pocl 1 -t '^math\.abs\.f32\.v1' --require pocl --require ^cuda
    equal "$(xpath 'string(//testcase[error]/@name)')" "require ^cuda"
    on_pocl 1 -t '^math\.abs\.f16\.v1' --require pocl
    on_pocl 1 -d nothing --require pocl
    on_pocl 1 -t nothing --require pocl
}

test_an_embedded_profile_has_its_own_contract_and_types() {
    with_faults FAULT=embedded
    on_pocl 0 -t '^args\.scalar\.[iu](32|64)\.natural' --no-batch
    equal "$(of args.scalar.i32.natural .contract)" opencl-embedded
    equal "$(of args.scalar.i64.natural .reason)" "i64: cles_khr_int64 is not supported"
}

test_a_minimal_vulkan_device_runs_legally_with_folded_launches() {
    with_shim FAULT=minimal VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    on_lavapipe 0 -t '^cumsum\.inclusive\.(i8|i64|f32)\.(primes|group_squared)$' -t '^math\.log\.f(16|32)\.v1$'
    equal "$(of cumsum.inclusive.i64.primes .reason)" "i64: shaderInt64 is not supported"
    equal "$(records case 'select(.status == "pass") | 1')" "1 1 1 1 1 1"
    lacks results/results.jsonl '"log":'
}

run_tests
