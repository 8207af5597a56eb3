#!/usr/bin/env bats
# Comparisons of runs, budgets and the differential tree.
# shellcheck disable=SC2016 # names with $ and backticks are meant as they stand

load helpers

RUNS=$TESTDATA/runs

# Compares three recorded runs of `base` with the runs that the glob names.
against() {
    pcg --baseline "$RUNS/base-0[245]*" -i "$RUNS/$1*" "${@:2}"
}

# steady [COUNT]: twelve functions that never change, as folded stacks.
steady() {
    printf "main;steady_%s ${1:-400}\n" {a..l}
}

# side DIRECTORY 'STACK COUNT'...: three equal runs, with those stacks beside the steady ones.
side() {
    mkdir -p "$1"
    { steady && printf '%s\n' "${@:2}"; } | tee "$1/1" "$1/2" >"$1/3"
}

compare() {
    pcg --baseline before -i after "$@"
}

expect_findings() {
    expect_json '[.regressions[].name]' "$1"
}

# timed PERIOD COUNT [EXTRA]: perf text with COUNT samples of each of 12 functions, and EXTRA more
# of the first.
timed() {
    awk -v period="$1" -v count="$2" -v extra="${3:-0}" -v event="${EVENT:-cpu-clock}" \
        -v pid="${PID:-7}" 'BEGIN {
        for (f = 0; f < 12; f++)
            for (i = 0; i < count + (f ? 0 : extra); i++)
                printf "pool-%d %d/%d 1.500000: %d %s: \n\t1f f%d (/app)\n\t2f main (/app)\n\n",
                    pid, pid, pid, period, event, f
    }'
}

@test "recorded runs: unchanged and faster code pass" {
    against 'base-0[678]'
    expect_status 0
    [[ $output == 'ok: no regression was found'* ]]
    against faster -f json
    expect_status 0
    expect_json '[.verdict, .regressions, .improvements[0].name]' '["ok",[],"str_find_aux"]'
}

@test "recorded runs: a slower function is named, and so is a caller that works twice" {
    against small -f json
    expect_status 1
    expect_json '.regressions | map([.name, .kind, (.growth_percent | round), .path[-2]])' \
        '[["llex","self",3,"luaX_next"]]'
    against caller -f json
    expect_status 1
    expect_json '.regressions[0] | [.name, .kind, .chain[1]]' \
        '["luaB_load","inclusive","luaL_loadbufferx"]'
}

@test "the same bytes at any thread count, and from pprof baselines" {
    local run
    against caller -f json -j 1
    local expected=$output
    against caller -f json -j 5
    [[ $output == "$expected" ]]
    for run in 02 04 05; do
        "$PROGRAM" -i "$RUNS/base-$run.txt.zst" -o "$run.pb.gz"
    done
    pcg --baseline '*.pb.gz' -i "$RUNS/caller*" -f json
    [[ $output == "$expected" ]]
}

@test "the text report" {
    side before 'main;load;parse 100' 'main;save;parse 100' 'main;sort 500'
    side after 'main;load;parse 100' 'main;save;parse 375' 'main;sort 225'
    compare --budget parse=50
    expect_status 1
    diff - <(echo "$output") <<'END'
regressed: 1 function grew

     before       after   growth      z  cost       slower
        200         475    +5.0%   14.7  self       parse
      path: main > save > parse

Within budget: 8.64%, of at most 50%, in parse

     before       after   growth      z  cost       faster
        500         225    -5.0%  -13.9  self       sort
      path: main > sort

Before: 3 runs of 5500 samples
After:  3 runs of 5500 samples
Total:  +0.0% (-8.1% to +8.8%, with 99% confidence)
The smallest growth that these runs would have shown, as a share of the baseline:
  1.0% in a new function
  3.5% in a function that takes 5%
  5.4% in the largest, which takes 9%: sort
END
}

@test "Markdown and CSV agree with the exit status" {
    side before 'main;parse 100'
    side after 'main;parse 345'
    compare -f markdown
    expect_status 1
    expect_in_output '### Performance regressed: 1 function grew' \
        '- **+5.0%** `parse`: self cost from 100 to 345' '  - path: `main` > `parse`'
    compare -f csv
    expect_status 1
    expect_in_output 'verdict,regressed,,,4900,5145,5.0000,' 'regressions,,parse,self,100,345,5.0000,'
    compare -o picture.svg
    expect_status 1
}

@test "a name stays text in Markdown" {
    side before
    side after 'main;``x`|<b>@me'$'\r''[a](b) 300'
    compare -f markdown
    expect_in_output '** ``` ``x`|<b>@me\x0d[a](b) ```: self cost'
}

@test "--min-growth is the smallest growth that fails" {
    side before 'main;parse 100'
    side after 'main;parse 345'
    compare --min-growth 5.1
    expect_status 0
    compare --min-growth 4.9
    expect_status 1
}

@test "a slowdown of everything fails as [total], unless that is off" {
    side before
    side after
    steady 520 | tee after/1 after/2 >after/3
    compare -f json
    expect_status 1
    expect_json '.regressions | map([.name, .before, .after])' '[["[total]",4800,6240]]'
    compare
    expect_in_output 'the whole run grew by 30.0%' 'differ in length' '--max-total-growth off'
    compare --max-total-growth 30
    expect_status 0
    compare --max-total-growth off
    expect_status 0
}

@test "too few samples is exit 3, and the number that it asks for is enough" {
    steady 5 >before
    steady 7 >after
    compare
    expect_status 3
    expect_in_output 'inconclusive: too few samples' 'about 564 samples'
    compare -f json
    expect_json '[.verdict, .samples_needed]' '["inconclusive",564]'
    steady 47 | tee before >after
    compare
    expect_status 0
}

@test "one short side is inconclusive, but a far longer run after still fails" {
    steady 400 >before
    steady 2 >after
    compare
    expect_status 3
    pcg --baseline after -i before -f json
    expect_status 1
    expect_findings '["[total]"]'
}

@test "runs with nothing in common never pass" {
    steady >before
    steady | sed s/steady/other/ >after
    compare
    expect_status 3
    expect_in_output 'too few busy functions in common'
}

@test "a program of three functions can be judged" {
    mkdir before after
    printf 'main;%s\n' 'a 900' 'b 600' 'c 300' | tee before/1 before/2 >before/3
    printf 'main;%s\n' 'a 450' 'b 300' 'c 300' | tee after/1 after/2 >after/3
    compare
    expect_status 0
    printf 'main;%s\n' 'a 900' 'b 600' 'c 600' | tee after/1 after/2 >after/3
    compare -f json
    expect_findings '["c"]'
}

@test "time in interrupts is no regression, whatever its frames are called" {
    side before
    side after 'main;asm_sysvec_apic_timer_interrupt;tick 700' 'main;asm_common_interrupt;__do_softirq;poll 700'
    compare -f json --rewrite 'irq|sysvec=>x'
    expect_status 0
    expect_json .interrupt_samples 4200
    compare -f json --skip irq --skip sysvec
    expect_json '[.verdict, .interrupt_samples]' '["ok",4200]'
}

@test "a gain that only some runs have is no regression" {
    side before
    side after
    echo 'main;contend 900' | tee -a after/1 >>after/2
    echo 'main;contend 200' >>after/3
    compare
    expect_status 0
}

@test "inlining, or the end of it, is no regression, but work added with it is" {
    side before 'main;load 400'
    side after 'main;load 100' 'main;load;parse 300'
    compare
    expect_status 0
    pcg --baseline after -i before
    expect_status 0
    side after 'main;load 100' 'main;load;parse 700'
    compare -f json
    expect_findings '["parse"]'
}

@test "a new caller of the same work is no regression" {
    side before 'thread-1;read 300' 'thread-1;write 300'
    side after 'thread-2;read 300' 'thread-2;write 300'
    compare
    expect_status 0
}

@test "a rename is no regression, and hides none" {
    side before 'main;seal;checksum 3000'
    side after 'main;seal;crc 3000'
    compare -f json
    expect_json '[.verdict, .improvements]' '["ok",[]]'
    side after 'main;seal;crc 4500'
    compare -f json
    expect_json '.regressions | map([.name, .after, (.moved_percent | round)])' '[["crc",4500,38]]'
    compare
    expect_in_output '38.5 of these points only moved here from other functions'
}

@test "a renamed caller is not blamed for its callee, and hides none" {
    side before 'main;work;alpha 400' 'main;work;beta 2000'
    side after 'main;labor;alpha 800' 'main;labor;beta 1600'
    compare -f json
    expect_findings '["alpha"]'
}

@test "a function may take over one that vanishes beside it, but a removal hides nothing" {
    side before 'main;io;get 500' 'main;io;put 500'
    side after 'main;io;get 1000'
    compare
    expect_status 0
    side before 'main;io;get 500' 'main;io;put 2500'
    compare -f json
    expect_findings '["get"]'
}

@test "a new function that a busy caller's noise could hide is undecided" {
    side before 'main;eval 4000'
    side after 'main;eval 4000' 'main;eval;step 200'
    compare -f json
    expect_status 3
    expect_json '[.regressions, .undecided[].name]' '[[],"step"]'
}

@test "when most functions change, the rest are not blamed, and the total is" {
    local many=(main\;f{1..42})
    side before "${many[@]/%/ 200}"
    side after "${many[@]/%/ 100}"
    compare -f json
    expect_json '[.verdict, .before, .after]' '["ok",13200,9000]'
    side after "${many[@]/%/ 256}"
    compare -f json
    expect_status 1
    expect_json '.improvements' '[]'
}

@test "a machine that is slower at everything blames no function, but one slow function is no machine" {
    side before
    side after
    steady 450 | tee after/1 after/2 >after/3
    compare
    expect_status 0
    expect_in_output 'Total:  +12.5%' 'Nearly all functions changed alike'
    printf 'main;%s\n' 'spin 5000' 'open 1' 'close 1' | tee before/1 before/2 >before/3
    printf 'main;%s\n' 'spin 5750' 'open 1' 'close 1' | tee after/1 after/2 >after/3
    compare
    expect_status 1
}

@test "the costs that are printed are the measured ones, also in runs of different lengths" {
    side before 'main;parse 400'
    side after
    { steady 200 && echo 'main;parse 380'; } | tee after/1 after/2 >after/3
    compare --max-total-growth off -f json
    expect_status 3
    expect_json '.undecided | map([.name, .before, .after])' '[["parse",400,380]]'
    compare -f json
    expect_json '[.verdict, .regressions]' '["ok",[]]'
}

@test "a plain change needs few samples" {
    mkdir before after
    printf 'main;%s\n' 'sum 500' 'fill 380' 'show 30' | tee before/1 before/2 >before/3
    printf 'main;%s\n' 'sum 10' 'fill 380' 'show 30' | tee after/1 after/2 >after/3
    compare -f json
    expect_json '[.verdict, .improvements[].name]' '["ok","sum"]'
    pcg --baseline after -i before -f json
    expect_json '.regressions[0].name' '"sum"'
}

@test "one run a side convicts a plain program, but not one with threads or a JIT" {
    local caller
    { steady && echo 'main;parse 100'; } >before
    { steady && echo 'main;parse 600'; } >after
    compare -f json
    expect_findings '["parse"]'
    for caller in start_thread 'serve_[j]'; do
        sed "s/^/$caller;/" before >was
        sed "s/^/$caller;/" after >is
        pcg --baseline was -i is -f json
        expect_status 3
        expect_json '[.undecided[].name]' '["parse"]'
    done
}

@test "a softirq counts where the program's own call runs it" {
    side before
    side after 'main;send;__sys_sendto;do_softirq;handle_softirqs;net_rx_action 600'
    compare -f json
    expect_findings '["net_rx_action"]'
}

@test "code without a name is blamed only if no caller explains it" {
    side before 'main;copy 20' 'main;copy;[unknown] 200'
    side after 'main;copy 20' 'main;copy;[unknown] 700'
    compare -f json
    expect_json '.regressions | map(.chain)' '[["copy","[unknown]"]]'
    side before '[unknown] 200'
    side after '[unknown] 700'
    compare -f json
    expect_findings '["[unknown]"]'
}

@test "a caller that loses its cost to a broken stack is not called faster" {
    side before 'main;render 400' '[unknown];vfprintf 100'
    side after 'main;render 100' '[unknown];vfprintf 900'
    compare -f json
    expect_json '[.regressions[].name, .improvements]' '["vfprintf",[]]'
}

@test "warnings are in Markdown, JSON and CSV too" {
    side before '[unknown] 3000'
    side after '[unknown] 3000'
    compare -f json
    expect_json '.warnings[0].text | test("^38% of samples .* no symbols")' true
    compare -f markdown
    expect_in_output '#### Warnings' '- `38% of samples '
    compare -f csv
    [[ $output == *$'\nwarnings,'*'38% of samples '* ]]
}

@test "a finding has its heaviest line" {
    # lined COUNT: that many samples on line 7 of parse, beside 100 on line 5.
    lined() {
        timed 1000 100
        local i
        for ((i = 0; i < $1 + 100; i++)); do
            printf 'pool-7 7/7 1.500000: 1000 cpu-clock: \n\t1f parse (/app)\n  parse.c:%d\n\t2f main (/app)\n\n' $((i < $1 ? 7 : 5))
        done
    }
    lined 10 >before
    lined 500 >after
    compare -f json
    expect_json '.regressions[0] | [.name, .file, .line]' '["parse","parse.c",7]'
    compare
    expect_in_output 'at: parse.c:7'
}

@test "a heap profile has the samples that were taken, not the objects that they stand for" {
    require go
    go build -o heap "$ROOT/tests/programs/heap.go"
    ./heap before && ./heap after
    pcg -i before --event alloc_space -f json
    expect_json '.samples > 10 and .samples < 90 and .weight > 5e6' true
    compare --event alloc_space
    expect_status 3
}

@test "--bisect skips what cannot be told" {
    steady 5 | tee before >after
    compare --bisect
    expect_status 125
    compare --bisect nothing
    expect_status 125
    steady | tee before >after
    compare --bisect
    expect_status 0
    pcg -i before --bisect
    expect_status 125
    expect_message '--bisect needs a comparison'
}

@test "something faster does not hide its slower sibling or callee" {
    side before 'main;load 900' 'main;load;parse 100' 'main;sort 900'
    side after 'main;load 300' 'main;load;parse 300' 'main;sort 100' 'main;audit 250'
    compare -f json
    expect_findings '["audit","parse"]'
}

@test "names that vary from run to run are one function" {
    local before after same
    while IFS='|' read -r before after same; do
        echo "$before 1" >before
        echo "$after 1" >after
        compare --report tree -f json
        expect_json '[.children[].name]' "[\"$same\"]"
    done <<'END'
[perf-123.map]|[perf-45.map]|[perf.map]
[jitted-12-3.so]|[jitted-45-6.so]|[jitted.so]
0x7f12|0x7fab|[unknown]
parse.constprop.0|parse.isra.2.cold|parse
parse.llvm.81|parse.part.0|parse
parse(char*) [clone .isra.0] [clone .cold]|parse(char*)|parse(char*)
quarry::sift (.llvm.81)|quarry::sift|quarry::sift
wake.isra.0_[k]|wake_[k]|wake
JS:*serve /a/app.js:42:15|JS:~serve file:///b/app.js:44:15|JS:serve app.js
LazyCompile:*serve app.js:42|Function:^serve app.js:42|JS:serve app.js
JS:^ node:buffer:414:50|JS:+ node:buffer:414:50|JS: node:buffer
py::serve:/a/app.py|py::serve:/b/app.py|py::serve:app.py
A$$Lambda$22/0x00007f1304007ae0.apply|A$$Lambda/0x800000025.apply|A$$Lambda.apply
LambdaForm$MH/0x00007f13.invoke|LambdaForm$MH/0x00007f27.invoke|LambdaForm$MH.invoke
jdk.$Proxy12.get_[j]|jdk.$Proxy3.get_[i]|jdk.$Proxy.get
serve (shop.py:9)|serve (shop.py:10)|serve (shop.py)
serve - shop.rb:9|serve - shop.rb:10|serve - shop.rb
main.part.func1|main.part.func1|main.part.func1
Cache.cold(int)|Cache.cold(int)|Cache.cold(int)
END
    pcg -f folded <<<'parse.isra.0 1'
    expect_output 'parse.isra.0 1'
}

@test "--by does not blame a process or a numbered thread" {
    PID=7 timed 1000 100 >before
    PID=8 timed 1000 100 200 >after
    for group in pid tid comm; do
        compare --by $group -f json
        expect_findings '["f0"]'
    done
}

@test "runs at different frequencies compare by time, and are refused by count" {
    timed 2000 100 >before
    timed 1000 200 >after
    compare -f json
    expect_status 0
    expect_json '[.before, .after]' '[2400000,2400000]'
    compare --weight samples
    expect_refusal 'after was sampled every 1000 ns, but before every 2000 ns'
    compare --weight samples --max-total-growth off
    expect_status 0
    timed 1000 200 360 >after
    compare -f json
    expect_json '.regressions | map([.name, .growth_percent])' '[["f0",15]]'
}

@test "a symbol and filters apply to both sides" {
    side before 'main;load;parse 300' 'main;load;read 900'
    side after 'main;load;parse 500' 'main;load;read 900' 'main;audit 300'
    compare -f json load
    expect_json '.regressions | map([.name, (.growth_percent | round)])' '[["parse",17]]'
    compare -f json --exclude parse
    expect_findings '["audit"]'
    compare audit
    expect_refusal "no function matches 'audit' in the baseline"
    compare lod
    expect_refusal "no function matches 'lod', so there is nothing to compare"
}

@test "runs that cannot be compared are refused" {
    timed 1000 100 >before
    EVENT=page-faults timed 1 100 >after
    compare
    expect_refusal 'after has no samples of the event cpu-clock'
    : >after
    compare
    expect_refusal 'after: this run has no samples'
    steady 400 >before
    steady 250000 >after
    compare
    expect_refusal 'after: its counts are so large' pprof
    pcg --report compare -i before
    expect_refusal 'needs --baseline'
}

@test "a budget without a baseline" {
    printf 'main;%s\n' 'load;parse 25' 'sort 75' >run
    pcg -i run --budget load=25
    expect_status 0
    pcg -i run --budget sort=80 --budget load=24.9
    expect_status 1
    expect_message "over budget: 'load' takes 25.00%, and may take 24.9%"
    pcg -i run --budget laod=25
    expect_refusal "no function matches 'laod', so the budget would guard nothing"
}

@test "an exceeded budget is the verdict in each format, also with few samples" {
    steady 5 | tee before >after
    compare --budget steady_a=5
    expect_status 1
    expect_in_output 'regressed: 1 budget is exceeded' 'Over budget: 8.33%, of at most 5%, in steady_a'
    compare --budget steady_a=5 -f json
    expect_json '[.verdict, .budgets[0].verdict]' '["regressed","exceeded"]'
    compare --budget steady_a=5 -f markdown
    expect_in_output 'Performance regressed' '**Over**: `steady_a`'
    compare --budget steady_a=50
    expect_status 3
    echo 'main;renamed 5' >>before
    compare --budget renamed=50
    expect_refusal 'would guard nothing'
}

@test "Markdown serves budgets and the differential tree" {
    printf 'main;%s\n' 'load;```x 25' 'sort 75' | tee before >after
    pcg -i after --budget load=20 -f markdown
    expect_status 1
    diff - <(echo "$output") <<'END'
### Performance regressed: over budget

#### Budgets

- **Over**: `load` takes 25.00%, of at most 20%

````text
100.0% main
- 75.0% sort
- 25.0% load
- - 25.0% ```x
````
END
    compare --report tree -f markdown
    expect_in_output $'````text\nbefore  after  change' ' 75.0%  75.0%   +0.0%  - sort'
}

@test "the differential tree shows mean runs, and removed code" {
    printf 'main;%s\n' 'load;parse 40' 'sort 60' >before
    mkdir after
    printf 'main;%s\n' 'load;parse 70' 'audit;parse 10' | tee after/1 >after/2
    compare --report tree
    expect_output <<'END'
before  after  change  (a mean run, in percent of the baseline)
100.0%  80.0%  -20.0%  main
 40.0%  70.0%  +30.0%  - load
 40.0%  70.0%  +30.0%  - - parse
 60.0%   0.0%  -60.0%  - sort
  0.0%  10.0%  +10.0%  - audit
  0.0%  10.0%  +10.0%  - - parse
END
    compare --report tree --reverse parse
    expect_output <<'END'
Looking for pattern *parse*. 160 of 160 total samples (100.00%)

before  after  change  (a mean run, in percent of the baseline)
100.0% 200.0% +100.0%  parse
100.0% 175.0%  +75.0%  - load
100.0% 175.0%  +75.0%  - - main
  0.0%  25.0%  +25.0%  - audit
  0.0%  25.0%  +25.0%  - - main
END
}
