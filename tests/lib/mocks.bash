# GPUs that the machine does not have: real compilers in front of the stand-in runtimes of
# tests/faults. Their kernels do nothing, so a case that gets as far as its launch is a `fail`.

unset ROCM_PATH HIP_PATH HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES

# install_rocm FOLDER 5|6|7: lays out that release's runtime and compiler, as its runtime package
# does, with no libamdhip64.so. The compiler hands its calls to Debian's hiprtc.
install_rocm() {
    needs_backend hip
    needs_hiprtc
    local mock=hip6-mock.so
    [[ $2 != 5 ]] || mock=hip-mock.so
    mkdir -p "$1/lib"
    cp "$build/tests/.libs/$mock" "$1/lib/libamdhip64.so.$2.2.1"
    cp "$build/tests/.libs/rtc-shim.so" "$1/lib/libhiprtc.so.$2.2.1"
    ln -s "libamdhip64.so.$2.2.1" "$1/lib/libamdhip64.so.$2"
    ln -s "libhiprtc.so.$2.2.1" "$1/lib/libhiprtc.so.$2"
    export REAL_RTC=$old_hiprtc
}

# The rest of the test has an AMD GPU, with that release of ROCm.
with_rocm() {
    install_rocm "rocm$1" "$1"
    export ROCM_PATH=$PWD/rocm$1
}

# The rest of the test has an NVIDIA GPU.
with_cuda_driver() {
    needs_backend cuda
    needs_nvrtc
    mkdir driver
    ln -s "$build/tests/.libs/cuda-mock.so" driver/libcuda.so.1
    export LD_LIBRARY_PATH=$PWD/driver
}

# on_backend hip|cuda STATUS OPTION...
on_backend() {
    exits "$2" "$gpuconform" run -d "^$1-" "${@:3}"
}

# is_run_error PATTERN: the run was red because of one error outside any case, with such a reason.
is_run_error() {
    assert_equal "$(records fault .status)" error
    records fault .reason >reason
    has reason "$1"
}
