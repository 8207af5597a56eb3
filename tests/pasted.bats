#!/usr/bin/env bats
# Text that has been through a terminal, an editor or a log gives the clean result, or its cause.
# shellcheck disable=SC2016 # the dollars are sed's

load helpers

FOLDED=(--by comm --weight samples -f folded)

setup() {
    enter_scratch
    perf_text 'app|inner|main' 'app|inner|main' >good.txt
    zstd -dc "$TESTDATA/examples/calc.txt.zst" >clean.txt
    "$PROGRAM" -i clean.txt "${FOLDED[@]}" >clean.folded
}

# mended COMMAND...: what the command makes of the text reads as the text does, also when packed.
mended() {
    "$@" <clean.txt >changed
    ! cmp -s changed clean.txt || mismatch "$* changed nothing"
    pcg -i changed "${FOLDED[@]}" && expect_output <clean.folded && expect_silence
    pcg "${FOLDED[@]}" < <(gzip -1 <changed) && expect_output <clean.folded
}

@test "CR alone, no-break spaces, or one line with no newline" {
    pcg -f folded < <(tr '\n' '\r' <good.txt) && expect_output 'main;inner 2'
    pcg -f folded < <(printf 'a;b 1\ra;c 2\r') && expect_output 'a;b 1' 'a;c 2'
    pcg -f folded < <(expand good.txt | sed 's/ /\xc2\xa0/g; s/$/\r/') && expect_output 'main;inner 2'
    pcg -f folded < <(head -n 1 "$TESTDATA/dialects/one-line-default.txt" | tr -d '\n') && expect_output 'weave 1'
    pcg < <(sed G good.txt) && expect_refusal 'an empty line after every line'
    mended iconv -t UTF-16
}

@test "colour codes, from the start or only later" {
    mended grep --color=always -E 'malloc|[0-9]+:|$'
    mended sed -E '5000,$s/parse|calc|0x/\x1b[01;31m\x1b[K&\x1b[m\x1b[K/g'
    pcg -f folded < <(seq -f 'main;f%g 1' 5000 && printf 'main;\e[1mlast\e[0m 7\n')
    expect_in_output 'main;last 7'
}

@test "the stamps of CI logs" {
    for stamp in '2027-01-04T09:15:02.1234567Z ' '[2027-01-04 09:15:02] ' '[09:15:02] ' \
        $'build\tRun perf\t2027-01-04T09:15:02.1Z ' '2027-01-04T09:15:02.123456Z 01O '; do
        mended sed "s/^/$stamp/"
    done
    pcg -f folded < <(printf '09:15:02 a;b 1\n09:15:02 a;c 2\n') && expect_output 'a;b 1' 'a;c 2'
    pcg < <(sed 's/^/> /' clean.txt) && expect_refusal 'precedes each line'
}

@test "lost indentation and squeezed blanks" {
    mended sed -E 's/^\s+//; s/\s+$//'
    mended sed -E 's/\s+/ /g'
    mended tr -d '\t'
    pcg "${FOLDED[@]}" < <(sed -E 's/\s+/ /g' "$TESTDATA/dialects/one-line-default.txt")
    expect_output <"$TESTDATA/dialects/one-line-default.folded"
    pcg < <(sed -E 's/^\s+//' good.txt) && expect_refusal 'lost the indentation'
}

@test "lines that were wrapped or cut at any width are refused" {
    for width in $(seq 36 4 92); do
        pcg < <(expand clean.txt | fold -w "$width") && expect_refusal wrapped
        pcg < <(fold -s -w "$width" clean.txt) && expect_refusal wrapped
        pcg < <(expand clean.txt | cut -c "-$width") && expect_refusal cut
    done
    pcg < <(fold -w 80 clean.folded) && expect_refusal wrapped
}

@test "the same without libraries, where only the width tells" {
    for name in {a,bb,ccc,dddd,eeeee,ffffff,ggggggg}{x,yyyy,zzzzzzzzzzzz}; do
        perf_text "app|${name}_in_a_long_namespace|main"
    done >bare.txt
    pcg -i bare.txt --report summary && expect_output '      21 100.0 all'
    pcg < <(expand bare.txt | cut -c -53) && expect_refusal 'column 53'
    pcg < <(expand bare.txt | fold -w 63) && expect_refusal 'wrapped at column 63'
}

@test "a message in the middle of a line is refused, and one between lines is not" {
    pcg < <(sed '900,$s/ (\/opt/ (Warning:\nsomething\n\/opt/' clean.txt) && expect_refusal '2>&1'
    pcg < <(sed '900,$s/cpu-clock/cpuWarning:\n-clock/' clean.txt) && expect_refusal '2>&1'
    pcg "${FOLDED[@]}" < <(sed '900,910s/$/\nno symbols/' clean.txt)
    expect_output <clean.folded
    expect_message '11 lines were not understood'
}

@test "a stray frame is no sample" {
    for header in 'app  4120     1.000000:     250000 cpu-clock:' app; do
        pcg -f folded < <(perf_text "$header|inner|main" && printf '\t401000 stray\n\n' && perf_text "$header|main")
        expect_output 'main 1' 'main;inner 1'
        expect_message '1 line was not understood (first at line 5'
    done
}

@test "fields that cannot be read are refused" {
    local start='app  4120     1.000000:'
    pcg < <(perf_text 'sh prev_comm=sh prev_pid=6719 prev_prio=120|schedule'{,}) && expect_refusal 'trace and addr'
    pcg < <(perf_text "$start 1 cycles:|main" | sed '$s|^| f+0x1/g+0x2/P/-/-/3 |') && expect_refusal brstacksym
    pcg < <(printf '%s 1 cycles: \n\tmain+4:\n\t0000000000401004\tinsn: c3\t# PRED\n' "$start") && expect_refusal brstackinsn
    pcg < <(perf_text "$start 1 cycles:|vfs_read" "$start DEFERRED CALLCHAIN [cookie: b0]|main")
    expect_refusal --no-merge-callchains
}
