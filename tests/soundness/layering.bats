#!/usr/bin/env bats
# The check of the layering, which CI runs on the real source, must notice each broken rule.

load ../lib/common

# write FILE LINE...: a .c file is compiled too.
write() {
    mkdir -p "${1%/*}" "build/${1%/*}"
    printf '%s\n' "${@:2}" >"$1"
    [[ $1 != *.c ]] || cc -I . -c "$1" -o "build/${1%.c}.o"
}

checks() {
    type -P python3 >/dev/null || skip "Python is not installed"
    exits "$1" python3 "$source_dir/build-aux/layering.py" . build
}

@test "a tree that keeps the rules passes, once it is built" {
    write backends/backend.h 'typedef struct Context Context;' 'typedef int (*Open)(Context *);'
    checks 1
    has err 'build first'
    write backends/one/one.c '#include "backends/backend.h"' 'struct Context { int handle; };'
    write backends/two/two.c '#include "backends/backend.h"' 'struct Context { char *name; };'
    write suites/lib/run.h '#include "backends/backend.h"' '/* typedef char Open; */' 'int run(void);'
    write suites/lib/run.c '#include "suites/lib/run.h"' 'int run(void) { return 0; }'
    write suites/math/math.c '#include "suites/lib/run.h"' 'int math(void) { return run(); }'
    checks 0
}

@test "a dependency in the wrong direction is named" {
    write base/text.h '#include "kernel/tree.h"'
    write backends/device.h '#include "references/judge.h"'
    write suites/math/math.h '#include "suites/slice/slice.h"' '#include "backends/vulkan/vulkan.h"'
    write harness/main.c 'int verbose;'
    write reports/junit.c 'extern int verbose;' 'int *flag = &verbose;'
    checks 1
    has out '^base/text.h includes kernel/tree.h, but base/ may not depend on kernel/'
    has out '^backends/device.h includes references/judge.h, but a backend may not'
    has out '^suites/math/math.h includes suites/slice/slice.h, but .* another suite'
    has out "^suites/math/math.h includes backends/vulkan/vulkan.h, but .* one API's folder"
    has out '^reports/junit.c uses verbose from harness/main.c, but reports/ may not'
}

@test "a circle is named step by step" {
    write base/a.h '#include "base/b.h"'
    write base/a.c 'int a;'
    write base/b.c 'extern int c;' 'int *b = &c;'
    write base/c.c 'extern int a;' 'int *c = &a;'
    checks 1
    assert_equal "$(xargs <out)" "these files need each other in a circle: base/a.h includes base/b.h \
base/b.c uses c from base/c.c base/c.c uses a from base/a.c"
}

@test "a type name with two meanings is named" {
    write base/a.c 'typedef struct { int x[2]; } Row;' 'typedef void (*Visit)(int);' 'struct Node { int x; };'
    write kernel/b.c 'typedef enum { FIRST } Row;' 'typedef int Visit(int);' 'typedef long Node[2];'
    checks 1
    assert_equal "$(<out)" "$(printf 'the type name %s has different meanings in base/a.c, kernel/b.c\n' Node Row Visit)"
}
