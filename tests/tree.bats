#!/usr/bin/env bats
# Trees and summaries, on samples few enough to count by hand.

load helpers

setup() {
    enter_scratch
    perf_text 'app|next_token|parse_file|main' 'app|next_token|parse_file|main' \
        'app|parse_file|main' 'app|emit|main' >small.txt
    perf_text 'app|leaf|walk|visit|walk|main' >recursive.txt
}

@test "the tree shows inclusive shares, heaviest first, with each node's own time" {
    pcg <small.txt
    expect_output '100.0% main' '- 75.0% parse_file' '- - 50.0% next_token' '- - 25.0% <body>' '- 25.0% emit'
}

@test "with a symbol, the samples that match are the whole" {
    pcg parse <small.txt
    expect_output 'Looking for pattern *parse*. 3 of 4 total samples (75.00%)' '' \
        '100.0% parse_file' '- 66.7% next_token' '- 33.3% <body>'
}

@test "--reverse grows toward the callers, with no body, and ties go by name" {
    pcg --reverse --max-depth 2 <small.txt
    expect_output '50.0% next_token' '- 50.0% parse_file' '25.0% emit' '- 25.0% main' '25.0% parse_file' '- 25.0% main'
}

@test "--reverse and --root-last choose the match at which a stack is cut" {
    cut_at() {
        pcg -f folded walk "$@" <recursive.txt
    }
    cut_at && expect_output 'walk;visit;walk;leaf 1'
    cut_at --root-last && expect_output 'walk;leaf 1'
    cut_at --reverse && expect_output 'walk;visit;walk;main 1'
    cut_at --reverse --root-last && expect_output 'walk;main 1'
}

@test "a node exactly at --min-percent stays, and a body left alone goes" {
    pcg --min-percent 50 <small.txt
    expect_output '100.0% main' '- 75.0% parse_file' '- - 50.0% next_token'
    printf 'main 9\nmain;rare 1\n' >body.folded
    pcg --min-percent 20 <body.folded
    expect_output '100.0% main'
}

@test "a summary counts a sample once for each symbol, and a repeated symbol once" {
    pcg -i small.txt e emit e absent
    expect_output '       4 100.0 all' '       4 100.0 e' '       1  25.0 emit' '       0   0.0 absent'
}

@test "symbols are substrings, unless -E or --ignore-case says otherwise" {
    pcg -i small.txt --report summary 'p.rse' PARSE
    expect_in_output '0   0.0 p.rse' '0   0.0 PARSE'
    pcg -i small.txt -E --ignore-case 'p.rse' '^EMIT$'
    expect_in_output '3  75.0 p.rse' '1  25.0 ^EMIT$'
}

@test "a final parenthesis ends the name, with or without an argument list" {
    perf_text 'app|Foo::run' 'app|Foo::run(int)' 'app|Foo::runAll' 'app|_ZN3Foo3runEv' >run.txt
    pcg -i run.txt 'Foo::run(' Foo::run 3runE
    expect_output '       4 100.0 all' '       3  75.0 Foo::run(' '       4 100.0 Foo::run' '       1  25.0 3runE'
}

@test "a symbol that matches nothing gets near names, and is no error" {
    pcg -i small.txt prase_file
    expect_output 'Looking for pattern *prase_file*. 0 of 4 total samples (0.00%)'
    expect_message "did you mean 'parse_file'?"
}

@test "options and symbols mix, and -- ends the options" {
    perf_text 'app|-[Yarn pull]|main' >objc.txt
    pcg --reverse -i objc.txt -- -[Yarn
    expect_in_output '100.0% -[Yarn pull]'
}

@test "samples weigh their period, with a note where periods vary" {
    perf_text 'app  4120     1.000000:        300 cycles:|slow' 'app  4120     1.000001:        100 cycles:|quick' >periods.txt
    pcg -i periods.txt
    expect_output '75.0% slow' '25.0% quick'
    expect_message 'periods vary'
    pcg -i periods.txt --weight samples
    expect_output '50.0% quick' '50.0% slow'
    pcg -i periods.txt -f folded
    expect_output 'quick 100' 'slow 300'
}

@test "a late tick of a clock weighs its period, and folded stacks count ticks" {
    tick() {
        perf_text "app  4120     1.000000: $(printf %10d "$1") cpu-clock:|$2|main"
    }
    { for _ in {1..99}; do tick 1000 usual; done && tick 3000 late; } >ticks.txt
    pcg -i ticks.txt -f json late usual
    expect_json '[.weight, .symbols[0].weight]' '[102000,3000]'
    expect_silence
    pcg -i ticks.txt -f json late usual --weight samples
    expect_json '[.weight, .symbols[0].weight]' '[100,1]'
    pcg -i ticks.txt -f folded
    expect_output 'main;late 3' 'main;usual 99'
    pcg -i ticks.txt -f folded --weight period
    expect_output 'main;late 3000' 'main;usual 99000'
    "$PROGRAM" -i ticks.txt --only main -o saved.pb.gz
    pcg -i saved.pb.gz -f folded
    expect_output 'main 102'
    pcg -i ticks.txt -i <(tick 2000 slower) -f json late slower
    expect_json '[.weight, .symbols[1].weight]' '[104000,2000]'
}

@test "the main job runs on a real recording" {
    require_perf
    cc -O2 -fno-optimize-sibling-calls "$ROOT/tests/programs/calc.c" -o calc
    perf record -q -N -e cpu-clock -F 999 --call-graph dwarf ./calc 300000 >/dev/null
    perf script --no-inline --fields comm,ip,sym >calc.txt
    pcg --reverse --root-last --max-depth 2 malloc <calc.txt
    expect_in_output 'Looking for pattern *malloc*.' '% next_token' '% new_node'
}
