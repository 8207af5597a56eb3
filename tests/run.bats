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

# The recording that the message names holds samples. Then it goes.
expect_kept() {
    local recording=${stderr##*read it with -i }
    pcg -i "$recording" -f folded
    expect_in_output count_word
    rm -r "${recording%/*}"
}

@test "what can be checked is checked before the command runs" {
    local mistake
    echo 'no profile' >notes.txt
    for mistake in '-E (' '--rewrite x' '--baseline absent' '--baseline notes.txt' '-o absent/x' \
        '-o perf.data' '--min-growth 1' '--report about'; do
        read -ra words <<<"$mistake"
        pcg "${words[@]}" --run touch ran
        expect_status 2
        [[ ! -e ran ]]
    done
}

@test "a recording that leads to no result is kept, and named" {
    require_perf
    pcg --budget cuont_word=3 --run ./wordcount 1000000
    expect_refusal 'guard nothing' && expect_kept
    pcg --exe other --run ./wordcount 1000000
    expect_refusal 'left by --exe' && expect_kept
    pcg cuont_word --run ./wordcount 1000000
    expect_status 0 && expect_kept
}

@test "SIGTERM, and a terminal's SIGHUP to the whole group, keep the recording" {
    require_perf
    local signal
    for signal in TERM HUP; do
        env --default-signal setsid "$PROGRAM" --run sh -c './wordcount 1000000; : >ready; exec sleep 60' 2>errors 3>&- &
        until [[ -e ready ]]; do sleep 0.05; done
        rm ready
        kill -$signal -- -$!
        wait $! || status=$?
        expect_status $((128 + $(kill -l $signal)))
        stderr=$(<errors) expect_kept
    done
}

@test "several events are recorded and shown side by side" {
    require_perf
    pcg --event cpu-clock --event page-faults --report functions -f json --run ./wordcount 1000000
    expect_json '.totals | map_values(.samples > 0)' '{"cpu-clock":true,"page-faults":true}'
}

@test "-o spares a script, and any file that the command names" {
    printf '#!/bin/sh\ntrue\n' >job.sh
    echo true >steps
    pcg -o job.sh <<<'main 1'
    expect_refusal 'job.sh is a program'
    pcg -o steps --run sh steps
    expect_refusal 'steps is also an input'
    [[ $(<steps) == true ]]
}
