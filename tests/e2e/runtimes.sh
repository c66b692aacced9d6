#!/usr/bin/env bash
# Finding, starting and querying ROCm and CUDA, with stand-ins for each release.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"
# shellcheck source=tests/e2e/compilers.sh
. "$SOURCE_DIR/tests/e2e/compilers.sh"
# shellcheck source=tests/e2e/mocks.sh
. "$SOURCE_DIR/tests/e2e/mocks.sh"

tail_case=(-t '^jit\.launch\.u32\.tail$')
sampled=texture.address.f32.mirror
stored=texture.write.f32
image_cases=(-t "^($sampled|$stored)\$" --no-batch)

# hip_version OPTION...: of the runtime and the compiler that were found.
hip_version() {
    "$gpuconform" devices -d '^hip-' --json "$@" | jq -r '.devices[].driver_version'
}

test_one_build_works_with_each_release_of_rocm() {
    local release
    for release in 5 6 7; do
        with_rocm $release
        exits 0 "$gpuconform" devices -d '^hip-' --json
        equal "$(jq -r '.devices[] | "\(.id) \(.api_version) \(.driver_version)"' out)" \
            "hip-gfx906 gfx906:sramecc+:xnack- HIP $release.2.1, hiprtc $release.2.1"
    done
}

test_the_compiler_comes_from_the_runtimes_installation() {
    install_rocm six 6
    install_rocm seven 7
    equal "$(ROCM_PATH=$PWD/six LD_LIBRARY_PATH=$PWD/seven/lib hip_version)" "HIP 6.2.1, hiprtc 6.2.1"
    equal "$(ROCM_PATH=$PWD/seven hip_version --driver six/lib/libhiprtc.so.6)" "HIP 6.2.1, hiprtc 6.2.1"
    equal "$(hip_version --driver seven/lib/libamdhip64.so.7)" "HIP 7.2.1, hiprtc 7.2.1"
    # A distribution's folder may hold another release's compiler, under the plain name too.
    ln -s "$PWD/seven/lib/libhiprtc.so.7" six/lib/libhiprtc.so.7
    ln -s libhiprtc.so.7 six/lib/libhiprtc.so
    equal "$(LD_LIBRARY_PATH=$PWD/six/lib hip_version)" "HIP 6.2.1, hiprtc 6.2.1"
}

test_a_compiler_with_no_runtime_of_its_own_is_an_error() {
    with_rocm 6
    cp rocm6/lib/libhiprtc.so.6 libhiprtc.so.7
    on_backend hip 1 --driver libhiprtc.so.7 "${tail_case[@]}"
    is_run_error 'no libamdhip64 of its release beside it'
}

test_rocm_5_has_textures_and_rocm_6_has_surfaces_too() {
    with_rocm 5
    on_backend hip 1 "${image_cases[@]}"
    equal "$(of $sampled .status)" fail
    equal "$(of $stored .reason)" "images: surface objects need ROCm 6 or later"
    with_rocm 6
    on_backend hip 1 "${image_cases[@]}"
    equal "$(records case .status)" "fail fail"
}

test_gfx942_skips_images() {
    with_rocm 6
    # Debian's hiprtc does not know gfx942, so only the runtime says that it has no images.
    MOCK_ARCHITECTURE=gfx942 FAULT_FROM=gfx942 FAULT_TO=gfx90a on_backend hip 77 "${image_cases[@]}"
    equal "$(of $sampled .reason)" "images: this GPU has no texture units"
    equal "$(statuses)" skip
}

test_the_target_gfx942_skips_images() {
    needs_new_hiprtc
    exits 0 "$gpuconform" run --driver "$NEW_HIPRTC" --target gfx942 --target gfx90a -d gfx -t "^$sampled\$" --no-batch
    equal "$(records case '"\(.device)=\(.status)"')" "hip-gfx90a=compiled hip-gfx942=skip"
}

test_kernels_are_built_for_the_wavefront_size_that_the_runtime_reports() {
    with_rocm 6
    local lanes
    for lanes in 32 64; do
        printf '%s\n' "{name: wave, outputs: {y: {expect: [1]}}, dtype: i32, native: {hip: {entry: k, source:" \
            "'extern \"C\" __global__ void k(int *y) { static_assert(warpSize == $lanes, \"\"); }'}}}" >wave.yaml
        MOCK_ARCHITECTURE=gfx1030 MOCK_WAVEFRONT=$lanes on_backend hip 1 --cases wave.yaml -t '^user\.'
        equal "$(statuses)" fail
    done
}

test_a_wavefront_size_that_the_runtime_does_not_support_is_not_launched() {
    with_rocm 6
    MOCK_ARCHITECTURE=gfx1030 MOCK_WAVEFRONT=32 on_backend hip 1 -t '^jit\.subgroup\.u32\.wave(32|64)$'
    equal "$(of jit.subgroup.u32.wave32 .status)" fail
    equal "$(of jit.subgroup.u32.wave64 .reason)" "wavefront size: HIP's runtime supports only 32 lanes here"
}

test_a_grid_that_would_wrap_around_on_amd_is_a_skip() {
    with_rocm 5
    printf '%s\n' '{name: tall, outputs: {y: {expect: [1]}}, dtype: i32,' \
        'launch: {groups: [1, 4194304], group_size: [1, 1024]},' \
        "native: {hip: {entry: k, source: 'extern \"C\" __global__ void k(int *y) {}'}}}" >tall.yaml
    on_backend hip 77 --cases tall.yaml -t '^user\.'
    equal "$(records case .reason)" "4194304 groups along y: the device's limit is 65535 (maxGridSize)"
}

test_a_broken_rocm_is_an_error() {
    with_rocm 7
    local function
    for function in hipGetDeviceCount hipInit hipDeviceGetAttribute hipGetDevicePropertiesR0600; do
        MOCK_FAIL=$function on_backend hip 1 "${tail_case[@]}"
        is_run_error 'failed: hipErrorOfTheMock'
    done
    FAULT_FROM=gc_survey FAULT_TO=')' on_backend hip 1 "${tail_case[@]}"
    is_run_error 'cannot build a trivial kernel for gfx906'
    rm rocm7/lib/libhiprtc.*
    on_backend hip 1 "${tail_case[@]}"
    is_run_error 'hiprtc'
    echo text >rocm7/lib/libamdhip64.so.7
    on_backend hip 1 "${tail_case[@]}"
    is_run_error 'libamdhip64.so.7 is installed but does not load'
}

test_a_runtime_that_misses_the_kernels_gpu_is_an_error() {
    with_rocm 6
    local nodes=root/sys/class/kfd/kfd/topology/nodes
    mkdir -p $nodes/0 $nodes/1 root/dev
    echo 'simd_count 0' | tee $nodes/0/properties >$nodes/1/properties
    touch root/dev/kfd
    local finds_none=(env "LD_PRELOAD=$build/tests/.libs/hip6-mock.so" "MOCK_ROOT=$PWD/root"
        MOCK_FAIL=hipGetDeviceCount MOCK_STATUS=100 "$gpuconform" run -d '^hip-' "${tail_case[@]}")
    exits 77 "${finds_none[@]}"
    echo 'simd_count 240' >$nodes/1/properties
    exits 1 "${finds_none[@]}"
    is_run_error 'has an AMD GPU, but .*libamdhip64.so.6.2.1 finds no device'
    HIP_VISIBLE_DEVICES=-1 exits 77 "${finds_none[@]}"
    rm root/dev/kfd
    exits 77 "${finds_none[@]}"
    # Even root cannot open a link to itself.
    ln -s kfd root/dev/kfd
    exits 1 "${finds_none[@]}"
    is_run_error '/dev/kfd cannot be opened.*HIP_VISIBLE_DEVICES=-1'
    HIP_VISIBLE_DEVICES=-1 exits 77 "${finds_none[@]}"
}

test_a_real_rocm_with_no_gpu_is_a_note() {
    needs_backend hip
    needs_hiprtc
    local library
    for library in "$old_hiprtc" ${NEW_HIPRTC:+"$NEW_HIPRTC"}; do
        HIP_VISIBLE_DEVICES=-1 on_backend hip 77 --driver "$library" "${tail_case[@]}"
        has out '^absent: hip.*finds no device'
    done
}

test_a_broken_cuda_driver_is_an_error_and_one_with_no_gpu_is_a_note() {
    with_cuda_driver
    MOCK_FAIL=cuInit MOCK_STATUS=100 on_backend cuda 77 "${tail_case[@]}"
    has out '^absent: cuda.*finds no device'
    local function
    for function in cuInit cuDeviceGetAttribute cuDriverGetVersion; do
        MOCK_FAIL=$function on_backend cuda 1 "${tail_case[@]}"
        is_run_error failed
    done
    ln -sf "$build/tests/.libs/rtc-shim.so" driver/libcuda.so.1
    on_backend cuda 1 "${tail_case[@]}"
    is_run_error "driver lacks the function cuInit"
    rm driver/libcuda.so.1
    echo text >driver/libcuda.so.1
    on_backend cuda 1 "${tail_case[@]}"
    is_run_error 'libcuda.so.1 is installed but does not load'
}

# HIP on NVIDIA's platform is such a module.
test_a_module_that_is_linked_with_an_absent_cuda_driver_is_a_note() {
    needs_backend hip
    command -v patchelf >/dev/null || skip "patchelf is not installed"
    mkdir modules
    patchelf --add-needed libcuda.so.1 --output modules/hip.so "$build/.libs/hip.so"
    ldd modules/hip.so >libraries
    grep -q 'libcuda.so.1 => not found' libraries || skip "NVIDIA's driver is installed"
    GPUCONFORM_MODULES=$PWD/modules on_backend hip 77 "${tail_case[@]}"
    has out "^absent: hip: NVIDIA's driver: libcuda.so.1 was not found"
}

test_a_cuda_toolkits_stub_is_a_note() {
    with_cuda_driver
    MOCK_FAIL=cuInit MOCK_STATUS=34 on_backend cuda 77 "${tail_case[@]}"
    has out "^absent: cuda.*libcuda.so.1 is a toolkit's stub"
}

test_a_gpu_with_a_broken_nvrtc_is_an_error() {
    with_cuda_driver
    local function
    for function in nvrtcVersion nvrtcGetSupportedArchs; do
        FAULT_CALL=$function rewriting nvrtc unused unused 1 -d '^cuda-' "${tail_case[@]}"
        is_run_error "$function failed"
    done
    echo text >driver/libnvrtc.so
    on_backend cuda 1 "${tail_case[@]}"
    is_run_error 'needs a run-time compiler, but libnvrtc.so is installed but does not load'
}

test_an_nvrtc_that_is_too_new_for_the_gpu_or_its_driver_says_so() {
    with_cuda_driver
    MOCK_CAPABILITY=35 on_backend cuda 1 --driver "$nvrtc" "${tail_case[@]}"
    has results/results.jsonl 'does not build for a GPU as old as sm_35; choose an older NVRTC'
    MOCK_DRIVER_VERSION=11040 on_backend cuda 1 --driver "$nvrtc" "${tail_case[@]}"
    has results/results.jsonl 'a driver for CUDA 11.4 cannot load'
    lacks results/results.jsonl '"status":"fail"'
}

test_a_missing_cuda_header_is_an_error_of_the_cases_that_need_it() {
    needs_nvrtc
    mkdir -p toolkit/lib toolkit/include
    touch toolkit/include/cuda_fp16.h
    cp "$build/tests/.libs/rtc-shim.so" toolkit/lib/libnvrtc.so
    REAL_RTC=$nvrtc exits 1 "$gpuconform" run --driver toolkit/lib/libnvrtc.so --target sm_90 -d sm-90 --no-batch \
        -t '^math\.add\.(f32|bf16)\.v1$' -t '^limits\.max\.i32\.assert$'
    equal "$(records case '"\(.case)=\(.status)"')" \
        "limits.max.i32.assert=error math.add.bf16.v1=error math.add.f32.v1=compiled"
    [[ $(of math.add.bf16.v1 .reason) == "the case needs <cuda_bf16.h>, which was not found"* ]]
}

test_an_old_nvidia_gpu_skips_the_atomic_that_it_lacks() {
    with_cuda_driver
    # A current NVRTC does not build for sm_52, so it is made to claim that it does.
    MOCK_CAPABILITY=52 FAULT_CAPABILITY=52 rewriting nvrtc sm_52 sm_80 77 -d '^cuda-' -t '^atomic\.add\.f64\.global$'
    equal "$(records case .reason)" "atomic_add: it needs sm_60 for f64"
}

run_tests
