#!/usr/bin/env bats
# A machine that is not fit for a run gets a clear message and the documented exit status.

load ../lib/common

one=(-t '^args\.scalar\.u32\.natural$' --no-batch)

# Permissions bind root only once it has given up the right to ignore them.
unprivileged() {
    local dropped=-dac_override,-dac_read_search
    if ((EUID == 0)); then
        setpriv --inh-caps $dropped --bounding-set $dropped "$@"
    else
        "$@"
    fi
}

needs_permissions() {
    mkdir -m 0 closed
    unprivileged true || skip "root's rights cannot be given up here"
    ! unprivileged ls closed || skip "permissions do not bind here"
}

@test "an unwritable output folder gives 70" {
    needs_pocl
    needs_permissions
    mkdir -m 555 kept
    exits 70 unprivileged "$gpuconform" run --driver "$pocl" "${one[@]}" -o kept
    has err 'kept.*: Permission denied'
    exits 70 unprivileged "$gpuconform" run --driver "$pocl" "${one[@]}" -o kept/new
    has err 'cannot create the output folder kept/new: Permission denied'
    on_pocl 0 "${one[@]}"
    exits 70 unprivileged "$gpuconform" report results -o kept
    has err 'kept.*: Permission denied'
}

@test "an unreadable driver file is named" {
    needs_pocl
    needs_lavapipe
    needs_permissions
    mkdir vendors
    install -m 0 "$pocl" vendors/pocl.icd
    install -m 0 "$lavapipe" lvp.json
    exits 64 unprivileged "$gpuconform" run --driver vendors/pocl.icd
    has err "cannot read 'vendors/pocl.icd': Permission denied"
    OCL_ICD_VENDORS=$PWD/vendors VK_DRIVER_FILES=$PWD/lvp.json \
        exits 77 unprivileged "$gpuconform" run -d '^(opencl|vulkan)'
    has out 'absent: opencl .*pocl.icd: .*Permission denied'
    has out 'absent: vulkan .*lvp.json: .*Permission denied'
}

@test "a driver file of nonsense is named" {
    needs_backend opencl
    needs_backend vulkan
    echo '{"ICD": ' >cut.json
    echo libm.so.6 >math.icd
    head -c 4096 "$gpuconform" >binary.icd
    exits 77 "$gpuconform" run --driver cut.json --driver math.icd --driver binary.icd
    has out '^absent: vulkan \S+/cut.json: .*JSON'
    has out '^absent: opencl \S+/math.icd: \w'
    has out '^absent: opencl \S+/binary.icd: \S'
    junit_is_valid
}

@test "a broken module is an error and a missing one a note" {
    needs_pocl
    needs_backend vulkan
    mkdir modules
    export GPUCONFORM_MODULES=$PWD/modules
    exits 64 "$gpuconform" run --driver "$pocl" "${one[@]}"
    has err 'opencl.so, is missing'
    cp "$build/.libs/opencl.so" modules
    exits 0 "$gpuconform" run -d '^(opencl-pocl|vulkan)' "${one[@]}"
    exits 1 "$gpuconform" run -d '^(opencl-pocl|vulkan)' "${one[@]}" --require ^vulkan
    echo nonsense >modules/vulkan.so
    exits 1 "$gpuconform" run -d '^(opencl-pocl|vulkan)' "${one[@]}"
    assert_equal "$(records fault .name) $(records case .status)" "backend vulkan pass"
    has out 'its module does not load'
    on_pocl 0 "${one[@]}"
}

@test "no device gives 77 and each backend's reason" {
    mkdir empty
    export OCL_ICD_VENDORS=$PWD/empty VK_DRIVER_FILES=$PWD/empty
    export CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1
    local command backend
    for command in devices run selftest; do
        exits 77 "$gpuconform" $command
        has err 'no device was found'
        for backend in vulkan opencl hip cuda; do
            has out "^absent: $backend\b.*: \w"
        done
    done
    junit_is_valid
    exits 77 "$gpuconform" eval --op sin --dtype f32 --in 1
    has err 'no device was found'
}
