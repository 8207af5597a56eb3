#!/usr/bin/env bats
# The same input gives the same bytes at any thread count, from a file or a pipe.

load helpers

setup_file() {
    # Enough distinct stacks for every stage to use several threads.
    awk 'BEGIN {
        srand(1)
        for (i = 0; i < 50000; i++) {
            printf "app-%d %5d %5d.%06d: %10d cycles: \n", rand() * 3, 100 + rand() * 4, i / 100, i, 1 + rand() * 9
            for (depth = 2 + int(rand() * 9); depth; depth--) {
                f = int(rand() * rand() * 12)
                printf "\t%16x f%d+0x1 (/bin/app)\n  f%d.c:%d\n", 4096 + f, f, f, 1 + rand() * 2
            }
            print i % 20000 == 19999 ? "\na line of noise" : ""
        }
    }' >"$BATS_FILE_TMPDIR/in.txt"
}

# same_at_any_count ARGUMENT...
same_at_any_count() {
    local input=$BATS_FILE_TMPDIR/in.txt
    "$PROGRAM" -j 1 "$@" <"$input" >one 2>one.errors
    "$PROGRAM" -j 5 "$@" <"$input" >five 2>five.errors
    "$PROGRAM" -j 3 "$@" < <(cat "$input") >three 2>three.errors
    [[ -s one ]]
    grep -q 'not understood' one.errors
    cmp one five
    cmp one three
    cmp one.errors five.errors
    cmp one.errors three.errors
}

@test "reports" {
    same_at_any_count --min-percent 0.01
    same_at_any_count --report hotpath --min-percent 0.1 --collapse-recursion --by tid
    same_at_any_count --report functions -f json f1
}

@test "exports" {
    for format in folded callgrind pprof; do
        same_at_any_count -f $format
    done
}

@test "among many inputs, the first that names an event chooses it" {
    mkdir runs
    for i in {10..29}; do seq -f 'main;f%g 1' 3000 >"runs/$i"; done
    for event in cycles faults; do perf_text "app  4120     1.000000: $event:|$event"; done >runs/30
    for event in faults cycles; do perf_text "app  4120     1.000000: $event:|$event"; done | tee runs/3{1..9} >runs/40
    pcg -j 4 -i runs cycles faults
    expect_in_output '11   0.0 cycles' '0   0.0 faults'
}

@test "many inputs, and the first of several errors" {
    mkdir runs
    split -l 40000 -d "$BATS_FILE_TMPDIR/in.txt" runs/
    "$PROGRAM" -j 1 -i runs -f pprof >one 2>one.errors
    "$PROGRAM" -j 4 -i runs -f pprof >four 2>four.errors
    cmp one four
    cmp one.errors four.errors
    printf '\0' | tee runs/07 >runs/08
    pcg -j 4 -i runs
    expect_refusal runs/07
}
