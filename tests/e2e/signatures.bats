#!/usr/bin/env bats
# A case file's CUDA or HIP kernel is checked against its arguments and against the device's limits.

load ../lib/common
load ../lib/compilers
load ../lib/mocks

user_cases=(--cases cases -t '^user\.')

# write_case NAME TYPE SOURCE [KEYS [ARGUMENTS]]: a kernel k that is given the i32 array y, and the
# scalar n of that type. The scalar's value is $N, or else 5.
write_case() {
    local kernel
    kernel="{entry: k, arguments: [${5:-y, n}], source: $(jq -n --arg text "$3" '$text')}"
    mkdir -p cases
    echo "{name: $1, dtype: i32, scalars: {n: {dtype: $2, value: ${N:-5}}}, outputs: {y: {expect: [5]}}, ${4-}
        native: {cuda: $kernel, hip: $kernel}}" >"cases/$1.yaml"
}

# takes NAME TYPE PARAMETERS [PREFACE]
takes() {
    write_case "$1" "$2" "${4-} extern \"C\" __global__ void k($3) {}"
}

# is_mistake NAME REASON
is_mistake() {
    assert_equal "$(of "user.$1.i32" '"\(.status), \(.bad_case): \(.reason)"')" "error, true: $2"
}

# names_mistakes RUN OPTION...
names_mistakes() {
    takes float_for_int f32 'int *y, int n'
    takes int_for_float i32 'int *y, const float n'
    takes too_narrow i32 'int *y, size_t n'
    takes scalar_for_pointer u64 'int *y, const int *__restrict__ n'
    takes array_for_scalar u64 'size_t y, size_t n'
    takes too_few i32 'int *y, int n, int m'
    write_case mangled i32 '__global__ void k(int *y, float n) {}'
    write_case in_namespace i32 'namespace a { extern "C" __global__ void k(int *y) {} }'
    "$1" 1 "${@:2}" "${user_cases[@]}" --no-batch
    local second="argument 2 of the kernel 'k' is"
    is_mistake float_for_int "$second an integer of 32 bits, but the case gives the f32 scalar 'n'"
    is_mistake int_for_float "$second a float of 32 bits, but the case gives the i32 scalar 'n'"
    is_mistake too_narrow "$second an integer of 64 bits, but the case gives the i32 scalar 'n'"
    is_mistake scalar_for_pointer "$second a pointer, but the case gives the u64 scalar 'n'"
    is_mistake array_for_scalar \
        "argument 1 of the kernel 'k' is an integer of 64 bits, but the case gives the i32 array 'y'"
    is_mistake too_few "the kernel 'k' takes 3 arguments, but the case gives 2"
    is_mistake mangled "$second a float of 32 bits, but the case gives the i32 scalar 'n'"
    is_mistake in_namespace "the compiled kernel 'k' takes 1 arguments, but 2 are given"
}

# bats test_tags=long
@test "mistakes in the arguments of a HIP kernel are named" {
    names_mistakes on_hiprtc --target gfx906 -d gfx906
}

# bats test_tags=long
@test "mistakes in the arguments of a CUDA kernel are named" {
    names_mistakes on_nvrtc --target sm_90 -d sm-90
}

# accepts_other_views RUN OPTION...
accepts_other_views() {
    takes other_sign i32 'float4 *__restrict__ y, unsigned n'
    takes wrapped i32 'Span y, Mode n' 'struct Span { int *at; }; enum class Mode { on };'
    N=0 takes null_pointer u64 'int *y, const int *n'
    takes raw_half f16 'void *y, unsigned short n'
    takes signed_half f16 'void *y, short n'
    write_case too_much_shared i32 'extern "C" __global__ void k(int *y, int n)
        { __shared__ int t[65536]; t[n] = y[1]; __syncthreads(); y[0] = t[y[0]]; }'
    "$1" 0 "${@:3}" "${user_cases[@]}"
    assert_equal "$(records case .status)" "compiled compiled compiled compiled compiled skip"
    assert_equal "$(of user.too_much_shared.i32 .reason)" "262144 bytes of work-group memory: the device has $2"
}

# bats test_tags=long
@test "HIP takes other views of an argument and skips too much shared memory" {
    accepts_other_views on_hiprtc 65536 --target gfx906 -d gfx906
}

# bats test_tags=long
@test "CUDA takes other views of an argument and skips too much shared memory" {
    accepts_other_views on_nvrtc 49152 --target sm_90 -d sm-90
}

@test "the newer hiprtc tells the narrow floats apart" {
    needs_new_hiprtc
    takes bf16_for_half bf16 'int *y, __half n'
    takes bf16 bf16 'int *y, __bf16 n'
    exits 1 "$gpuconform" run --driver "$NEW_HIPRTC" --target gfx942 -d gfx942 "${user_cases[@]}" --no-batch
    is_mistake bf16_for_half "argument 2 of the kernel 'k' is a float of 16 bits, but the case gives the bf16 scalar 'n'"
    assert_equal "$(of user.bf16.i32 .status)" compiled
}

@test "a GPU that is given PTX has its arguments checked too" {
    with_cuda_driver
    takes too_few i32 'int *y, int n, int m'
    takes right i32 'int *y, int n'
    MOCK_CAPABILITY=99 MOCK_DRIVER_VERSION=99000 on_backend cuda 1 "${user_cases[@]}" --no-batch
    is_mistake too_few "the kernel 'k' takes 3 arguments, but the case gives 2"
    assert_equal "$(of user.right.i32 .status)" fail
}

# skips_past_limits hip|cuda SHARED_BYTES
skips_past_limits() {
    local source='extern "C" __global__ void k(int *y, int n) {}'
    write_case wide i32 "$source" 'launch: {groups: 1, group_size: 512},'
    write_case shared i32 "$source" 'shared: {t: {count: 8192}},' 'y, n, t'
    MOCK_KERNEL_THREADS=256 MOCK_KERNEL_SHARED=40000 on_backend "$1" 77 "${user_cases[@]}" --no-batch
    assert_equal "$(of user.wide.i32 .reason)" \
        "groups of 512: the limit for this kernel's registers and launch bounds is 256"
    assert_equal "$(of user.shared.i32 .reason)" "72768 bytes of work-group memory: the device has $2"
    MOCK_FAIL=${3} on_backend "$1" 1 --cases cases -t '^user\.wide\.' --no-batch
    [[ $(records case '"\(.status): \(.reason)"') == "error: querying the kernel's limits failed"* ]]
}

@test "a HIP kernel past its limits is a skip" {
    with_rocm 6
    skips_past_limits hip 65536 hipFuncGetAttribute
}

@test "a CUDA kernel past its limits is a skip" {
    with_cuda_driver
    skips_past_limits cuda 49152 cuFuncGetAttribute
}
