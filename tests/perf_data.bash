# What the tests of recordings share. Load it after helpers.

STORED=$TESTDATA/perf-data
SOURCES=$ROOT/tests/programs
FOLDED=(--by comm --weight samples --format folded)
export STORED SOURCES

# Keeps the user's own build-id cache and perf settings out of it.
isolate() {
    export HOME=$BATS_TEST_TMPDIR/home
    unset PERF_BUILDID_DIR DEBUGINFOD_URLS
    enter_scratch
}

# record OPTION... COMMAND...: into perf.data, unless an option says otherwise.
record() {
    perf record --quiet --no-buildid-cache --no-bpf-event --event cpu-clock --freq 999 "$@"
}

# As pcg, with no perf to fall back on.
pcg_alone() {
    run --separate-stderr env PATH=/nonexistent "$PROGRAM" "$@"
}

stacks() {
    pcg_alone "${FOLDED[@]}" --input "$@"
    expect_status 0
}

has_stack() {
    awk '{ sub(/ [0-9]+$/, ""); print }' <<<"${output-}" | grep -E -- "$1" >/dev/null
}

# expect_stack PATTERN...: for each, some stack matches that extended regular expression.
expect_stack() {
    local pattern
    for pattern; do
        has_stack "$pattern" || mismatch "expected a stack like: $pattern" || return
    done
}

expect_no_stack() {
    ! has_stack "$1" || mismatch "expected no stack like: $1"
}

expect_message_lacks() {
    [[ ${stderr-} != *"$1"* ]] || mismatch "expected no message with: $1"
}

# expect_as_perf RECORDING [OPTION]...: as many samples as in perf script's text, and 90% of them
# with the same stacks. docs/perf-data.md lists why a few differ.
expect_as_perf() {
    perf script --no-inline --input "$1" >script.txt
    "$PROGRAM" "${FOLDED[@]}" --input script.txt "${@:2}" >theirs
    stacks "$@" --no-inline --no-repair
    awk '{ count = $NF; sub(/ [0-9]+$/, "") }
         NR == FNR { theirs[$0] = count; total += count; next }
         { ours += count; same += count < theirs[$0] ? count : theirs[$0] }
         END { exit !(total > 0 && ours == total && same >= 0.9 * total) }' theirs - <<<"${output-}" ||
        mismatch "expected the stacks of perf script:"$'\n'"$(<theirs)"
}

# overwrite FILE OFFSET BYTES: the bytes are given as printf escapes.
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
