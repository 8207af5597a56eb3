# What every bats file loads. PERF_CALL_GRAPH names the program under test.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
PROGRAM=${PERF_CALL_GRAPH:-$ROOT/build/perf-call-graph}
TESTDATA=$ROOT/testdata
export ROOT PROGRAM TESTDATA
export BATS_TEST_TIMEOUT=120

# `run` sets these.
status=0 output='' stderr=''

# Each test starts in its own empty directory. A file with its own setup() calls this.
enter_scratch() {
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    enter_scratch
}

# Runs the program, leaving $status, $output and $stderr.
pcg() {
    run --separate-stderr "$PROGRAM" "$@"
}

mismatch() {
    printf '%s\n--- status %s, standard output:\n%s\n--- standard error:\n%s\n' \
        "$1" "$status" "$output" "$stderr" >&2
    return 1
}

expect_status() {
    [[ $status == "$1" ]] || mismatch "expected status $1"
}

# Success, and exactly these lines; without arguments, the lines on standard input.
expect_output() {
    local expected
    expected=$(if (($#)); then printf '%s\n' "$@"; else cat; fi)
    expect_status 0
    [[ $output == "$expected" ]] || mismatch "expected the output:"$'\n'"$expected"
}

# Each argument is somewhere in standard output.
expect_in_output() {
    local text
    for text; do
        [[ $output == *"$text"* ]] || mismatch "expected in the output: $text" || return
    done
}

# Each argument is somewhere in standard error.
expect_message() {
    local text
    for text; do
        [[ $stderr == *"$text"* ]] || mismatch "expected the message: $text" || return
    done
}

expect_silence() {
    [[ -z $stderr ]] || mismatch "expected no message"
}

# Exit 2, nothing on standard output, and a message that holds each argument.
expect_refusal() {
    expect_status 2
    [[ -z $output ]] || mismatch "expected no output"
    expect_message "$@"
}

# expect_json FILTER VALUE: jq's compact result on standard output.
expect_json() {
    local got
    got=$(jq -c "$1" <<<"$output")
    [[ $got == "$2" ]] || mismatch "expected $1 to be $2, not $got"
}

require() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# Skips the test where perf is missing or may not record.
require_perf() {
    local reason
    command -v perf >/dev/null || skip "perf is not installed"
    reason=$(perf record -q -N -e cpu-clock -o "$BATS_RUN_TMPDIR/probe-$$.data" true 2>&1) ||
        skip "perf may not record here: ${reason%%$'\n'*}"
}

# perf_text 'HEADER|innermost|...|outermost'...: prints samples as perf script lays them out.
perf_text() {
    local sample parts frame
    for sample; do
        IFS='|' read -ra parts <<<"$sample"
        printf '%s \n' "${parts[0]}"
        for frame in "${parts[@]:1}"; do
            printf '\t%16x %s\n' $((0x401000 + ${#frame})) "$frame"
        done
        echo
    done
}
