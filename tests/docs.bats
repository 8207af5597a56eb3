#!/usr/bin/env bats
# The documents against the program.

load helpers

# replay FILE DIRECTORY: runs each "$ " line of the console blocks, and compares all of their text.
replay() {
    local line commands=0
    mkdir bin && ln -s "$PROGRAM" bin/perf-call-graph
    awk '/^```/ { inside = $0 == "```console"; next } inside' "$1" >expected
    while IFS= read -r line; do
        [[ $line == '$ '* ]] || continue
        commands=$((commands + 1))
        echo "$line"
        (cd "$2" && PATH=$BATS_TEST_TMPDIR/bin:$PATH bash -c "${line#$ }") 2>errors </dev/null
        cat errors
    done <expected >actual
    diff expected actual
    ((commands > 0))
}

@test "the guide's commands print what it shows" {
    # In a new checkout, the sources would look newer than these recordings of them.
    mkdir testdata && cp -R "$TESTDATA/examples" testdata && ln -s "$ROOT/tests" tests
    replay "$ROOT/docs/guide.md" testdata/examples
}

@test "the regression page's commands print what it shows" {
    replay "$ROOT/docs/regressions.md" "$TESTDATA/runs"
}

@test "the README's commands print what it shows" {
    replay "$ROOT/README.md" "$ROOT"
}

@test "the manual page has every option, report and format, and no other option" {
    local manual=$ROOT/docs/perf-call-graph.1.scd
    "$PROGRAM" --help >help.txt
    diff <(sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p' help.txt | sort) <(grep '^\*-' "$manual" | grep -Eo -- '--[a-z-]+' | sort)
    while read -r name _; do
        grep -q "^\*$name\*" "$manual"
    done < <(sed -n '/^Reports:/,/^Exit status:/s/^  //p' help.txt)
}
