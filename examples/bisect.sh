#!/usr/bin/env bash
# A step of `git bisect run` in a driver's tree. It builds the driver and runs some cases on it.
#
#   bisect.sh [--bad STATUS] [--find-fix] BUILD_COMMAND RUN_OPTION...
#
# A commit is bad if a case has the status that --bad names: fail (the default), crash, timeout or
# error. It is good if every case passes. Anything else says nothing about that bug, so the commit
# is skipped. --find-fix swaps good and bad. GPUCONFORM names the program, if it is not in PATH.
set -uo pipefail

gpuconform=${GPUCONFORM:-gpuconform}
sought=fail
with_bug=1

# Git skips the commit on 125, and stops bisecting on 128 and above.
skip() {
    echo "bisect.sh: cannot test: $1"
    exit 125
}

stop() {
    echo "bisect.sh: $1" >&2
    exit 255
}

while [[ ${1-} == --* ]]; do
    case $1 in
    --bad) sought=${2-} && shift ;;
    --find-fix) with_bug=0 ;;
    *) stop "unknown option $1; the options of gpuconform run come after the build command" ;;
    esac
    shift
done
[[ $sought =~ ^(fail|crash|timeout|error)$ ]] || stop "--bad takes fail, crash, timeout or error"
# Without --driver, the machine's own driver would be tested at every commit.
[[ " ${*:2}" == *" --driver"[\ =]* ]] ||
    stop "usage: bisect.sh [--bad STATUS] [--find-fix] BUILD_COMMAND --driver FILE RUN_OPTION..."
for program in "$gpuconform" jq; do
    command -v "$program" >/dev/null || stop "$program is not installed"
done

work=$(mktemp -d) || stop "there is no room for temporary files"
trap 'rm -rf "$work"' EXIT
trap 'stop interrupted' INT TERM

bash -c "$1" || skip "the driver does not build"

# A shader cache could hold the code of another commit.
XDG_CACHE_HOME=$work/cache "$gpuconform" run "${@:2}" -o "$work/results" 2>"$work/complaints"
status=$?
cat "$work/complaints" >&2
if grep -q -- '--driver: cannot read' "$work/complaints"; then
    skip "the build made no driver"
elif ((status != 0 && status != 1 && status != 77)) || grep -q 'no case is selected' "$work/complaints"; then
    stop "gpuconform ended with status $status"
fi

# The cases of a device that does not open are errors too, but they were never tried.
statuses=$(jq -rs '
    if any(.record == "fault" and (.name | startswith("open "))) then "unopened"
    else map(select(.record == "case") | if .bad_case then "mistake" else .status end) | unique[] end
    ' "$work/results/results.jsonl" 2>/dev/null)
if grep -qx -- "$sought" <<<"$statuses"; then
    echo "bisect.sh: the bug is there"
    exit "$with_bug"
elif ((status == 0)) && [[ $statuses == pass || $statuses == compiled ]]; then
    echo "bisect.sh: the bug is not there"
    exit $((1 - with_bug))
elif [[ -z $statuses || $statuses == unopened ]]; then
    skip "the driver offers no device that works"
fi
skip "no case has the status $sought, but the run is not clean (${statuses//$'\n'/, })"
