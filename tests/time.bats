#!/usr/bin/env bats
# Waits, times from the start, and the timeline.

load helpers

# script 'TID SECONDS WHAT [FRAME]...'...: WHAT is a tick of 10 ms, a switch sample, or a record.
script() {
    local line tid seconds what frames frame
    for line; do
        read -r tid seconds what frames <<<"$line"
        printf 'shop %5d [000] %12.6f: ' "$tid" "$seconds"
        case $what in
        tick) echo '  10000000 cpu-clock: ' ;;
        cycles) echo '      5000 cycles: ' ;;
        switch) echo '         1 context-switches: ' ;;
        sum) echo ' 700000000 offcpu-time: ' ;;
        in) echo 'PERF_RECORD_SWITCH IN         ' ;;
        out) echo 'PERF_RECORD_SWITCH OUT        ' ;;
        preempt) echo 'PERF_RECORD_SWITCH OUT preempt' ;;
        lost) echo 'PERF_RECORD_LOST lost 9' ;;
        exit) echo "PERF_RECORD_EXIT($tid:$tid):(1:1)" ;;
        esac
        for frame in $frames; do
            printf '\t          401000 %s+0x1c (/opt/shop)\n' "$frame"
        done
        [[ -z $frames ]] || echo
    done
}

# It runs for 20 ms, sleeps for 1 s, and is preempted for 0.2 s.
sleeper() {
    script '7 10.00 tick price main' '7 10.01 switch nap main' '7 10.01 out' '7 11.01 in' \
        '7 11.02 switch price main' '7 11.02 preempt' '7 11.22 in' '7 11.22 tick price main'
}

# Ten seconds of serve() and log(), in which rehash() takes 6.0 to 6.4 if $1 is 1.
service() {
    awk -v stalls="$1" 'BEGIN { state = 1; for (i = 0; i < 10000; i++) {
        state = state * 16807 % 2147483647
        printf "shop %5d [000] %12.6f:    1000000 cpu-clock: \n\t 401000 %s+0x1c (/opt/shop)\n\t 402000 main+0x1c (/opt/shop)\n\n",
            7 + i % 2, 500 + i / 1000, (stalls && i >= 6000 && i < 6400 ? "rehash" : state % 5 ? "serve" : "log") } }'
}

@test "wall time is the samples and the waits; off-cpu is the waits alone" {
    sleeper >in
    pcg -i in --event wall -f folded
    expect_output 'main;nap;[blocked] 1000000000' 'main;price 20000000' 'main;price;[preempted] 200000000'
    pcg -i in --event off-cpu --weight samples -f folded
    expect_output 'main;nap;[blocked] 1' 'main;price;[preempted] 1'
    pcg -i in -f folded
    expect_output 'main;price 2'
}

@test "off-cpu is the default where the first event is a switch, and waits survive saving" {
    sleeper | sed 1,4d >in
    pcg -i in -f json
    expect_json '[.event, .weight]' '["off-cpu",1200000000]'
    pcg -i in -o saved.pb.gz
    pcg -i saved.pb.gz -f json
    expect_json '[.event, .weight]' '["off-cpu",1200000000]'
    pcg -i saved.pb.gz --event wall --no-runtime -f folded
    expect_output '[blocked] 1000000000' '[preempted] 200000000' '[runtime] 10000000'
}

@test "a wait without a stack gets none, and a warning" {
    script '7 10.00 tick price main' '7 10.01 out' '7 11.01 in' >in
    pcg -i in --event wall -f folded
    expect_output '[blocked] 1000000000' 'main;price 10000000'
    expect_message '100% of the time waited has no stack'
}

@test "no time is invented at the edges, or where records were lost" {
    script '7 10.0 switch nap main' '7 10.0 out' '8 10.5 in' '8 10.6 switch stuck main' '8 10.6 out' \
        '9 10.7 exit' '9 10.7 out' '7 11.0 in' >in
    pcg -i in -f folded
    expect_output 'main;nap;[blocked] 1000000000' 'main;stuck;[blocked] 400000000'
    script '7 10.0 switch nap main' '7 10.0 out' '8 10.5 lost' '7 11.0 in' '7 11.1 switch read main' '7 11.1 out' \
        '7 11.2 tick price main' '7 11.3 switch poll main' '7 11.3 out' '7 11.4 in' >in
    pcg -i in -f folded
    expect_output 'main;poll;[blocked] 100000000'
    expect_message '1.100 s of waits are left out'
}

@test "cycles become time by how long the thread ran, and BPF's sums are waits" {
    script '7 10.0 in' '7 10.1 cycles price main' '7 10.2 cycles tax main' '7 10.3 switch nap main' '7 10.3 out' '7 10.5 in' >in
    pcg -i in --event wall -f folded
    expect_output 'main;nap;[blocked] 200000000' 'main;price 150000000' 'main;tax 150000000'
    script '7 10.0 tick price main' '7 18446744069.414585 sum nap main' >in
    pcg -i in --event wall -f folded
    expect_output 'main;nap;[blocked] 700000000' 'main;price 10000000'
}

@test "a recording without switches says how to get them" {
    script '7 10.0 tick price main' >in
    pcg -i in --event wall
    expect_refusal '--switch-events'
    pcg --before true --after true --together --event wall
    expect_refusal 'cannot measure waits'
}

@test "idle threads get a note with the busy ones" {
    script '7 10.0 tick price main' {8,9}' 10.0 switch pause main' {8,9}' 10.0 out' '7 11.0 tick price main' >in
    pcg -i in --event wall
    expect_message '2 threads that hardly ran; --tid 7 keeps'
}

@test "--time cuts a wait, and counts from the start or in percent, also through a pipe" {
    sleeper >in
    pcg -i in --event off-cpu --time +0.5,+1.12 -f folded
    expect_output 'main;nap;[blocked] 510000000' 'main;price;[preempted] 100000000'
    service 1 >in
    pcg --time +6,+6.399 -f folded < <(cat in)
    expect_output 'main;rehash 400'
    pcg -i in --time 60.1%,63.9% -f folded
    expect_output 'main;rehash 380'
    pcg -i in --time +9.9, -f json
    expect_json .samples 100
    pcg -i in --time +1,505
    expect_refusal 'must be of one kind'
    pcg -i in --report info -f json
    expect_json '[.first_time, .last_time]' '[500,509.999]'
}

@test "a trace has a wait at its length, and keeps a preempted call whole" {
    sleeper >in
    pcg -i in -f chrome
    expect_json '[.traceEvents[] | select(.name == "[blocked]").ts]' '[10000,1010000]'
    script '7 10.00 tick price main' '7 10.01 preempt' '7 10.50 in' '7 10.505 tick price main' >in
    pcg -i in -f chrome
    expect_json '[.traceEvents[] | select(.name == "main").ts]' '[0,515000]'
}

@test "what the clock counts during a switch is not also a wait" {
    script '7 10.00 tick price main' '7 10.01 tick price main' '7 10.02 tick price main' '7 10.02 tick price main' \
        '7 10.02 switch nap main' '7 10.02 out' '7 11.02 in' >in
    pcg -i in --event wall -f folded
    expect_output 'main;nap;[blocked] 990000000' 'main;price 40000000'
    pcg -i in --event off-cpu -f folded
    expect_output 'main;nap;[blocked] 1000000000'
}

@test "a call goes on from a preemption to its next sample" {
    script '7 10.00 tick price main' '7 10.01 switch price main' '7 10.01 preempt' '7 10.10 in' \
        '7 10.105 tick price main' >in
    pcg -i in --event wall -f chrome
    expect_json '[.traceEvents[] | select(.name == "price").ts]' '[0,115000]'
}

@test "notes say that switches are not time, and that a function is only in other samples" {
    sleeper | grep -v PERF_RECORD >in
    pcg -i in --event context-switches
    expect_message 'these samples count waits'
    sleeper >in
    pcg -i in --event cpu-clock nap
    expect_message 'only in those of another event'
}

@test "--attach counts the waits at both of its ends" {
    require_perf
    sh -c 'sleep 1.2; sleep 5' &
    pcg --event wall --attach $! --duration 2 --exe sh -f json
    pkill -P $!
    expect_json '.weight > 1.9e9' true
}

@test "the gate sees one wait grow" {
    local run
    mkdir before after
    for run in 1 2 3; do
        sleeper >before/$run
        sleeper | sed 's/ 11\./ 12./' >after/$run
    done
    pcg --baseline before -i after --event wall -f json
    expect_status 1
    expect_json '.regressions[0].path | index("nap") != null' true
}

@test "the timeline points at a stall, with a --time that selects it" {
    service 1 >in
    pcg -i in --report timeline -f json
    expect_json '[([.buckets[].weight] | add), (.bursts[] | .name, (.start, .end | . * 5 | round)), [.threads[].tid]]' \
        '[10000000000,"rehash",30,32,[7,8]]'
    local one=$output selection
    selection=$(jq -r '.bursts[0].time' <<<"$one")
    pcg -i in --report timeline -f json -j 5
    [[ $output == "$one" ]]
    pcg -i in --time "$selection" rehash main -f json
    expect_json '.symbols[0].samples >= 380 and .samples < 540' true
    pcg -i in --report timeline rehash
    expect_in_output "--time $selection  rehash" '   4.0% rehash'
}

@test "a steady program has no burst, and a long wait is shared among its buckets" {
    service 0 >in
    pcg -i in --report timeline -f json
    expect_json .bursts '[]'
    sleeper >in
    pcg -i in --event wall --report timeline -f json
    expect_json '[.buckets[].weight] | [add, max < 20000000]' '[1220000000,true]'
    pcg --report timeline <<<'main 1'
    expect_refusal 'needs the field time'
}

@test "--run measures each stage as the program does, and so does its text" {
    require_perf
    perf record -q -N -e context-switches/period=1/ -o probe.data sleep 0.01
    [[ $(perf script -i probe.data) ]] || skip "switches may not be sampled here"
    cc -O2 -g -pthread "$ROOT/tests/programs/waits.c" -o waits
    "$PROGRAM" --event wall --save perf.data --report functions -o recorded.json --run ./waits 2>recorded.measured
    "$PROGRAM" -i perf.data --event wall -f folded >once
    cp perf.data again.data
    "$PROGRAM" -i perf.data -i again.data --event wall -f folded >twice
    [[ $(<twice) == "$(awk '{ $NF = sprintf("%.0f", 2 * $NF) } 1' once)" ]]

    # perf's own unwinder fails after a sample that precedes an exec, so it records for itself.
    perf record -q -N -o own.data --call-graph dwarf --switch-events -e cpu-clock -e context-switches/period=1/ \
        ./waits >text.measured
    perf script -i own.data --no-inline --show-switch-events | "$PROGRAM" --event wall --report functions -o text.json
    local file stage
    for file in recorded text; do
        for stage in long_sleep short_naps wait_for_lock; do
            jq -e --arg stage $stage --argjson truth "$(sed -n "s/^$stage //p" $file.measured)" \
                '.functions[] | select(.name == $stage).total_seconds - $truth | fabs < 0.06 * $truth + 0.02' $file.json
        done
    done
    pcg --run ./waits
    expect_message '--event wall shows where it waits'
}
