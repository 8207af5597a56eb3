#!/usr/bin/env bats
# Several events, inputs and sides of one profile, and the same numbers for every question.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

# sample EVENT PERIOD 'innermost|...|outermost'
sample() {
    perf_text "app  4120/4120     1.000000: $(printf %10d "$2") $1:|$3"
}

setup() {
    enter_scratch
    {
        sample cycles:u 3000 'price|main' && sample instructions:u 9000 'price|main'
        sample cycles:u 1000 'tax|main' && sample instructions:u 500 'tax|main'
        sample instructions:u 500 'round|main'
    } >events.txt
    printf 'main;price 600\nmain;tax 400\nmain;gone 100\n' >before
    printf 'main;price 600\nmain;tax 675\n' >after
}

@test "every format has the same numbers, on any threads, before and after saving" {
    node "$ROOT/tests/consistency/check.mjs" "$PROGRAM" 1 "$([[ ${SANITIZED-} ]] && echo 4 || echo 20)"
}

@test "self cost is where the time was spent, however the stacks are cut" {
    printf 'main;parse;lex 400\nmain;parse 10\n' >in
    pcg -i in --reverse parse --report functions -f json
    expect_json '[.functions[] | [.name, .self, .total]]' '[["parse",10,410],["main",0,410]]'
    pcg -i in --reverse parse --report hotpath -f csv
    expect_in_output $'\n0,parse,410,10,100.0000,2.4390,' $'\n1,main,410,0,'
    pcg -i in --reverse parse --report hotpath
    expect_in_output $'\n  2.4%  100.0%  | parse\n  0.0%  100.0%  | main'
    pcg -i in --reverse parse -f html
    expect_in_output '["parse","","user shade-' ',10,410]'
    "$PROGRAM" -i in --reverse parse -o cut.pb.gz
    pcg -i cut.pb.gz --report functions -f json
    expect_json '[.functions[] | [.name, .self, .total]]' '[["parse",10,410],["main",0,410]]'
}

@test "events stand side by side, and the first orders them" {
    pcg -i events.txt --event cycles --event instructions --report functions
    expect_output <<'END'
Event: cycles:u, 4000 events in 2 samples
Event: instructions:u, 10000 events in 3 samples
                  cycles              instructions
  self     count   total    self     count   total    ratio  function
 75.0%      3000   75.0%   90.0%      9000   90.0%     3.00  price
 25.0%      1000   25.0%    5.0%       500    5.0%    0.500  tax
  0.0%         0  100.0%    0.0%         0  100.0%        -  main
  0.0%         0    0.0%    5.0%       500    5.0%        -  round
END
    pcg -i events.txt --event instructions --event cycles -f json
    expect_json '.children[0] | [.total, .events.cycles.total, .total_ratio, .ratio]' '[10000,4000,0.4,null]'
    expect_json '[.children[0].children[].name]' '["price","round","tax"]'
    expect_json '.totals | map_values([.event, .weight])' '{"instructions":["instructions:u",10000],"cycles":["cycles:u",4000]}'
    pcg -i events.txt --event cycles --event instructions price tax
    expect_in_output '       1  75.0       3000         1  90.0       9000  price'
    pcg -i events.txt --event instructions --event cycles -f folded
    expect_output 'main;price 9000' 'main;round 500' 'main;tax 500'
    expect_message 'folded shows one event, so it takes the first, instructions'
    pcg -i events.txt --event cycles --event cycles:u && expect_refusal 'would count cycles:u twice'
    pcg -i events.txt --baseline events.txt --event cycles --event instructions
    expect_refusal 'a comparison is of one --event'
}

@test "a saved profile keeps every event, with the chosen one as its default" {
    "$PROGRAM" -i events.txt --event instructions -o saved.pb.gz
    pcg -i saved.pb.gz -f folded && expect_output 'main;price 9000' 'main;round 500' 'main;tax 500'
    pcg -i saved.pb.gz -f folded --event cycles && expect_output 'main;price 3000' 'main;tax 1000'
    pcg -i saved.pb.gz -f folded --event cycles --weight samples && expect_output 'main;price 1' 'main;tax 1'
}

@test "a filter that is an error on an input is one on its saved profile" {
    local option
    "$PROGRAM" -i before -o plain.pb.gz
    "$PROGRAM" -i before -i events.txt --weight samples -o mixed.pb.gz
    for option in --no-kernel '--pid=4120' --exe=app --granularity=dso --by=tid; do
        pcg -i before "$option" && expect_refusal 'needs the field'
        pcg -i plain.pb.gz "$option" && expect_refusal 'needs the field'
        pcg -i mixed.pb.gz "$option" && expect_refusal 'needs the field'
    done
}

@test "a recording does not differ from its own saved profile, whatever is dropped" {
    local i
    for i in {1..20}; do
        for _ in {1..15}; do sample cpu-clock 250000 "f$i|work|main"; done
    done >one.txt
    for _ in {1..100}; do
        sample cpu-clock 250000 'tick ([kernel.kallsyms])|asm_sysvec_apic_timer_interrupt ([kernel.kallsyms])|work|main'
    done >>one.txt
    for _ in {1..20}; do cat one.txt; done >run.txt
    "$PROGRAM" -i run.txt --no-kernel -o saved.pb.gz
    pcg --baseline run.txt -i saved.pb.gz --no-kernel -f json
    expect_json '[.verdict, .growth_percent, .interrupt_samples]' '["ok",0,4000]'
    "$PROGRAM" --baseline run.txt -i run.txt work >forward
    pcg --baseline run.txt -i run.txt --reverse work
    expect_output <forward
}

@test "functions and lines have before, after and the change" {
    pcg --baseline before -i after --report functions
    expect_output <<'END'
         self                  total          (a mean run, in percent of the baseline)
before  after  change  before  after  change  function
 36.4%  61.4%  +25.0%   36.4%  61.4%  +25.0%  tax
  9.1%   0.0%   -9.1%    9.1%   0.0%   -9.1%  gone
 54.5%  54.5%   +0.0%   54.5%  54.5%   +0.0%  price
  0.0%   0.0%   +0.0%  100.0% 115.9%  +15.9%  main
END
    pcg --baseline before -i after -i after --report functions --sort total -f json
    expect_json '[.functions[:2][] | [.name, .before, .after, .change_percent, .self_change_percent]]' \
        '[["tax",400,1350,25,25],["main",1100,2550,15.9091,0]]'
    pcg --baseline "$TESTDATA/examples/wordcount.pb.gz" -i "$TESTDATA/examples/wordcount.pb.gz" --report lines -f json
    expect_json '[.lines[] | [.before == .after, .change_percent]] | unique' '[[true,0]]'
}

@test "--by input puts each file's name above its stacks" {
    mkdir one two && cp before one/run && cp after two/run
    pcg -i before -i two/run --by input -f folded tax
    expect_output 'before;tax 400' 'run;tax 675'
    pcg -i one -i two --by input -f folded tax
    expect_output 'one/run;tax 400' 'two/run;tax 675'
}

@test "each report says what it counts, unless that is time; a tree in a pipe says so apart" {
    sample page-faults 20 'touch|main' >faults.txt
    pcg -i faults.txt && expect_output '100.0% main' '- 100.0% touch'
    expect_message 'note: showing page-faults'
    pcg -i faults.txt --report hotpath && expect_in_output $'Event: page-faults, 20 events in 1 sample\n'
    [[ $stderr != *showing* ]]
    pcg -i faults.txt --report functions -f csv && expect_in_output ',event,unit' ',page-faults,page-faults'
    pcg -i faults.txt -f callgrind && expect_in_output 'desc: Event: page-faults'
    pcg -i faults.txt --baseline faults.txt -f markdown && expect_in_output $'- Event: `page-faults`'
    sample cpu-clock 250000 'touch|main' >clock.txt
    pcg -i clock.txt --report functions --top 1
    expect_output '  self   seconds   total   seconds  function' '100.0%    0.000s  100.0%    0.000s  touch'
}

@test "dot: Graphviz reads each function and call, and names stay text" {
    require dot
    printf '%s\n' 'main;operator"" _kg<a|b>;price 60' 'main;price 39.9' 'main;tiny 0.1' \
        'main;a\N&#60"] x -> y ["\ 100' >in
    "$PROGRAM" -i in -o graph.dot
    run dot -Tjson graph.dot
    expect_json '[.objects[]._ldraw_[] | .text // empty]' \
        '["main","0.0% self, 100.0% total","a\\N&#60\"] x -> y [\"\\","50.0% self, 50.0% total","price","50.0% self, 50.0% total","operator\"\" _kg<a|b>","0.0% self, 30.0% total"]'
    expect_json '[.edges[] | [.tail, .head, .label]] | sort' '[[0,1," 50.0%"],[0,2," 20.0%"],[0,3," 30.0%"],[3,2," 30.0%"]]'
}

# lined FILE 'FUNCTION LINE COUNT'...: samples with source lines.
lined() {
    local spec name line count
    for spec in "${@:2}"; do
        read -r name line count <<<"$spec"
        while ((count--)); do
            printf 'shop 7 1.500000: 1000 cpu-clock: \n\t1f %s (/app)\n  %s:%d\n\n' "$name" "$1" "$line"
        done
    done
}

@test "lines against a baseline are matched across an edit above them, and across checkouts" {
    lined /old/shop.c 'price 3 40' 'price 5 20' 'tax 9 40' >before
    lined /new/shop.c 'price 6 40' 'price 8 50' 'tax 14 40' >after
    pcg --baseline before -i after --report lines -f json
    expect_json '.lines | map([.file, .line, .change_percent])' '[["/new/shop.c",8,30],["/new/shop.c",6,0],["/new/shop.c",14,0]]'
}

@test "lines are not compared with a side that has none" {
    lined shop.c 'price 3 40' >before
    grep -v 'shop\.c' before >after
    pcg --baseline before -i after --report lines
    expect_refusal 'needs source lines, and after has none'
    pcg --baseline after -i before --report functions -f json
    expect_json '[.functions[].lines[]?]' '[]'
}

@test "callgrind keeps a function's self cost where --reverse cuts off its callees" {
    require callgrind_annotate
    pcg --reverse parse -o cut.callgrind <<<$'main;parse;lex 400\nmain;parse 10'
    callgrind_annotate --threshold=100 cut.callgrind >listing
    grep -Eq '^ *10 .*:parse' listing
    grep -Eq '^ *400 .*\[callees\]' listing
}

@test "a summary of several events has their amounts, and a budget names its event" {
    { sample page-faults 30 'touch|main' && sample cpu-clock 1000 'spin|main'; } >two
    pcg -i two --event page-faults --event cpu-clock touch spin
    expect_in_output '       1 100.0         30         0   0.0 touch'
    pcg -i two --event page-faults --event cpu-clock --budget spin=10
    expect_refusal "no sample of the first event, page-faults, has 'spin'"
}

@test "naming one kind of core gets a note that all add up" {
    { sample cpu_core/cycles/ 50 main && sample cpu_atom/cycles/ 30 main; } >hybrid
    pcg -i hybrid --event cpu_atom/cycles/ -f json
    expect_json .weight 80
    expect_message 'all kinds of core add up'
}
