#!/usr/bin/env bats
# The svg and html formats: the plain picture here, and their scripts in tests/browser/.

load helpers

STACKS='main;parse;lex 20
main;parse 10
main;eval;lex 30
main;eval;alloc 40'

# The tooltips of the plain picture, row by row. It must be well-formed XML.
picture() {
    "$PROGRAM" -o picture.svg "$@"
    run xmllint --xpath '//*[@id="picture"]//*[local-name()="title"]/text()' picture.svg
}

# color_of NAME: the classes of the first frame with that name.
color_of() {
    xmllint --xpath "string(//*[starts-with(*[local-name()='title'], '$1 (')]/@class)" picture.svg
}

in_browser() {
    [[ -z ${SANITIZED:-} ]] || skip "the scripts are the same in every build"
    CHROMIUM=${CHROMIUM:-$(command -v chromium chromium-browser | head -n 1)}
    [[ $CHROMIUM ]] || skip "Chromium is not on the PATH, and CHROMIUM is not set"
    "$ROOT/tests/browser/install"
    CHROMIUM=$CHROMIUM node "$ROOT/tests/browser/$1.mjs"
}

@test "the plain picture has each frame with its share, heaviest first" {
    picture <<<"$STACKS"
    expect_output <<'END'
all (100 samples, 100.00%)
main (100 samples, 100.00%)
eval (70 samples, 70.00%)
parse (30 samples, 30.00%)
alloc (40 samples, 40.00%)
lex (30 samples, 30.00%)
lex (20 samples, 20.00%)
END
}

@test "a symbol cuts the stacks, --reverse inverts them, and the title says so" {
    picture --reverse --max-depth 2 lex <<<"$STACKS"
    expect_output <<'END'
all (50 samples, 100.00%)
lex (50 samples, 100.00%)
eval (30 samples, 60.00%)
parse (20 samples, 40.00%)
[merged] (30 samples, 60.00%)
[merged] (20 samples, 40.00%)
END
    grep -qF '<title>Callers of *lex*</title>' picture.svg
    grep -qF '>50 of 100 samples (50.00%)<' picture.svg
}

@test "frames under --min-percent are merged" {
    picture --min-percent 35 <<<"$STACKS"
    expect_in_output $'eval (70 samples, 70.00%)\n[merged] (30 samples, 30.00%)\nalloc'
}

@test "periods that vary are the weights" {
    perf_text 'app 1 1.000000:       3000 cycles:|hot|main' \
        'app 1 1.100000:       1000 cycles:|cold|main' >in
    picture -i in
    expect_in_output 'hot (3000 cycles, 75.00%)'
}

@test "kernel, JIT and inlined frames are told apart, and colors follow names" {
    printf '%b\n' 'app ' '\t30 read ([kernel.kallsyms])' '\t20 script (/tmp/perf-1.map)' \
        '\t10 helper (inlined)' '\t10 main (/app)' '' >in
    picture -i in
    [[ $(color_of read) == kernel* && $(color_of script) == JIT* ]]
    [[ $(color_of helper) == inlined* && $(color_of main) == user* ]]
    local color
    color=$(color_of main)
    picture <<<"$STACKS"
    [[ $(color_of main) == "$color" ]]
}

@test "a name that does not fit gives way to its most telling part" {
    picture <<'END'
void com.example.compiler.Attr.visit(com.example.Tree) 1
cmd/compile/internal/syntax/tree/ssa.Compile 1
JS:*check /srv/app/node_modules/typescript/tsc.js:7:3 1
JS:^ /srv/app/node_modules/typescript/tsc.js:9:1 1
std::vector<std::pair<int, long> >::push_back 1
rest 1
END
    for label in Attr.visit ssa.Compile 'JS:*check' tsc.js:9:1 vector::push_back; do
        grep -qF ">$label</text>" picture.svg
    done
}

@test "a comparison shows removed code too" {
    echo "$STACKS" >before
    picture --baseline before --report tree <<<"${STACKS/alloc 40/audit 60}"
    expect_in_output 'alloc (40.00% before, 0.00% after, -40.00%)' \
        'eval (70.00% before, 90.00% after, +20.00%)'
    [[ $(color_of alloc) == removed && $(color_of audit) == grew-4 && $(color_of parse) == same ]]
}

@test "no name breaks the markup" {
    printf '%b 1\n' '</script>;]]>;<!--;a&b;\x01\xff\xef\xbf\xbf;\xe2\x82' >in
    picture -i in '</script>'
    expect_in_output '&lt;/script&gt; (' ']]&gt; (' 'a&amp;b (' '\x01\xff' '\xe2\x82 ('
    "$PROGRAM" -i in -o page.html '</script>'
    iconv -f UTF-8 -t UTF-8 page.html >/dev/null
    [[ $(grep -o '</script>\|<!--' page.html | wc -l) == 2 ]]
}

@test "the size is bounded, and the bytes are the same at any thread count" {
    awk 'BEGIN {
        for (i = 1; i <= 34000; i++) {
            for (level = 0; level < 24; level++)
                printf "f%d;", (i * (level * level + 1) + level) % 60013
            print "leaf", 1 + i % 3
        }
    }' >in
    for format in svg html; do
        "$PROGRAM" -i in -j 1 -o "one.$format"
        "$PROGRAM" -j 5 -o "five.$format" <in
        cmp "one.$format" "five.$format"
        (($(wc -c <"one.$format") < 5000000))
        grep -q '"unlisted":[1-9]' "one.$format"
    done
}

@test "in a browser: the flame graph" {
    in_browser svg
}

@test "in a browser: the page's views" {
    in_browser html
}

@test "in a browser: the page's figures" {
    in_browser figures
}
