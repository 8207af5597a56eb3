#!/usr/bin/env bats
# Choosing samples and frames. The results are shown as folded stacks.

load helpers

setup() {
    enter_scratch
    cat >in.txt <<'END'
server  10/10    [000]     1.000000:        100 cycles: 
	ffffffff81000010 vfs_read+0x1 ([kernel.kallsyms])
	            1010 read+0x1 (/lib/libc.so.6)
	            2010 Pool<int>::get(int) const+0x1 (/bin/server)
  pool.h:7
	            2020 main+0x1 (/bin/server)
  main.c:3

server-worker-t  10/11    [001]     2.000000:        100 cycles: 
	            2030 hash+0x1 (inlined)
	            2030 work+0x1 (/bin/server)

kworker/0:1  20/20    [002]     3.000000:        100 cycles: 
	ffffffffc0000010 flush+0x1 ([ext4])

server  10/10    [000]     4.000000:          1 faults: 
	            2020 main+0x1 (/bin/server)

END
    MAIN='main;Pool<int>::get(int) const;read;vfs_read 1'
}

folded() {
    pcg -i in.txt -f folded "$@"
}

@test "the first event counts, and the others are listed" {
    folded
    expect_output 'flush 1' "$MAIN" 'work;hash 1'
    expect_message 'showing cycles' 'faults (1 sample)'
    folded --event faults
    expect_output 'main 1'
    folded --event misses
    expect_refusal 'no samples of the event misses' 'cycles (3 samples), faults'
}

@test "--exe takes a prefix, or a name that the kernel has cut" {
    folded --exe server
    expect_output "$MAIN" 'work;hash 1'
    expect_message 'keeps 66.7%' 'kworker/0:1 (33.3%)'
    folded --exe server-worker-thread --exe kw
    expect_output 'flush 1' 'work;hash 1'
    folded --exe client
    expect_refusal 'the commands are' server-worker-t
}

@test "--pid, --tid and --cpu take lists and ranges" {
    folded --pid 20 && expect_output 'flush 1'
    folded --tid 11,20-30 && expect_output 'flush 1' 'work;hash 1'
    folded --cpu 0-1 --tid 11 && expect_output 'work;hash 1'
    folded --pid 5 && expect_refusal 'no samples are left'
    folded --pid 9-3 && expect_refusal "--pid: '9-3' is not a list"
}

@test "--time includes both ends, and either may be empty" {
    folded --time 2,3 && expect_output 'flush 1' 'work;hash 1'
    folded --time ,1.999999999 && expect_output "$MAIN"
    folded --time 2.5, && expect_output 'flush 1'
    folded --time 7,8 && expect_refusal 'from 1.000000 to 3.000000'
}

@test "a filter on a field that the input lacks names the field" {
    perf_text 'app  4120|main' >in.txt
    folded --pid 4120 && expect_refusal '-F +pid'
    folded --cpu 0 && expect_refusal '-F +cpu'
    folded --time 1, && expect_refusal '-F +time'
    folded --event cycles && expect_refusal '-F +event'
    folded --weight period && expect_refusal '-F +period'
    folded --granularity dso && expect_refusal '-F +dso'
    folded --granularity line && expect_refusal '-F +srcline'
    folded --tid 4120 && expect_output 'main 1'
}

@test "--exclude drops whole samples, also from the total" {
    pcg -i in.txt --exclude read --exclude flush work
    expect_in_output '1 of 1 total samples'
    folded -E --exclude .
    expect_refusal 'no samples are left by --exclude'
}

@test "dropped frames leave their time to their callers" {
    folded --no-kernel && expect_output '[kernel] 1' 'main;Pool<int>::get(int) const;read 1' 'work;hash 1'
    folded --no-inline && expect_output 'flush 1' "$MAIN" 'work 1'
    folded --skip read --skip flush && expect_output '[other] 1' 'main;Pool<int>::get(int) const 1' 'work;hash 1'
    folded --only main --only vfs && expect_output '[other] 2' 'main;vfs_read 1'
}

@test "with no dso, the address tells the kernel apart" {
    printf 'app \n\tffffffff81000010 read\n\t    7f0000001010 read\n\n' >in.txt
    folded --no-kernel
    expect_output 'read 1'
}

@test "--no-inline keeps the outermost frame at each address" {
    printf 'app \n\t10 inner (inlined)\n\t10 real (inlined)\n\t20 main\n\n' >in.txt
    folded --no-inline
    expect_output 'main;real 1'
}

@test "--no-inline is implied where only some inputs have inlined frames" {
    perf_text 'server    10     1.000000:        100 cycles:|work' >plain.txt
    folded -i plain.txt
    expect_in_output 'work 2'
    expect_message '--no-inline applies to all'
}

@test "symbols match before frames go, and the frame at the cut stays" {
    folded --only main --reverse vfs_read
    expect_output 'vfs_read;main 1'
}

# shellcheck disable=SC2016 # the dollars are for PCRE2
@test "names can be rewritten and shortened, and match either way" {
    folded --short-names --rewrite '^(vfs_)?re(a)d$=>$2$2' --pid 10 'get(int)'
    expect_output 'Pool::get;aa;aa 1'
    folded --rewrite 'wor.=>labour' labour
    expect_output 'labour;hash 1'
    folded --rewrite work && expect_refusal 'REGEX=>TEXT'
    folded --rewrite '(=>x' && expect_refusal 'missing closing parenthesis'
    folded --rewrite 'work=>$7' && expect_refusal "pattern 'work'"
}

@test "a frame can stand for a line, a file or a library" {
    folded --tid 10 --granularity line && expect_output 'main main.c:3;Pool<int>::get(int) const pool.h:7;read;vfs_read 1'
    folded --tid 10 --granularity file && expect_output 'main.c;pool.h;[libc.so.6];[kernel.kallsyms] 1'
    folded --tid 11,20 --granularity dso && expect_output '[ext4] 1' 'server;server 1'
}

@test "--collapse-recursion leaves only real calls, and the same innermost function" {
    printf '%s\n' 'A;B;A;C 1' 'A;B;C;B;A 2' 'D;E;F;E;G;F;D;F 4' 'X;Y;Z;Y;Z 8' >in.txt
    folded --collapse-recursion
    expect_output 'A 2' 'A;C 1' 'D;F 4' 'X;Y;Z 8'
}

@test "--by puts the command, process or thread above each stack" {
    folded --by comm --only work && expect_output 'kworker/0:1;[other] 1' 'server-worker-t;work 1' 'server;[other] 1'
    folded --by pid --only absent && expect_output 'kworker/0:1 20;[other] 1' 'server 10;[other] 2'
    folded --by tid hash && expect_output '11;hash 1'
}

@test "filters apply to every report and format" {
    for use in --report={tree,functions,lines,hotpath,samples} --format={json,csv,callgrind,chrome,svg,html}; do
        pcg -i in.txt "$use" --no-kernel --rewrite '^main$=>renamed'
        expect_in_output renamed
        [[ $output != *vfs_read* ]]
    done
}
