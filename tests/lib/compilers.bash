# The run-time compilers that the tests know. NEW_HIPRTC names a libhiprtc.so from ROCm 6.3.

old_hiprtc=$(compgen -G '/usr/lib/*/libamdhip64.so.5' | head -n 1)
nvrtc=$(compgen -G "${CUDA_HOME:-/usr/local/cuda}/lib64/libnvrtc.so.1[23]" | head -n 1)

needs_hiprtc() {
    [[ $(readlink -f "$old_hiprtc") == *.so.5.2.* ]] || skip "Debian 12's hiprtc is not installed"
}

needs_new_hiprtc() {
    [[ -e ${NEW_HIPRTC-} ]] || skip "the newer hiprtc is not installed; NEW_HIPRTC names it"
}

needs_nvrtc() {
    [[ -e $nvrtc ]] || skip "NVRTC is not installed"
}

on_hiprtc() {
    needs_hiprtc
    exits "$1" "$gpuconform" run --driver "$old_hiprtc" "${@:2}"
}

on_nvrtc() {
    needs_nvrtc
    exits "$1" "$gpuconform" run --driver "$nvrtc" "${@:2}"
}

# rewriting hiprtc|nvrtc FROM TO STATUS OPTION...: a run through tests/faults/rtc_shim.c.
rewriting() {
    "needs_$1"
    local real=$nvrtc
    [[ $1 == nvrtc ]] || real=$old_hiprtc
    ln -sf "$build/tests/.libs/rtc-shim.so" "lib$1.so"
    REAL_RTC=$real FAULT_FROM=$2 FAULT_TO=$3 exits "$4" "$gpuconform" run --driver "lib$1.so" "${@:5}"
}

# The statuses that occur, each once.
statuses() {
    records case .status | tr ' ' '\n' | uniq | paste -sd ' '
}
