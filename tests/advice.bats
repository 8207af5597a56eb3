#!/usr/bin/env bats
# The program says when a profile would mislead, and is silent on a healthy one.

load helpers

# many SAMPLE: 100 of them.
many() {
    yes "$(perf_text "$1")"$'\n' | head -n $((100 * $(perf_text "$1" | wc -l)))
}

@test "a healthy profile gets no message" {
    pcg -i "$TESTDATA/examples/calc.txt.zst"
    expect_status 0
    expect_silence
    many 'app|work (/bin/app)|main (/bin/app)|[unknown] (/lib/libc.so.6)|[unknown] ([unknown])' >in.txt
    pcg -i in.txt
    expect_silence
}

@test "broken stacks" {
    for stack in 'work (/bin/app)' 'work (/bin/app)|step (/bin/app)|[unknown] ([unknown])'; do
        many "app|$stack" >in.txt
        pcg -i in.txt
        expect_message '100% of samples have broken stacks' -fno-omit-frame-pointer
    done
}

@test "a stack is broken wherever it stops short of a thread's start" {
    many 'app|work (/opt/app)|step (/opt/app)|each (/opt/libeach.so)' >in.txt
    pcg -i in.txt
    expect_message '100% of samples have broken stacks; they stop most often in libeach.so: build'
    "$PROGRAM" -i in.txt -o whole.pb.gz
    pcg -i whole.pb.gz
    expect_message '100% of samples have broken stacks'
}

@test "a profile that was cut as it was saved is not broken" {
    many 'app|work (/opt/app)|step (/opt/app)|main (/opt/app)' >in.txt
    "$PROGRAM" -i in.txt step -o cut.pb.gz
    pcg -i cut.pb.gz
    expect_silence
}

@test "a thread may start in code that has no names" {
    {
        many 'app|work (/opt/app)|[unknown] (/lib/libc.so.6)'
        many 'app|work (/opt/app)|[unknown] (/lib/libstdc++.so.6)'
        many 'app|work (/opt/app)|[unknown] (/opt/app)|[unknown] (/lib/libc.so.6)|[unknown] ([unknown])'
    } >in.txt
    pcg -i in.txt
    expect_silence
}

@test "nobody is told to rebuild the system's library, or what has frame pointers" {
    many 'app|sort (/usr/lib/libc.so.6)' >library.txt
    { many 'app|compare (/opt/app)' && many 'app|work (/opt/app)|main (/opt/app)|start_thread (/lib/libc.so.6)'; } >app.txt
    for name in library:libc.so.6 app:app; do
        pcg -i "${name%:*}.txt"
        expect_message "they stop most often in ${name#*:}: record with --call-graph dwarf"
    done
}

@test "text whose DWARF stacks were cut needs more stack, not frame pointers" {
    many 'app|work (/opt/app)|step (/opt/app)|[unknown] ([unknown])' |
        sed -E 's/ +[0-9a-f]+ \[unknown/ffffffffffffffff [unknown/' >in.txt
    pcg -i in.txt
    expect_message 'have broken stacks; have perf save more of each'
}

@test "stacks cut at the depth limit, unless a deeper one shows that it was raised" {
    many "app$(printf '|f%d' {1..127})" >in.txt
    pcg -i in.txt
    expect_message "100% of samples are cut at perf's depth limit" perf_event_max_stack
    perf_text "app$(printf '|f%d' {1..200})" >>in.txt
    pcg -i in.txt
    expect_silence
}

@test "code with no symbols, and JIT code with no map" {
    many 'app|[unknown] (/bin/app)|main (/bin/app)' >in.txt
    many 'app|[unknown] (/tmp/perf-7.map)|main (/bin/app)' >>in.txt
    pcg -i in.txt
    expect_message '50% of samples are in code with no symbols; app has the most' '50% of samples are in JIT code' --perf-basic-prof
}

@test "input with no call chains, or no symbols, says what to add" {
    pcg -i "$TESTDATA/dialects/one-line-default.txt"
    expect_message 'perf record -g'
    pcg -i "$TESTDATA/dialects/fields-no-sym.txt"
    expect_message 'add the field sym'
    pcg -i "$TESTDATA/dialects/fields-no-ip.txt"
    expect_message 'add the fields ip and sym'
}

@test "a symbol that matches several functions lists them" {
    { many 'app|run|main' && many 'app|run_all|main' && many 'app|run|run_all|main' && many 'app|idle|main'; } >in.txt
    pcg -i in.txt run
    expect_message "'run' matches 2 functions: run (50.0%), run_all (50.0%)"
    pcg -i in.txt 'run('
    expect_silence
}

@test "very few samples" {
    { many 'app|work|main' && perf_text 'app|rare|main'; } >in.txt
    pcg -i in.txt rare
    expect_message 'rest on only 1 sample '
}

@test "lines not understood and lost events are counted, with the first line" {
    pcg -i "$TESTDATA/dialects/lost-events.txt"
    expect_message 'perf lost 223 events (first at line 6 of' '5 lines were not understood (first at line 17 of'
}
