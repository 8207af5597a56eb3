#!/usr/bin/env bats
# Each report's numbers, in text, JSON and CSV. There are ten samples of 0.1 s.

load helpers

setup() {
    enter_scratch
    local time=0
    sample() {
        local frame
        printf 'app    %s [000]     %d.000000:  100000000 cpu-clock: \n' "$1" $((++time))
        for frame in "${@:2}"; do
            printf '\t            1000 %s (/bin/app)\n  app.c:%s\n' "${frame%:*}" "${frame#*:}"
        done
        echo
    }
    {
        for _ in 1 2 3 4; do sample 7/7 lex:1 parse:3 main:5; done
        for _ in 1 2; do sample 7/7 parse:2 parse:3 main:5; done
        sample 7/7 parse:3 parse:3 parse:3 main:5
        for _ in 1 2; do sample 7/8 emit:4 main:6; done
        sample 7/8 parse:2
    } >in.txt
    mkdir -p sources/deep
    printf '%s\n' 'next();' $'\tskip();' 'descend();' 'print();' 'parse();' 'emit();' >sources/deep/app.c
}

report() {
    pcg -i in.txt --source-dir sources --report "$@"
}

@test "functions: self and total, recursion once, and hot lines below" {
    report functions --top 2
    expect_output <<'END'
  self   seconds   total   seconds  function
 40.0%    0.400s   40.0%    0.400s  lex
 40.0%    0.400s   40.0%    0.400s    app.c:1  next();
 40.0%    0.400s   80.0%    0.800s  parse
 30.0%    0.300s   30.0%    0.300s    app.c:2  skip();
 10.0%    0.100s   70.0%    0.700s    app.c:3  descend();
END
    report functions --sort total --weight samples -f json
    expect_json '[.functions[] | [.name, .self, .total]]' '[["main",0,9],["parse",4,8],["lex",4,4],["emit",2,2]]'
    expect_json '[.report, .samples, .weight, .functions[1].self_seconds, .functions[1].lines[0].line]' '["functions",10,10,0.4,3]'
    report functions --top 1 -f csv
    expect_output 'name,self,total,self_percent,total_percent,self_seconds,total_seconds' \
        'lex,400000000,400000000,40.0000,40.0000,0.400000,0.400000'
}

@test "lines: the same for each line, with its text" {
    report lines --weight samples -f json
    expect_json '[.lines[] | [.line, .self, .total]]' '[[1,4,4],[2,3,3],[4,2,2],[3,1,7],[5,0,7],[6,0,2]]'
    expect_json '.lines[0] | [.name, .file, .source]' '["lex","app.c","next();"]'
    report lines --top 1
    expect_in_output ' 40.0%    0.400s   40.0%    0.400s  lex  app.c:1  next();'
}

@test "lines: says how to get them, and shows no text from a file that may be another" {
    cp sources/deep/app.c sources/deep/other.c && mkdir sources/twin && cp sources/deep/other.c sources/twin/app.c
    report lines -f json
    expect_json '.lines[0].source' null
    perf_text 'app|main' >in.txt
    report lines
    expect_refusal 'perf script -F +srcline'
}

@test "about: each caller and callee counts once a sample" {
    report about parse
    expect_output <<'END'
Looking for pattern *parse*. 8 of 10 total samples (80.00%)

  self   seconds   total   seconds  function
 40.0%    0.400s   80.0%    0.800s  parse

called by
 70.0%    0.700s  main
 30.0%    0.300s  parse
 10.0%    0.100s  <no caller>

calls
 40.0%    0.400s  lex
 30.0%    0.300s  parse

  self   seconds   total   seconds  hot lines
 30.0%    0.300s   30.0%    0.300s  parse  app.c:2  skip();
 10.0%    0.100s   70.0%    0.700s  parse  app.c:3  descend();
END
    report about app.c:emit --weight samples -f json
    expect_json '[.self, .total, .callers[0].name, .callers[0].total, .callees]' '[2,2,"main",2,[]]'
    report about other.c:emit -f json
    expect_json .total 0
    report about lex --weight samples -f csv
    expect_in_output $'\nsymbol,lex,4,4,' $'\ncallers,parse,4,,' $'\nlines,lex,4,4,'
    report about
    expect_refusal 'needs a symbol'
}

@test "about: --collapse-recursion spares the symbol" {
    pcg --report about 'b(' --collapse-recursion -f json <<<'main;a;b;a;c;d;c 3'
    expect_json '[.callers[].name, .callees[].name]' '["a","a"]'
}

@test "hotpath: indents only where the heavy paths fork" {
    report hotpath --min-percent 20
    expect_output <<'END'
  self   seconds   total   seconds  function
  0.0%    0.000s   90.0%    0.900s  | main  app.c:5  parse();
  0.0%    0.000s   70.0%    0.700s  \ parse  app.c:3  descend();
 40.0%    0.400s   40.0%    0.400s    \ lex  app.c:1  next();
 20.0%    0.200s   30.0%    0.300s    \ parse  app.c:2  skip();
 20.0%    0.200s   20.0%    0.200s  \ emit  app.c:4  print();
END
    report hotpath --color always
    expect_in_output $'\e[31mlex' $'\e[2mmain'
}

@test "tree and summary as data" {
    report tree --weight samples --max-depth 2 -f json
    expect_json '[.. | objects | select(.name) | [.name, .total, .self, (.children | length)]]' \
        '[["main",9,0,2],["parse",7,0,0],["emit",2,2,0],["parse",1,1,0]]'
    report tree --weight samples --top 2 -f csv
    expect_in_output $'\n0,main,9,0,' $'\n1,parse,7,0,'
    [[ ${#lines[@]} == 3 ]]
    report summary lex emit -f json
    expect_json '[.symbols[] | [.symbol, .samples, .weight]]' '[["lex",4,400000000],["emit",2,200000000]]'
}

@test "samples: in input order, with the same cut as the tree" {
    report samples --tid 8
    expect_output $'8.000000\tapp\t100000000\tmain;emit' $'9.000000\tapp\t100000000\tmain;emit' $'10.000000\tapp\t100000000\tparse'
    report samples lex --reverse --top 1 --weight samples -f json
    expect_json '[.samples, .matched_samples, .rows]' \
        '[10,4,[{"time":1,"comm":"app","pid":7,"tid":7,"cpu":0,"samples":1,"weight":1,"stack":["lex","parse","main"]}]]'
    report samples --top 1 -f csv
    expect_output 'time,comm,pid,tid,cpu,samples,weight,stack' '1.000000000,app,7,7,0,1,100000000,"main;parse;lex"'
}

@test "info: events, commands, threads, duration and health" {
    echo 'app     7/7  [000]    11.000000: PERF_RECORD_LOST lost 5' >>in.txt
    report info -f json
    expect_json '[.duration_seconds, .lost_events, .events[0].name, .commands[0].samples, [.threads[] | [.tid, .samples]]]' \
        '[9,5,"cpu-clock",10,[[7,7],[8,3]]]'
    expect_json '.health[] | select(.name == "broken_stacks") | .percent' 10
    report info
    expect_in_output '10, standing for 1.000 s' ' 30.0%         3  app  pid 7  tid 8' '10.0% of samples have broken stacks' 'frame-pointer'
}

@test "any bytes in a name stay text in JSON, in CSV and in a pipe" {
    perf_text $'app|=cmd("a,b")\e[2J\xff' >in.txt
    report functions -f json
    expect_json '.functions[0].name' '"=cmd(\"a,b\")\u001b[2J'$'\xef\xbf\xbd"'
    report functions -f csv
    expect_in_output '"'\''=cmd(""a,b"")\x1b[2J\xff",1,1'
    report tree
    expect_output $'100.0% =cmd("a,b")\\x1b[2J\xff'
}

@test "source that changed after the build is not quoted, also from a saved profile" {
    require_perf
    cp "$ROOT/tests/programs/wordcount.c" .
    cc -O2 -g -fno-omit-frame-pointer wordcount.c -o wordcount
    perf record -q -N -g -e cpu-clock ./wordcount 1000000
    "$PROGRAM" -i perf.data -o saved.pb.gz
    local input has_source='[.lines[] | select(.file | endswith("wordcount.c")) | has("source")] | unique'
    pcg -i saved.pb.gz --report lines -f json && expect_json "$has_source" '[true]'
    sed -i '1i // one more line' wordcount.c
    cc -O2 -g wordcount.c -o rebuilt
    for input in perf.data saved.pb.gz; do
        pcg -i $input --report lines -f json
        expect_json "$has_source" '[false]'
        expect_message 'wordcount.c has changed since'
    done
}

@test "samples: a long input is written in parts that add up" {
    seq -f 'main;f%.0f 2' 30000 >many.folded
    pcg -i many.folded --report samples -f json --exclude f3 f1
    expect_json '[.samples, .matched_samples, (.rows | length), .rows[-1].stack]' '[57776,22222,11111,["f19999"]]'
    expect_silence
    pcg -i many.folded --report samples -f csv --top 5000
    [[ ${#lines[@]} == 5001 && ${lines[5000]} == *',2,2,"main;f5000"' ]]
}
