# What the tests of `gpuconform repro` share. Each reproducer must build with no warning.

export CFLAGS='-O0 -Wall -Werror'

# reproduces DRIVER CASE OPTION...: runs the case, and builds its reproducer in the folder o.
# Where shrinking is not the subject, shrink_time=0 saves its compilations.
reproduces() {
    rm -rf results o
    "$gpuconform" run --driver "$1" -j1 -t "^${2//./\\.}\$" "${@:3}" >run.log || true
    exits 0 "$gpuconform" repro results -o o --shrink-time "${shrink_time:-600}"
    has out 'showed the bug'
    mv out said
    make -s -C o
}

# The same, with the case built alone.
reproduces_alone() {
    reproduces "$@" --no-batch
}

# The reproducer exits 1 with the planted fault, and 0 on the driver as it is.
tells_apart() {
    exits 1 o/repro
    has out "^FAIL: $1"
    mv out faulty
    exits 0 env -u OPENCL_LAYERS -u LD_PRELOAD -u FAULT_FROM o/repro
    has out '^PASS'
}

# The plainest form showed the bug: no guards, and no macros that the kernel does not use.
is_tidy() {
    lacks o/repro.c '^#define GUARD [1-9]'
}
