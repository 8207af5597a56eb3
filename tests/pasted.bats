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

@test "line numbers" {
    local less='{ printf "%7d %s\n", NR + 50, $0 }'
    for text in "$TESTDATA"/dialects/{fields-comm-ip-sym,fields-srcline,one-line-{default,comm-ip-sym}}.txt clean.txt; do
        "$PROGRAM" -i "$text" "${FOLDED[@]}" >expected 2>/dev/null
        for number in 'cat -n' 'cat -n | expand' nl 'nl -n ln' 'nl -n rz -i 10' 'grep -n ^' 'grep -Hn --label=p.txt ^' \
            "expand | awk '$less'"; do
            pcg "${FOLDED[@]}" < <(bash -c "$number" <"$text") && expect_output <expected
        done
    done
    mended grep -n .
    mended grep -n -C 9999 main
    for number in 'cat -n' 'grep -n ^'; do
        pcg -f folded < <(printf 'a;b 1\na;c 2\n' | $number) && expect_output 'a;b 1' 'a;c 2'
        pcg -f folded < <(printf '@[\n    tax+1\n]: 3\n' | $number) && expect_output 'tax 3'
    done
}

@test "rising tids, commands and names are no line numbers" {
    pcg -f folded --tid 2 < <(printf '%7d   812.104251:            401839 f%d\n' 1 1 2 2 3 3 4 4) && expect_output 'f2 1'
    pcg "${FOLDED[@]}" < <(printf '%16d            401839 f\n' 1 2 3) && expect_output '1;f 1' '2;f 1' '3;f 1'
    pcg -f folded < <(printf '%d:sh;f 1\n' 11 12 13) && expect_output '11:sh;f 1' '12:sh;f 1' '13:sh;f 1'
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
    for width in 36 44 52 60; do
        pcg < <(expand bare.txt | fold -s -w "$width") && expect_refusal wrapped
    done
}

@test "a header that fills the width and wraps by its last blank" {
    local header='app  4120     1.000000:     250000 cpu-clock:'
    pcg < <(perf_text "$header|inner|main"{,} | expand | fold -w "${#header}") && expect_refusal wrapped
}

# one_line NAME...: a sample of each without a call chain. The names start after column 81.
one_line() {
    printf '             app  4120   812.104251:     250000 cpu-clock:ppp:      560ca039e182 %s\n' "$@"
}

@test "samples of one line that were cut or wrapped are refused" {
    one_line {parse,lookup,insert,render,unwind,symbolize}_the_input'+0x29 (/opt/app)' >default.txt
    for width in 44 55 72 84 90 100; do
        pcg < <(cut -c "-$width" default.txt) && expect_refusal cut
    done
    pcg < <(fold -s -w 90 default.txt) && expect_refusal wrapped
    one_line main 'std::vector<std::pair<int, long> >::'{size,push_back} >bare.txt
    pcg < <(cut -c -100 bare.txt) && expect_refusal 'column 100' cut
    pcg < <(fold -s -w 110 bare.txt) && expect_refusal wrapped
    pcg < <(one_line {tax,price,discount}+0x29 | cut -c -88) && expect_refusal 'column 88'
}

@test "a cut that leaves what perf could have printed gets a warning" {
    pcg -f folded < <(one_line price tax | cut -c -80) && expect_output '[unknown] 2'
    expect_message 'every sample ends at column 80'
}

@test "whole names are not taken for cut ones" {
    for names in 'alpha|gamma|delta|omega|sigma|beta' 'f|shop::operator<' 'f|shop::operator<< <int>' 'f|a::b<(1)<(2)>' \
        "main|drop_in_place::x|$(printf 'drop_in_place::h%s|' a b c d e)main"; do
        IFS='|' read -ra names <<<"$names"
        pcg --report summary --weight samples < <(one_line "${names[@]}")
        expect_in_output "${#names[@]} 100.0 all"
    done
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
