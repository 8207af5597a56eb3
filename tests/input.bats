#!/usr/bin/env bats
# The kinds of input, the ways in, and input that is bad.

load helpers

FOLDED=(--by comm --weight samples -f folded)

setup() {
    enter_scratch
    perf_text 'app|inner|main' 'app|inner|main' >good.txt
}

@test "every layout of perf script text gives its stacks" {
    for case in "$TESTDATA"/dialects/*.txt; do
        "$PROGRAM" "${FOLDED[@]}" <"$case" 2>/dev/null | diff - "${case%.txt}.folded"
    done
}

@test "every answer reads back as folded stacks" {
    for case in "$TESTDATA"/dialects/*.folded; do
        grep -q '^;' "$case" || "$PROGRAM" -f folded -i "$case" 2>/dev/null | diff - "$case"
    done
}

@test "gzip, zstd, xz and UTF-16, also joined and through a pipe" {
    for pack in gzip zstd xz; do
        { $pack <good.txt && $pack <good.txt; } >packed
        pcg -i packed -i <(cat packed) -f folded
        expect_output 'main;inner 8'
    done
    pcg -f folded < <(sed 's/$/\r/' good.txt | iconv -t UTF-16)
    expect_output 'main;inner 2'
}

@test "text as it is pasted: CR alone, no-break spaces, or one line with no newline" {
    pcg -f folded < <(tr '\n' '\r' <good.txt) && expect_output 'main;inner 2'
    pcg -f folded < <(printf 'a;b 1\ra;c 2\r') && expect_output 'a;b 1' 'a;c 2'
    pcg -f folded < <(expand good.txt | sed 's/ /\xc2\xa0/g; s/$/\r/') && expect_output 'main;inner 2'
    pcg -f folded < <(head -n 1 "$TESTDATA/dialects/one-line-default.txt" | tr -d '\n') && expect_output 'weave 1'
    pcg < <(sed G good.txt) && expect_refusal 'an empty line after every line'
}

@test "a compressed stream that is cut or damaged is an error" {
    seq -f 'main;f%g 1' 20000 >large.folded
    for pack in gzip zstd xz; do
        $pack <large.folded >packed
        pcg < <(head -c -5 packed)
        expect_refusal "the $pack data ends early"
        printf '\125\252' | dd of=packed bs=1 seek=5000 conv=notrunc status=none
        pcg -i packed
        expect_refusal packed
        pcg < <($pack <good.txt && echo 'and more text')
        expect_refusal "$pack data"
    done
}

@test "inputs add up: files, directories, globs and standard input" {
    mkdir -p runs/below
    cp good.txt runs/a.txt && gzip <good.txt >runs/b && cp good.txt runs/.hidden && cp good.txt runs/below/c
    pcg -i runs -i 'runs/*.txt' -i - -f folded <good.txt
    expect_output 'main;inner 8'
    pcg -i 'runs/*.none' && expect_refusal 'no file matches'
    pcg -i absent && expect_refusal 'absent: No such file'
    pcg -i - -i - && expect_refusal 'only once'
    mkdir empty && pcg -i empty && expect_refusal 'holds no files'
}

@test "standard input may be a file that is partly read" {
    { read -r && pcg -f folded; } < <(echo skipped && cat good.txt)
    expect_output 'main;inner 2'
    { echo skipped && cat good.txt; } >offset.txt
    { read -r && pcg -f folded; } <offset.txt
    expect_output 'main;inner 2'
    expect_silence
}

@test "kinds mix where their units agree" {
    echo 'main;inner 3' >more.folded
    pcg -i good.txt -i more.folded -f folded
    expect_output 'main;inner 5'
    perf_text 'app  4120     1.000000:     250000 cpu-clock:|inner|main' >timed.txt
    pcg -i timed.txt -i more.folded
    expect_refusal 'timed.txt is weighed in nanoseconds, but more.folded in samples' '--weight samples'
    pcg -i timed.txt -i more.folded --weight samples -f folded
    expect_output 'main;inner 4'
}

@test "samples with and without periods in one input are not weighed against each other" {
    perf_text 'app  4120     1.000000:     250000 cpu-clock:|inner|main' >timed.txt
    pcg -f json < <(cat timed.txt good.txt)
    expect_json .weight 750000
    expect_message '2 lines were not understood'
    pcg < <(perf_text 'app  4120     1.000000: cpu-clock:|main' && cat timed.txt)
    expect_refusal 'samples with a period and samples without'
}

@test "an input with other events than the first input's is refused" {
    perf_text 'app  4120     1.000000:        100 cycles:|main' >cycles.txt
    perf_text 'app  4120     1.000000:        100 faults:|main' >faults.txt
    pcg -i cycles.txt -i faults.txt
    expect_refusal 'faults.txt has no samples of the event cycles'
}

@test "folded stacks: as people save them, and a bad line with its number" {
    pcg -f folded < <(printf '\xef\xbb\xbf# a comment\r\nmain;f(int, char)\t2 \r\n\r\nmain 1.0\r\nmain;none 0')
    expect_output 'main 1' 'main;f(int, char) 2'
    expect_message 'its count may be cut short'
    pcg < <(printf 'a;b 1\na;c 2\na;d 1.5\n')
    expect_refusal 'line 3: a folded stack must end in'
}

@test "folded stacks whose first name is very long" {
    printf '%030000d;b 1\n' 0 >long.folded
    pcg -i long.folded -f folded
    expect_output <long.folded
}

@test "a statprof dump has stacks, lines and seconds" {
    pcg -i "$TESTDATA/statprof/hg-commit.dump.zst" -f folded
    expect_output <"$TESTDATA/statprof/hg-commit.folded"
    printf '0.500000 0.700000\n0\0/a/x.py\0013\001f\0/a/hg\0019\001main\n0\0/a/hg\0018\001main\n' >dump
    pcg -i dump --report lines -f json
    expect_json '[.weight, (.lines[] | select(.line == 3) | .name, .file, .self, .self_seconds)]' '[2,"x.py:f","/a/x.py",1,0.25]'
    pcg < <(cat dump && printf '0\0nonsense\n')
    expect_refusal 'line 4: a frame is not'
}

@test "what is no profile is refused, with the cause" {
    pcg </dev/null && expect_refusal 'there are no samples'
    pcg <<<'These are notes, not a profile.' && expect_refusal 'line 1: this is not the output of'
    pcg -i "$PROGRAM" && expect_refusal 'binary data'
    pcg < <(printf '# Samples: 9\n# Overhead  Command\n    50.00%%  app\n') && expect_refusal 'perf report'
    pcg < <(sed 's/^[[:blank:]]*//' "$TESTDATA/dialects/fields-default.txt") && expect_refusal indentation
    pcg -i good.txt -i <(echo 'Some notes.') && expect_refusal 'this is not the output of'
}

@test "a forgotten -i is told from a symbol" {
    pcg good.txt </dev/null && expect_refusal "'good.txt' is a file" -i
    cp good.txt other.txt
    pcg -i good.txt other.txt && expect_refusal "'other.txt' is a file"
    touch inner
    pcg -i good.txt inner && expect_in_output '100.0% inner'
}

@test "a cut last line drops its sample, with a warning" {
    pcg -f folded < <(cat good.txt && printf 'app \n\t1f inner\n\t2f ma')
    expect_output 'main;inner 2'
    expect_message 'line 11 is cut short'
}

@test "a line, a stack or weights past their limits are refused" {
    pcg < <(cat good.txt && head -c 5000000 /dev/zero | tr '\0' x)
    expect_refusal 'line 9: the line is longer than the limit of 4 MiB'
    deep() {
        echo 'app ' && yes $'\t1f recurse' | head -n "$1"
    }
    pcg --max-depth 1 < <(deep 65536) && expect_output '100.0% recurse'
    pcg < <(cat good.txt && deep 65537) && expect_refusal 'line 9: a stack is deeper than the limit of 65536'
    pcg < <(printf 'a;b 9000000000000000000\na;c 9000000000000000000\n') && expect_refusal 'line 2: the weights add up'
    echo 'a;b 9000000000000000000' >heavy
    pcg -i heavy -i heavy -i heavy && expect_refusal 'the weights add up'
}

@test "the deepest stack goes through every writer" {
    yes f | head -n 65536 | paste -sd';' | sed 's/$/ 1/' >deep.folded
    for format in json csv folded callgrind chrome pprof svg html; do
        "$PROGRAM" -i deep.folded -f $format -o out 2>/dev/null
        [[ -s out ]]
    done
}
