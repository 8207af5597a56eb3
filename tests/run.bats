#!/usr/bin/env bats
# --run: recording and reporting in one step.

load helpers

setup_file() {
    cc -O2 -g -fno-omit-frame-pointer "$ROOT/tests/programs/wordcount.c" -o "$BATS_FILE_TMPDIR/wordcount"
}

setup() {
    enter_scratch
    cp "$BATS_FILE_TMPDIR/wordcount" .
    mkdir private
    export TMPDIR=$PWD/private
}

teardown() {
    [[ -z $(ls -A private) ]]
}

@test "records the command, and keeps its output out of the result" {
    require_perf
    pcg --report functions -f json --frequency 999 --run ./wordcount 2000000
    expect_json '[.functions[].name] | index("count_word") != null' true
    [[ ${stderr-} == [0-9]* ]]
    pcg --call-graph dwarf --frequency 499 --event cpu-clock -f folded --run ./wordcount 2000000
    expect_in_output 'main;count_word;find '
}

@test "arguments reach the command untouched, and the recording is private" {
    require_perf
    # shellcheck disable=SC2016 # none of it may be expanded
    words=('a b' '$HOME' '*' '' --reverse -- "'")
    # shellcheck disable=SC2016
    pcg --run -- sh -c 'printf "<%s>" "$@"; stat -c %a "$TMPDIR"/*; ./wordcount 500000' - "${words[@]}"
    expect_status 0
    expect_message "$(printf '<%s>' "${words[@]}")700"
}

@test "a command that fails is reported after the result" {
    require_perf
    pcg --run sh -c './wordcount 1000000; exit 3'
    expect_status 2
    expect_in_output count_word
    expect_message 'sh exited with status 3'
}

@test "Ctrl-C stops the recording, and still reports" {
    require_perf
    "$PROGRAM" --run sh -c './wordcount 1000000; : >ready; exec sleep 60' >report 2>/dev/null &
    until [[ -e ready ]]; do sleep 0.05; done
    kill -INT $!
    wait $!
    grep -q count_word report
}

@test "says what to do without perf, without permission, or without the command" {
    run --separate-stderr env PATH=/nonexistent "$PROGRAM" --run ./wordcount
    expect_refusal 'install linux-perf'
    mkdir refusing && printf '#!/bin/sh\nexit 255\n' >refusing/perf && chmod +x refusing/perf
    run --separate-stderr env PATH="$PWD/refusing" "$PROGRAM" --run ./wordcount
    expect_refusal perf_event_paranoid
    pcg --run wordcount && expect_refusal 'put ./ before it'
    pcg -i x --run ./wordcount && expect_refusal '-i makes no sense'
}
