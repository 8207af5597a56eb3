#!/usr/bin/env bats
# --run and --attach: recording and reporting in one step.
# shellcheck disable=SC2016 # other shells, and jq, expand them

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

# share NAME: its total, as a whole percentage, in the JSON of `functions`.
share() {
    jq --arg name "$1" '[.functions[] | select(.name | test($name)).total_percent] | max | floor' <<<"$output"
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
    words=('a b' '$HOME' '*' '' --reverse -- "'")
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

@test "says what to do without perf, or without the command" {
    require_perf
    run --separate-stderr env PATH=/nonexistent "$PROGRAM" --run ./wordcount
    expect_refusal 'install linux-perf'
    mkdir refusing && printf '#!/bin/sh\nexit 255\n' >refusing/perf && chmod +x refusing/perf
    run --separate-stderr env PATH="$PWD/refusing" "$PROGRAM" --run /bin/sh -c ': >ran'
    expect_refusal 'perf could not record, and exited with status 255' perf_event_paranoid
    [[ ! -e ran ]]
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

@test "stacks are whole without frame pointers, and in deep recursion" {
    require_perf
    cc -O1 -fomit-frame-pointer -xc - -o deep <<'END'
#include <stdio.h>
static volatile int sink;
static void descend(int levels) {
    char text[8];
    if (levels) descend(levels - 1);
    else for (int i = 0; i < 8000000; i++) sink += snprintf(text, sizeof text, "%d", i);
    sink++;
}
int main(void) { descend(600); }
END
    pcg --report functions -f json --run ./deep
    (($(share '^main$') >= 95))
}

@test "Node.js is switched on behind a shell, and leaves no files" {
    require_perf
    require node
    echo 'function price() { let n = 0; for (let i = 0; i < 6e8; i++) n = (n + i * i) | 0; return n; }
        price(); require("fs").writeFileSync("pid", String(process.pid));' >shop.js
    NODE_OPTIONS=--title=shop pcg --no-runtime --report functions -f json --run sh -c 'node shop.js; echo "$NODE_OPTIONS"'
    (($(share 'price shop.js|price .*/shop.js') >= 60))
    expect_message 'NODE_OPTIONS and JAVA_TOOL_OPTIONS were set' 'native-stack --title=shop'
    [[ -z $(find . -name 'jit-*' -o -name '*.log') && ! -e /tmp/perf-$(<pid).map ]]
}

@test "--save keeps the recording and the one before, but replaces nothing else" {
    require_perf
    pcg --save kept.data --run ./wordcount 1000000
    local first=$output
    pcg --save kept.data --run ./wordcount 500000
    pcg -i kept.data.old
    [[ $output == "$first" ]]
    perf report -i kept.data --stdio --no-children -g none | grep -q count_word
    pcg --save wordcount --run ./wordcount
    expect_refusal 'wordcount is no recording'
    pcg --save kept.data --baseline kept.data --run ./wordcount
    expect_refusal 'is also the baseline'
    pcg --save absent/x.data --run ./wordcount
    expect_refusal 'cannot write absent/x.data'
    pcg --save report -o report --run ./wordcount
    expect_refusal '--save and -o both name report'
}

@test "--duration ends a command, and what it has started" {
    require_perf
    pcg --duration 0.5 --report summary -f json --run sh -c 'sh -c "echo \$\$ >pid; while :; do :; done"; true'
    [[ ! -e /proc/$(<pid)/exe ]]
    expect_status 0
    expect_json '.samples > 10' true
}

@test "--attach records until the duration, Ctrl-C or the end of the process, and never signals it" {
    require_perf
    echo 'volatile long n; void spin(void) { for (;;) n++; } int main(void) { spin(); }' | cc -xc - -o spin
    timeout 100 sh -c 'echo $$ >pid; exec ./spin' 3>&- &
    until [[ -s pid ]]; do sleep 0.05; done
    pcg --attach "$(<pid)" --duration 0.5 --report functions -f json
    (($(share '^spin$') >= 95))

    local ending
    for ending in 'kill -INT $!' 'kill $(<pid)'; do
        rm -f growing.data
        "$PROGRAM" -p "$(<pid)" --save growing.data -f folded >stacks 3>&- &
        until [[ -s growing.data ]]; do sleep 0.05; done
        sleep 1.5
        kill -0 "$(<pid)"
        eval "$ending"
        wait $!
        grep -q 'main;spin' stacks
    done
    pcg --attach 4194304
    expect_refusal 'there is no process 4194304'
}

@test "another user's process gets the cure" {
    require_perf
    ((EUID == 0)) || skip "only root can be another user"
    sleep 30 3>&- &
    run --separate-stderr setpriv --reuid=65534 --regid=65534 --clear-groups /proc/self/fd/4 --attach $! 4<"$PROGRAM"
    kill $!
    expect_status 2
    [[ $stderr == *'belongs to another user'* || $stderr == *'sudo sysctl kernel.perf_event_paranoid=1'* ]]
}

@test "a recording stops at half of the free space, and the command runs on" {
    require_perf
    unshare -m true 2>/dev/null || skip "a small file system cannot be mounted here"
    mkdir small
    run --separate-stderr unshare -m sh -c 'mount -t tmpfs -o size=1m none small && exec "$@"' - "$PROGRAM" \
        --call-graph fp --save small/perf.data --report summary --run sh -c 'timeout 5 sh -c "while :; do :; done"; : >finished'
    expect_status 0
    expect_message 'had taken half of the free space'
    [[ -e finished ]]
}

@test "text that is piped in later does not get source that was edited and rebuilt since" {
    require_perf
    cp "$ROOT/tests/programs/wordcount.c" . && cc -O1 -g -fno-omit-frame-pointer wordcount.c -o built
    perf record -q -N -F 499 -e cpu-clock -o perf.data ./built 1000000 >/dev/null
    perf script -F +srcline --full-source-path >text
    pcg --report lines -f json <text
    expect_json 'any(.lines[]; .source)' true
    sleep 0.2 && sed -i '1i /* edited */' wordcount.c && cc -O1 -g wordcount.c -o built
    touch text
    pcg --report lines -f json <text
    expect_json 'any(.lines[]; .source)' false
}
