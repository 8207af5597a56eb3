#!/usr/bin/env bats
# The exchange formats, each read by its real consumer, and pprof as an input.

load helpers

setup() {
    enter_scratch
    printf '%s\n' 'main;A;B;A;C 4' 'main;A 1' 'main;B 2' 'A;A 8' >recursive.folded
    SAVED=$TESTDATA/examples/wordcount.pb.gz
    export GOCACHE=$BATS_RUN_TMPDIR/go-cache GOFLAGS='' GOTOOLCHAIN=local
}

# Leaves "COST NAME" lines in $output.
annotate() {
    run --separate-stderr callgrind_annotate --auto=no --threshold=100 "$@"
    [[ ${stderr-}$output != *WARNING* ]]
    expect_silence
    output=$(sed -En 's/^ *([0-9,]+) \(.*%\) +([^ ]*:.*) \[.*/\1 \2/p' <<<"$output" | LC_ALL=C sort -k2)
}

@test "callgrind: self and inclusive costs are right under recursion" {
    require callgrind_annotate
    "$PROGRAM" -i recursive.folded -o out.callgrind
    annotate out.callgrind
    expect_output '9 ???:A' '2 ???:B' '4 ???:C'
    annotate --inclusive=yes out.callgrind
    expect_output '8 ???:<no caller>' '13 ???:A' '6 ???:B' '4 ???:C' '7 ???:main'
    run ! grep -q '^calls=0' out.callgrind
}

@test "callgrind: files and lines, and names that look like its syntax" {
    require callgrind_annotate
    "$PROGRAM" -i "$SAVED" --weight samples --no-kernel -o out.callgrind
    pcg -i "$SAVED" --weight samples --no-kernel --report lines -f json
    read -r line self < <(jq -r '.lines[0] | "\(.line) \(.self)"' <<<"$output")
    grep -qx "$line $self" out.callgrind
    annotate out.callgrind
    expect_in_output "$self /opt/example/wordcount.c:find"
    echo 'main;(1) odd 3' | "$PROGRAM" -o out.callgrind
    annotate out.callgrind
    expect_output '3 ???:(1) odd'
}

@test "pprof: go tool pprof reads the weights, lines, inlined frames and labels" {
    require go
    "$PROGRAM" -i recursive.folded -o out.pb.gz
    run go tool pprof -top out.pb.gz
    [[ $(awk '$NF == "A" { print $1, $4 }' <<<"$output") == '9 13' ]]
    run go tool pprof -top -lines "$SAVED"
    expect_in_output 'Type: cpu-clock' 'find /opt/example/wordcount.c:' '(inline)'
    "$PROGRAM" -i "$TESTDATA/examples/pool.txt.zst" --weight samples -o pool.pb.gz
    run go tool pprof -tags pool.pb.gz
    expect_in_output comm: logger pid: tid:
    run go tool pprof -top pool.pb.gz
    expect_in_output 'Type: samples'
}

@test "pprof: a saved profile gives the same reports as its source" {
    for source in "$TESTDATA"/{examples/pool.txt.zst,statprof/hg-commit.dump.zst} "$SAVED" \
        "$TESTDATA"/dialects/{fields-srcline,fields-default,fields-period-without-time,tracepoint-sched-switch}.txt; do
        "$PROGRAM" -i "$source" -o saved.pb.gz 2>/dev/null
        for use in '--by comm' '--no-kernel --reverse' --no-inline '--report functions' '--report hotpath' '--weight samples'; do
            read -ra words <<<"$use -f json"
            "$PROGRAM" -i "$source" "${words[@]}" >expected 2>/dev/null
            pcg -i saved.pb.gz "${words[@]}"
            expect_output <expected
        done
        "$PROGRAM" -i "$source" -i saved.pb.gz >/dev/null 2>&1
    done
}

@test "pprof: threads, duration and health are saved too" {
    info() {
        "$PROGRAM" -i "$1" --report info -f json | jq -c 'del(.inputs, .first_time, .last_time)'
    }
    "$PROGRAM" -i "$TESTDATA/examples/pool.txt.zst" -o saved.pb.gz
    [[ $(info saved.pb.gz) == "$(info "$TESTDATA/examples/pool.txt.zst")" && $(info saved.pb.gz) == *'"tid"'* ]]
}

@test "pprof: a profile saved by version 1.0 opens whole" {
    pcg -i "$SAVED" --by comm --report about find --weight samples -f json
    expect_json '[.samples, .event, .self, .total, .callers[0].name, .lines[0].line]' '[1137,"cpu-clock",942,946,"count_word",23]'
}

@test "pprof: Go's own profiles, with --event for the sample type" {
    require go
    go run "$ROOT/tests/programs/profiled.go"
    pcg -i cpu.pprof --report functions -f json
    expect_json '[.event, .unit, (.functions[] | select(.name == "main.spin") | .total > 0)]' '["cpu","nanoseconds",true]'
    pcg -i cpu.pprof --event samples -f json
    expect_json '.samples == .weight' true
    pcg -i heap.pprof --event alloc_space --report about main.hoard -f json
    expect_json '[.unit, (.self / 1048576 | floor), .matched_samples >= 100]' '["bytes",100,true]'
    pcg -i heap.pprof
    expect_message 'showing inuse_space, in bytes' alloc_objects alloc_space
    pcg -i heap.pprof --event cycles
    expect_refusal 'no samples of the event cycles' inuse_space
}

@test "pprof: damage is an error with its place" {
    gzip -dc "$SAVED" >plain.pb
    pcg < <(head -c -3 plain.pb) && expect_refusal 'byte ' 'remain'
    pcg < <(cat plain.pb && printf '\x12\x07\x0a\x01\x7f\x12\x02\x01\x01') && expect_refusal 'byte ' 'location 127 is not in'
    pcg < <(cat plain.pb && printf '\x12\x06\x0a\x01\x01\x12\x01\x01') && expect_refusal '1 values for 2 sample types'
    pcg < <(cat plain.pb && printf '\x2a\x02\x08\x80') && expect_refusal "byte $(wc -c <plain.pb): a pprof field is damaged"
}

events() {
    expect_json '[.traceEvents[] | select(.ph != "M") | "\(.ph) \(.name) \(.tid) \(.ts)"] | join(", ")' "\"$1\""
}

@test "chrome: slices nest on each thread, and end where the thread paused" {
    at() {
        perf_text "app     $1     1.$2:    1000000 cpu-clock:|$3"
    }
    { at 7 000000 'a|main' && at 8 000500 work && at 7 001000 'b|main' && at 7 009000 main; } >in.txt
    pcg -i in.txt -f chrome
    events 'B main 7 0, B a 7 0, E a 7 1000, B b 7 1000, E b 7 2000, E main 7 2000, B main 7 9000, E main 7 10000, B work 8 500, E work 8 1500'
    # shellcheck disable=SC2016 # jq's variable
    expect_json '. as $t | .stackFrames[.traceEvents[2].sf | tostring] | [.name, $t.stackFrames[.parent].name]' '["a","main"]'
    pcg -i in.txt -f chrome --min-percent 20
    events 'B main 7 0, E main 7 2000'
    pcg -i in.txt -f chrome --max-percent 15 --tid 7 --time ,1.0095
    events 'B a 7 0, E a 7 1000, B b 7 1000, E b 7 2000, B main 7 9000, E main 7 10000'
}

@test "chrome: samples without times lie end to end, and none has zero length" {
    pcg -f chrome < <(printf 'a 2\n</script> 1\n')
    expect_json '[.traceEvents[1:][] | [.name, .ts]]' '[["a",0],["a",2000],["</script>",2000],["</script>",3000]]'
    pcg -f chrome < <(perf_text 'app     7     1.000000:|a' 'app     7     1.000000:|b')
    expect_json '[.traceEvents[1:][].ts] | .[0] < .[1] and .[2] < .[3]' true
}

@test "chrome: only the shortest slices go, to stay under 200,000" {
    seq -f 'main;f%.0f 1' 200100 | "$PROGRAM" -o out.trace 2>errors
    [[ $(grep -c '"ph":"B"' out.trace) == 199999 && $(grep -c '"name":"main"' out.trace) == 3 ]]
    grep -q 'the shortest 102 of 200101 slices' errors
}

@test "pprof: a heap profile shows bytes" {
    require go
    go run "$ROOT/tests/programs/profiled.go"
    pcg -i heap.pprof --event alloc_space --report functions --top 1
    [[ ${lines[0]} == 'Event: alloc_space, 10'?.?' MiB in '* ]]
    [[ ${lines[1]} == '  self     bytes   total     bytes  function' && ${lines[2]} == *' MiB  main.hoard' ]]
}

@test "pprof: go tool pprof finds the program, and the instructions that were hit" {
    require go && require_perf
    cc -O2 -g -fno-omit-frame-pointer -no-pie "$ROOT/tests/programs/wordcount.c" -o wordcount
    "$PROGRAM" -f pprof --frequency 10000 --run ./wordcount 2000000 | "$PROGRAM" -o saved.pb.gz
    run go tool pprof -disasm count_word saved.pb.gz
    expect_in_output 'ROUTINE ======================== count_word'
    [[ $(grep -Ec '^ +[0-9.]+m?s +[0-9.]+m?s +[0-9a-f]+: ' <<<"$output") -gt 3 ]]
    run go tool pprof -top saved.pb.gz
    expect_in_output 'File: wordcount' "Build ID: $(readelf -n wordcount | sed -n 's/.*Build ID: //p')"
}

@test "pprof: its strings are UTF-8, and give back any bytes" {
    printf 'main;caf\xe9\\x41;caf\xc3\xa9 3\n' >in
    "$PROGRAM" -i in -o saved.pb.gz
    "$PROGRAM" -i saved.pb.gz -f folded | cmp - in
    # As text, protoc checks what the format's own definition has as strings.
    sed 's/repeated bytes/repeated string/' "$ROOT/src/profile/pprof.proto" >strict.proto
    gzip -dc saved.pb.gz | protoc-c --decode=pprof.Profile strict.proto >decoded
    grep -qF 'caf\\xe9' decoded
}

@test "pprof: what --rewrite takes out of a name is not saved" {
    perf_text 'app 1 1.0: 1 cycles:|_ZN4Shop6secretEv (/opt/app)|[unknown] (/opt/libsecret.so)|main (/opt/app)' >in
    "$PROGRAM" -i in --rewrite 'secret=>f1' -o saved.pb.gz
    [[ $(gzip -dc saved.pb.gz | grep -ac secret) == 0 ]]
    pcg -i saved.pb.gz -f folded && expect_output 'main;[libf1.so];Shop::f1() 1'
}

@test "pprof: samples past the size of the largest tables are read" {
    [[ -z ${SANITIZED-} ]] || skip "it would take too long"
    echo 'main;work 1' | "$PROGRAM" -f pprof >saved.pb.gz
    # A sample of location 1 and value 1, padded to 16 KiB with a field that the format lacks.
    { printf '\x12\xfd\x7f\x08\x01\x10\x01\x7a\xf6\x7f' && head -c 16374 /dev/zero; } >sample
    for _ in {1..1024}; do echo sample; done | xargs cat | gzip -1 >more.gz
    for _ in {1..40}; do cat more.gz; done >>saved.pb.gz
    pcg -i saved.pb.gz -f folded
    expect_output 'main;work 1' 'work 40960'
}
