#!/usr/bin/env bats
# The stacks that bpftrace and the bcc tools print.

load helpers

FOLDED=(--by comm -f folded)

@test "bpftrace: plain, perf and inlined frames, with other maps between" {
    cat >in <<'END'
Attaching 2 probes...
^C

@hist:
[4K, 8K)   29 |@@@@@@@@|

@calls[shop]: 9
@[]: 5
@[
    [inlined] tax+0@/src/shop.c:7
    operator+(int)+42@/src/shop.c:12
    0x7f9e08a9124a
]: 700
@[
	55d0c0a0130c tax+12 (/opt/shop)
	7f9e08a9124a 0x7f9e08a9124a (/usr/lib/libc.so.6)
]: 300
END
    pcg -i in -f folded
    expect_output '[libc.so.6];tax 300' '[unknown] 5' '[unknown];operator+(int);tax 700'
    pcg -i in -f folded --no-inline
    expect_in_output '[unknown];operator+(int) 700'
}

@test "bpftrace: the kernel's stack is within the user's, in either order of the keys" {
    local kernel=$'\n    vfs_read+1\n    entry_SYSCALL_64_after_hwframe+118\n' user=$'\n    read+17\n    main+64\n'
    printf '@[%s, %s, shop]: 7\n@[42, shop, %s, %s]: 3\n@[, %s, sh]: 1\n' "$kernel" "$user" "$user" "$kernel" "$user" >in
    pcg -i in "${FOLDED[@]}"
    expect_output 'sh;main;read 1' 'shop;main;read;entry_SYSCALL_64_after_hwframe;vfs_read 10'
    pcg -i in -f folded --no-kernel
    expect_output 'main;read 11'
}

@test "bpftrace: maps are not added up, and what is no count is refused" {
    printf '@bytes[\n    read+1\n]: 4096\n@calls[\n    read+1\n]: 2\n' >in
    pcg -i in -f folded && expect_output 'read 4096' && expect_message @calls
    pcg -i in -f folded --event @calls && expect_output 'read 2'
    pcg < <(printf '@[\n    read+1\n]: count 2, average 3\n') && expect_refusal 'line 3' 'count()'
    pcg < <(printf '@[\n    rea\nd+1\n]: 2\n') && expect_refusal 'line 3' wrapped
    pcg -f folded < <(head -n 5 in) && expect_output 'read 4096' && expect_message 'cut short'
}

@test "bpftrace: a stack whose start is missing is left out with a warning" {
    for start in $'    price+42\n    main+64\n]: 700' $'    main+64\n, shop]: 700' ']: 700' 'hop]: 700'; do
        pcg -f folded <<<"$start"$'\n@[\n    tax+12\n    main+50\n]: 300'
        expect_output 'main;tax 300'
        expect_message 'cut short at its start'
    done
    pcg -f folded <<<$'@calls[shop]: 9\n@[\n    tax+12\n    main+50\n]: 300' && expect_silence
}

@test "bcc: profile, stackcount and offcputime" {
    local stack=$'    vfs_read\n    --\n    [Missed User Stack]\n    -                my shop (42)\n        7\n'
    pcg "${FOLDED[@]}" --pid 42 --no-kernel <<<$'Sampling at 49 Hertz of all threads\n^C\n'"$stack"
    expect_output 'my shop;[unknown] 7'
    pcg "${FOLDED[@]}" < <(printf 'Tracing 1 functions\n  submit_bio\n  kthread\n    3\n\n  b'"'"'sync+0x1c'"'"'\n    tar [15]\n    2\n\nDetaching...\n')
    expect_output ';kthread;submit_bio 3' 'tar;sync 2'
    pcg --report functions -f json <<<$'Tracing off-CPU time (us) of all threads\n'"$stack"
    expect_json '.functions[0] | [.name, .self_seconds]' '["vfs_read",7e-06]'
    pcg <<<$'    waker:           sh 1\n'"$stack" && expect_refusal 'two threads'
}
