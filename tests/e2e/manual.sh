#!/usr/bin/env bash
# The help, the manual page and the completion, for every command that the program has.
# shellcheck source=tests/e2e/lib.sh
. "${SOURCE_DIR:?}/tests/e2e/lib.sh"

commands() {
    "$gpuconform" --help | awk '/^  [a-z]/ { print $1 }'
}

options_of() {
    "$gpuconform" "$1" --help | grep '^  -' | grep -oE -- ' --[a-z0-9-]+(=|  )' | tr -d ' ='
}

test_every_command_has_examples_that_use_only_its_options() {
    local command option
    (($(commands | wc -l) >= 10))
    for command in $(commands); do
        exits 0 "$gpuconform" "$command" --help
        has out '^Examples?:'
        has out "^  gpuconform $command( |\$)"
        while read -r option; do
            has out "^  (-., )?${option}[=, ]"
        done < <(grep "^  gpuconform $command " out | grep -oE -- ' --?[a-z][a-z-]*')
    done
}

test_the_manual_page_is_well_formed_and_has_every_option_and_example() {
    type -P groff >/dev/null || skip "groff is not installed"
    local command option example
    exits 0 groff -man -ww -Tascii -P-cbou -rLL=500n "$build/man/gpuconform.1"
    equal "$(<err)" ""
    lacks out '@\w+@'
    for command in $(commands); do
        sed -n "/^   gpuconform $command /,/^ \{0,3\}[^ ]/p" out >part
        for option in $(options_of "$command" | grep -vx -- --help); do
            has part "^ +(-., )?$option( |\$)"
        done
        while read -r example; do
            grep -qF -- "$example" part || fail "the page lacks: $example"
        done < <("$gpuconform" "$command" --help | sed -n '/^Example/,$s/^  //p')
    done
}

# completes WORD...: what Tab offers for the last word.
completes() {
    # shellcheck source=man/gpuconform.bash
    . "$source_dir/man/gpuconform.bash"
    COMP_WORDS=("$gpuconform" "$@") COMP_CWORD=$#
    _gpuconform "$gpuconform" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_completion_offers_commands_options_and_values() {
    local command
    for command in $(commands); do
        equal "$(completes "$command")" "$command"
        equal "$(completes "$command" --)" "$(options_of "$command" | sort | paste -sd ' ')"
    done
    equal "$(completes run --depth '')" "exhaustive full quick"
    equal "$(completes run --depth = f)" full
    equal "$(completes run --depth =)" "exhaustive full quick"
    equal "$(completes judge --contract open)" "opencl opencl-embedded"
    equal "$(completes run --without f6)" f64
    equal "$(completes eval --op tanp)" tanpi
    equal "$(completes eval --dtype bf)" bf16
    equal "$(completes eval --op '=' atomic.add --dtype f32 --variant lo)" 'local local.viacas'
    equal "$(completes judge --dtype f16 --op read --variant '')" 'loaded sampled'
    equal "$(completes judge --op bitf)" 'bitfield_extract bitfield_insert'
    equal "$(completes selftest --fault rint)" rint-as-round
    equal "$(completes list -t mat)" math.
    equal "$(completes run -x math.tanh.f32.v4)" math.tanh.f32.v4
    # Where it offers nothing, Bash offers files.
    equal "$(completes run -o res)$(completes nonsense --)" ""
    [[ ! -e results ]]
}

run_tests
