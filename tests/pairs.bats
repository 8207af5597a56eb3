#!/usr/bin/env bats
# --before and --after: recording in pairs until the verdict is sure.
# shellcheck disable=SC2016 # the commands' own shells expand them

load helpers

setup_file() {
    cc -O2 -g -fno-omit-frame-pointer "$ROOT/tests/programs/gate/ledger.c" -o "$BATS_FILE_TMPDIR/ledger"
}

setup() {
    enter_scratch
    cp "$BATS_FILE_TMPDIR/ledger" .
    mkdir private
    export TMPDIR=$PWD/private
}

teardown() {
    [[ -z $(ls -A private) ]]
}

# wait_until COMMAND...
wait_until() {
    local tries
    for ((tries = 0; tries < 600; tries++)); do
        "$@" && return
        sleep 0.1
    done
    return 1
}

# Each process whose id is in ./pids has ended.
all_have_ended() {
    local pid
    while read -r pid; do
        [[ ! -e /proc/$pid || $(cut -d' ' -f3 "/proc/$pid/stat") == Z ]] || return
    done <pids
}

@test "names the function, its line and its path, and the saved runs give the same verdict" {
    require_perf
    pcg --before './ledger 100' --after './ledger 200' --together --max-time 90 --save kept -f json
    expect_status 1
    expect_json '.regressions[0] | [.name, (.file | endswith("ledger.c")), .line > 60, .path[-1]]' '["checksum",true,true,"checksum"]'
    local recorded=$output
    pcg --baseline kept/before -i kept/after -f json
    [[ $output == "$recorded" ]]
    pcg --before true --after true --save kept
    expect_refusal 'kept/before/ holds files already'
}

@test "unchanged commands pass, and short ones are run many times for each start of perf" {
    require_perf
    local work='head -c 3000000 /dev/zero | cksum'
    pcg --before "$work" --after "$work" --together --min-growth 25 --max-time 90 -f json
    expect_status 0
    expect_json '.executions > 1 and .runs_before >= 3 and .detectable[0].growth_percent < 25' true
}

@test "the sides take turns at being first, after a warm-up; when time is up, --together is suggested" {
    require_perf
    pcg --before 'printf b >>order; ./ledger' --after 'printf a >>order; ./ledger' --min-growth 0.001 --max-time 12
    expect_status 3
    expect_message '--together has far less noise'
    [[ $(<order) == baab* ]]
}

@test "a command that fails is no verdict, and its output is shown" {
    require_perf
    pcg --before true --after 'printf "no such \033[31mtable\n"; exit 7'
    expect_refusal 'no such \x1b[31mtable' 'the command of --after exited with status 7'
    pcg --before false --after true --bisect
    expect_status 125
}

@test "a command that outlasts --max-time is ended, with all that it started" {
    require_perf
    local command='echo $$ >>pids; setsid sleep 100 & echo $! >>pids; sleep 100'
    pcg --before "$command" --after "$command" --together --max-time 3
    expect_status 3
    expect_message 'no time for a warm-up and one pair'
    all_have_ended
}

@test "Ctrl-C gives the verdict so far" {
    require_perf
    local command='echo $$ >>pids; exec ./ledger'
    env --default-signal=INT "$PROGRAM" --before "$command" --after "$command" --together --min-growth 0.001 \
        --save kept -o verdict.json 2>errors &
    wait_until test -e kept/after/002.pb.gz
    kill -INT $!
    wait $! || status=$?
    output=$(<verdict.json)
    expect_status 3
    expect_json '.runs_after >= 2' true
    all_have_ended
}

@test "nothing is left stopped or running, however the program ends" {
    require_perf
    local signal command='echo $$ >>pids; while :; do :; done'
    for signal in TERM KILL; do
        : >pids
        "$PROGRAM" --before "$command" --after "$command" --together 2>errors &
        wait_until awk 'END { exit NR < 2 }' pids
        kill "-$signal" $!
        wait $! || true
        wait_until all_have_ended
        [[ $signal == KILL || -z $(ls -A private) ]]
    done
    sleep 1 # for perf to finish the files that nobody is left to remove
    rm -rf private/*
}

@test "options that do not go with pairs" {
    pcg --before true
    expect_refusal '--before and --after need each other'
    pcg --before true --after true -i ledger
    expect_refusal '-i makes no sense'
    pcg --before true --after true --baseline ledger
    expect_refusal '--baseline makes no sense'
    pcg --before true --after true --report tree
    expect_refusal '--before needs a comparison'
    pcg --together -i ledger
    expect_refusal 'are for --before and --after'
    pcg --before true --after true --max-time soon
    expect_refusal "'soon' is not a number of seconds"
}
