#!/usr/bin/env bats
# Finding, starting and querying ROCm and CUDA, with stand-ins for each release.

load ../lib/common
load ../lib/compilers
load ../lib/mocks

tail_case=(-t '^jit\.launch\.u32\.tail$')
sampled=texture.address.f32.mirror
stored=texture.write.f32
image_cases=(-t "^($sampled|$stored)\$" --no-batch)

# hip_version OPTION...: of the runtime and the compiler that were found.
hip_version() {
    "$gpuconform" devices -d '^hip-' --json "$@" | jq -r '.devices[].driver_version'
}

@test "one build works with each release of ROCm" {
    local release
    for release in 5 6 7; do
        with_rocm $release
        exits 0 "$gpuconform" devices -d '^hip-' --json
        assert_equal "$(jq -r '.devices[] | "\(.id) \(.api_version) \(.driver_version)"' out)" \
            "hip-gfx906 gfx906:sramecc+:xnack- HIP $release.2.1, hiprtc $release.2.1"
    done
}

@test "the compiler comes from the runtime's installation" {
    install_rocm six 6
    install_rocm seven 7
    assert_equal "$(ROCM_PATH=$PWD/six LD_LIBRARY_PATH=$PWD/seven/lib hip_version)" "HIP 6.2.1, hiprtc 6.2.1"
    assert_equal "$(ROCM_PATH=$PWD/seven hip_version --driver six/lib/libhiprtc.so.6)" "HIP 6.2.1, hiprtc 6.2.1"
    assert_equal "$(hip_version --driver seven/lib/libamdhip64.so.7)" "HIP 7.2.1, hiprtc 7.2.1"
    # A distribution's folder may hold another release's compiler, under the plain name too.
    ln -s "$PWD/seven/lib/libhiprtc.so.7" six/lib/libhiprtc.so.7
    ln -s libhiprtc.so.7 six/lib/libhiprtc.so
    assert_equal "$(LD_LIBRARY_PATH=$PWD/six/lib hip_version)" "HIP 6.2.1, hiprtc 6.2.1"
}

@test "a compiler with no runtime of its own is an error" {
    with_rocm 6
    cp rocm6/lib/libhiprtc.so.6 libhiprtc.so.7
    on_backend hip 1 --driver libhiprtc.so.7 "${tail_case[@]}"
    is_run_error 'no libamdhip64 of its release beside it'
}

# bats test_tags=long
@test "ROCm 5 has textures and ROCm 6 has surfaces too" {
    with_rocm 5
    on_backend hip 1 "${image_cases[@]}"
    assert_equal "$(of $sampled .status)" fail
    assert_equal "$(of $stored .reason)" "images: surface objects need ROCm 6 or later"
    with_rocm 6
    on_backend hip 1 "${image_cases[@]}"
    assert_equal "$(records case .status)" "fail fail"
}

@test "gfx942 skips images" {
    with_rocm 6
    # Debian's hiprtc does not know gfx942, so only the runtime says that it has no images.
    MOCK_ARCHITECTURE=gfx942 FAULT_FROM=gfx942 FAULT_TO=gfx90a on_backend hip 77 "${image_cases[@]}"
    assert_equal "$(of $sampled .reason)" "images: this GPU has no texture units"
    assert_equal "$(statuses)" skip
}

@test "the target gfx942 skips images" {
    needs_new_hiprtc
    exits 0 "$gpuconform" run --driver "$NEW_HIPRTC" --target gfx942 --target gfx90a -d gfx -t "^$sampled\$" --no-batch
    assert_equal "$(records case '"\(.device)=\(.status)"')" "hip-gfx90a=compiled hip-gfx942=skip"
}

# bats test_tags=long
@test "kernels are built for the wavefront size that the runtime reports" {
    with_rocm 6
    local lanes
    for lanes in 32 64; do
        printf '%s\n' "{name: wave, outputs: {y: {expect: [1]}}, dtype: i32, native: {hip: {entry: k, source:" \
            "'extern \"C\" __global__ void k(int *y) { static_assert(warpSize == $lanes, \"\"); }'}}}" >wave.yaml
        MOCK_ARCHITECTURE=gfx1030 MOCK_WAVEFRONT=$lanes on_backend hip 1 --cases wave.yaml -t '^user\.'
        assert_equal "$(statuses)" fail
    done
}

@test "a wavefront size that the runtime does not support is not launched" {
    with_rocm 6
    MOCK_ARCHITECTURE=gfx1030 MOCK_WAVEFRONT=32 on_backend hip 1 -t '^jit\.subgroup\.u32\.wave(32|64)$'
    assert_equal "$(of jit.subgroup.u32.wave32 .status)" fail
    assert_equal "$(of jit.subgroup.u32.wave64 .reason)" "wavefront size: HIP's runtime supports only 32 lanes here"
}

@test "a grid that would wrap around on AMD is a skip" {
    with_rocm 5
    printf '%s\n' '{name: tall, outputs: {y: {expect: [1]}}, dtype: i32,' \
        'launch: {groups: [1, 4194304], group_size: [1, 1024]},' \
        "native: {hip: {entry: k, source: 'extern \"C\" __global__ void k(int *y) {}'}}}" >tall.yaml
    on_backend hip 77 --cases tall.yaml -t '^user\.'
    assert_equal "$(records case .reason)" "4194304 groups along y: the device's limit is 65535 (maxGridSize)"
}

@test "a broken ROCm is an error" {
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

@test "a runtime that misses the kernel's GPU is an error" {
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

@test "a real ROCm with no GPU is a note" {
    needs_backend hip
    needs_hiprtc
    local library
    for library in "$old_hiprtc" ${NEW_HIPRTC:+"$NEW_HIPRTC"}; do
        HIP_VISIBLE_DEVICES=-1 on_backend hip 77 --driver "$library" "${tail_case[@]}"
        has out '^absent: hip.*finds no device'
    done
}

@test "a broken CUDA driver is an error and one with no GPU is a note" {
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
@test "a module that is linked with an absent CUDA driver is a note" {
    needs_backend hip
    command -v patchelf >/dev/null || skip "patchelf is not installed"
    mkdir modules
    patchelf --add-needed libcuda.so.1 --output modules/hip.so "$build/.libs/hip.so"
    ldd modules/hip.so >libraries
    grep -q 'libcuda.so.1 => not found' libraries || skip "NVIDIA's driver is installed"
    GPUCONFORM_MODULES=$PWD/modules on_backend hip 77 "${tail_case[@]}"
    has out "^absent: hip: NVIDIA's driver: libcuda.so.1 was not found"
}

@test "a CUDA toolkit's stub is a note" {
    with_cuda_driver
    MOCK_FAIL=cuInit MOCK_STATUS=34 on_backend cuda 77 "${tail_case[@]}"
    has out "^absent: cuda.*libcuda.so.1 is a toolkit's stub"
}

@test "a GPU with a broken NVRTC is an error" {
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

@test "an NVRTC that is too new for the GPU or its driver says so" {
    with_cuda_driver
    MOCK_CAPABILITY=35 on_backend cuda 1 --driver "$nvrtc" "${tail_case[@]}"
    has results/results.jsonl 'does not build for a GPU as old as sm_35; choose an older NVRTC'
    MOCK_DRIVER_VERSION=11040 on_backend cuda 1 --driver "$nvrtc" "${tail_case[@]}"
    has results/results.jsonl 'a driver for CUDA 11.4 cannot load'
    lacks results/results.jsonl '"status":"fail"'
}

@test "a missing CUDA header is an error of the cases that need it" {
    needs_nvrtc
    mkdir -p toolkit/lib toolkit/include
    touch toolkit/include/cuda_fp16.h
    cp "$build/tests/.libs/rtc-shim.so" toolkit/lib/libnvrtc.so
    REAL_RTC=$nvrtc exits 1 "$gpuconform" run --driver toolkit/lib/libnvrtc.so --target sm_90 -d sm-90 --no-batch \
        -t '^math\.add\.(f32|bf16)\.v1$' -t '^limits\.max\.i32\.assert$'
    assert_equal "$(records case '"\(.case)=\(.status)"')" \
        "limits.max.i32.assert=error math.add.bf16.v1=error math.add.f32.v1=compiled"
    [[ $(of math.add.bf16.v1 .reason) == "the case needs <cuda_bf16.h>, which was not found"* ]]
}

@test "an old NVIDIA GPU skips the atomic that it lacks" {
    with_cuda_driver
    # A current NVRTC does not build for sm_52, so it is made to claim that it does.
    MOCK_CAPABILITY=52 FAULT_CAPABILITY=52 rewriting nvrtc sm_52 sm_80 77 -d '^cuda-' -t '^atomic\.add\.f64\.global$'
    assert_equal "$(records case .reason)" "atomic_add: it needs sm_60 for f64"
}
