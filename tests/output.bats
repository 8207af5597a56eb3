#!/usr/bin/env bats
# Where results go, terminals, and running short of things.

load helpers

setup() {
    enter_scratch
    printf 'main;inner 200\n' >in.folded
    echo kept >kept
}

# on_terminal COLUMNS WORD...: as pcg, on a terminal that wide; both streams are in $output.
on_terminal() {
    run script -qec "stty cols $1 -onlcr; TERM=xterm $(printf '%q ' "${@:2}")" /dev/null </dev/null
}

many_stacks() {
    seq -f 'main;function_number_%.0f 1' "$1"
}

expect_no_leftovers() {
    [[ $(cat kept) == kept && -z $(find . -name '.perf-call-graph*') ]]
}

@test "the extension of -o chooses the format, unless -f does" {
    "$PROGRAM" -i in.folded -o out.json
    [[ $(jq .samples out.json) == 200 ]]
    "$PROGRAM" -i in.folded -o out.trace.json
    [[ $(jq '.traceEvents | length' out.trace.json) == 5 ]]
    "$PROGRAM" -i in.folded -o out.pb.gz
    gzip -t out.pb.gz
    "$PROGRAM" -i in.folded -o out.json -f folded
    cmp out.json in.folded
}

@test "a file keeps its mode, and a link stays a link" {
    chmod 640 kept && ln -s kept link && ln -s new dangling
    "$PROGRAM" -i in.folded -f folded -o link
    (umask 077 && "$PROGRAM" -i in.folded -f folded -o dangling)
    cmp kept in.folded
    cmp new in.folded
    [[ -L link && -L dangling && $(stat -c %a kept new | xargs) == '640 600' ]]
}

@test "/dev/stdout and a FIFO are written to, not replaced" {
    { echo before && "$PROGRAM" -i in.folded -f folded -o /dev/stdout && echo after; } >log
    [[ $(cat log) == $'before\nmain;inner 200\nafter' ]]
    mkfifo fifo
    "$PROGRAM" -i in.folded -f folded -o fifo &
    cmp fifo in.folded
    wait $!
    [[ -p fifo ]]
}

@test "an input is never overwritten, under any name" {
    ln in.folded twin
    pcg -i in.folded -o twin && expect_refusal 'also an input'
    pcg -o twin <in.folded && expect_refusal 'also an input'
    [[ $(cat in.folded) == 'main;inner 200' ]]
}

@test "a failed run leaves the old file, and nothing else" {
    pcg -o kept </dev/null && expect_refusal 'no samples'
    pcg -o absent/out -i in.folded && expect_refusal 'cannot write absent/out'
    expect_no_leftovers
}

@test "a closed standard error does not become the output file" {
    "$PROGRAM" -o out.json <<<'a;b 1' 2>&-
    [[ $(jq .samples out.json) == 1 ]]
}

@test "a full disk is an error" {
    pcg -i in.folded -o /dev/full && expect_refusal 'No space left'
    many_stacks 5000 >many.folded
    run --separate-stderr prlimit --fsize=4096 "$PROGRAM" -i many.folded -f folded -o kept
    expect_refusal 'cannot write kept: File too large'
    expect_no_leftovers
}

@test "a closed pipe ends the program quietly, whatever its parent ignores" {
    many_stacks 100000 >many.folded
    (trap '' PIPE && "$PROGRAM" -i many.folded -f folded 2>errors | head -n 1 >first)
    [[ -s first && ! -s errors ]]
}

@test "Ctrl-C while writing leaves the old file, and nothing else" {
    mkfifo slow
    env --default-signal=INT "$PROGRAM" -i slow --report samples -o kept &
    exec 4>slow
    many_stacks 50000 >&4
    until [[ -n $(find . -name '.perf-call-graph*' -size +0) ]]; do sleep 0.05; done
    kill -INT $!
    wait $! || status=$?
    exec 4>&-
    expect_status 130
    expect_no_leftovers
}

@test "a file that shrinks while it is read is an error" {
    many_stacks 200000 >many.folded
    mkfifo results
    "$PROGRAM" -i many.folded --report samples -o results 2>errors &
    { read -r && truncate -s 1000 many.folded && cat >/dev/null; } <results
    wait $! || status=$?
    expect_status 2
    grep -q 'became shorter' errors
}

@test "5,000 inputs need few descriptors" {
    mkdir runs
    perf_text 'app  4120     1.000000:        100 cycles:|inner|main' >one.txt
    yes "$(cat one.txt)" | head -n 15000 | split -l 3 -a 4 - runs/
    run --separate-stderr prlimit --nofile=24 "$PROGRAM" -j 64 -i runs -f folded
    expect_output 'main;inner 5000'
}

@test "running out of memory is a message, and an endless line is refused within little" {
    [[ -z ${SANITIZED-} ]] || skip "sanitizers need more address space"
    limited() {
        run --separate-stderr timeout 20 prlimit --as=200000000 "$PROGRAM" -j 2 -o kept
    }
    limited < <(many_stacks 100000000) && expect_refusal 'out of memory'
    limited < <(tr '\0' x </dev/zero) && expect_refusal 'longer than the limit'
    expect_no_leftovers
}

@test "an endless sample and a pprof that unpacks without end are refused" {
    [[ -z ${SANITIZED-} ]] || skip "too slow under sanitizers"
    limited() {
        run --separate-stderr timeout 30 prlimit --as=2000000000 "$PROGRAM" -j 2
    }
    limited < <(echo 'app ' && yes $'\t          401000 recurse') && expect_refusal 'longer than the limit of 128 MiB'
    limited < <({ printf '\n' && cat /dev/zero; } | zstd) && expect_refusal 'larger than the limit of 512 MiB'
}

@test "a terminal gets colour and names that fit, and a pipe neither" {
    name="start_$(printf 'x%.0s' {1..200})_end"
    echo "$name 200" >long.folded
    on_terminal 40 "$PROGRAM" -i long.folded --color never
    expect_output '100.0% start_xxxx...xxxxxxxxxxxxxxxx_end'
    echo 'void org.example.Loom.weave(org.example.Yarn, int) 200' >java.folded
    on_terminal 40 "$PROGRAM" -i java.folded --color never
    expect_output '100.0% void org.example.Loom.weave(...)'
    on_terminal 40 "$PROGRAM" -i long.folded && expect_in_output $'\e[31m100.0%'
    NO_COLOR=1 on_terminal 40 "$PROGRAM" -i long.folded && [[ $output != *$'\e'* ]]
    pcg -i long.folded && expect_output "100.0% $name"
}

@test "control bytes and binary formats never reach a terminal" {
    printf 'a\033]0;title\007\233b 200\n' >control.folded
    for format in text folded csv callgrind; do
        on_terminal 200 "$PROGRAM" -i control.folded --color never -f $format
        expect_in_output 'a\x1b]0' '\x07\x9bb'
    done
    on_terminal 200 "$PROGRAM" -i in.folded -f pprof
    expect_status 2
    expect_in_output 'not written to a terminal'
}

@test "a terminal and no input gets the usage" {
    on_terminal 80 "$PROGRAM"
    expect_status 2
    expect_in_output 'Usage:'
}

@test "a slow run shows progress on a terminal, and erases it before the result" {
    # shellcheck disable=SC2016 # the inner shell expands it
    on_terminal 80 sh -c '{ cat in.folded; sleep 1.5; } | "$0" --color never' "$PROGRAM"
    expect_in_output 'MB read' $'\r\e[K100.0% main'
}

@test "bad usage says what is wrong" {
    pcg --revers3 && expect_refusal --revers3
    pcg --top && expect_refusal '--top needs its N'
    pcg --report flat && expect_refusal "'flat' is not one of tree, summary"
    pcg --min-percent 101 && expect_refusal 'from 0 to 100'
    pcg -i in.folded -E '(' && expect_refusal "pattern '('"
    pcg -i in.folded --report functions a b && expect_refusal 'takes one symbol'
    pcg -i in.folded --report functions -f svg && expect_refusal 'not as svg'
    pcg -i in.folded --frequency 99 && expect_refusal 'must come before --run'
    pcg --version && [[ $output == 'perf-call-graph '[0-9]* ]]
}

@test "several outputs come from one reading, and all are written or none" {
    pcg -o a.json -o a.svg -o - -o a.pb.gz -f folded --report functions <in.folded
    expect_output 'main;inner 200'
    [[ $(jq -c '[.report, .samples]' a.json) == '["functions",200]' ]]
    grep -q '<svg' a.svg
    pcg -i a.pb.gz -f folded && expect_output 'main;inner 200'
    pcg -i in.folded -o kept -o /dev/full && expect_refusal 'No space'
    pcg -i in.folded -o kept -o ./kept && expect_refusal 'twice'
    expect_no_leftovers
}

@test "a recording, a program and whatever the run reads are never replaced" {
    local stored=$TESTDATA/perf-data
    cp "$stored/pipe.data" monday && gzip <monday >tuesday && cp "$PROGRAM" program
    mkdir threads && echo x | tee threads/data threads/data.0 >kernel.txt
    pcg -i in.folded -o monday && expect_refusal 'monday is a recording'
    pcg -i in.folded -o tuesday && expect_refusal 'tuesday is a recording'
    pcg -i in.folded -o threads/data.0 && expect_refusal 'part of a recording'
    pcg -i in.folded -o program && expect_refusal 'is a program'
    pcg -i monday --kallsyms kernel.txt -o kernel.txt && expect_refusal 'also an input'
    cmp monday "$stored/pipe.data"
    cp "$ROOT/tests/programs/wordcount.c" .
    pcg -i "$TESTDATA/examples/wordcount.pb.gz" --report lines --source-dir . -o wordcount.c
    expect_refusal 'wordcount.c is also an input'
    cmp wordcount.c "$ROOT/tests/programs/wordcount.c"
    expect_no_leftovers
}

@test "an empty result does not replace a saved profile" {
    "$PROGRAM" -i in.folded -o saved.pb.gz -o saved.folded
    pcg -i in.folded inenr -o saved.pb.gz && expect_refusal 'the result is empty' "did you mean 'inner'"
    pcg -i in.folded inenr -o saved.folded && expect_refusal 'the result is empty'
    pcg -i saved.pb.gz -i saved.folded -f folded && expect_output 'main;inner 400'
}

@test "a name that promises another kind of file is refused, with the nearest" {
    pcg -i in.folded -o flame.PNG && expect_refusal .svg
    pcg -i in.folded -o flame.pdf -f svg && expect_refusal .svg
    pcg -i in.folded -o perf.data && expect_refusal .pb.gz
    pcg -i in.folded -o tree.json.gz && expect_refusal 'leave out the .gz'
    [[ ! -e flame.PNG && ! -e perf.data ]]
    "$PROGRAM" -i in.folded -o a.pb -o a.prof -o a.pprof -o a.gz -f pprof
    pcg -i 'a.*' -f folded && expect_output 'main;inner 800'
}

@test "an option that does nothing is an error where a gate could stay green, or else a note" {
    pcg -i in.folded --min-growth 5 && expect_refusal --min-growth --baseline
    pcg -i in.folded --max-total-growth 5 && expect_refusal --max-total-growth --baseline
    pcg -i in.folded --baseline in.folded --report tree --max-total-growth 5
    expect_refusal 'only --report compare'
    pcg -i in.folded -f folded --top 3 --max-depth 1 --symfs . -E
    expect_output 'main;inner 200'
    expect_message '--top does nothing for folded' '--max-depth does nothing' '--symfs does nothing' '--regex does nothing'
    pcg -i in.folded -o a.folded -o a.txt --top 3 && expect_silence
}

@test "a mistyped --only is noted, and replaces no saved profile" {
    pcg -o kept.pb.gz <<<'main;price 300'
    pcg --only prise -o kept.pb.gz <<<'main;price 300'
    expect_refusal "no function matches 'prise'" 'kept.pb.gz is left as it is'
    pcg -i kept.pb.gz -f folded
    expect_output 'main;price 300'
}
