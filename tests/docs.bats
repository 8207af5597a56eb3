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

# A repository whose third commit of five makes checksum() slower, and whose second renames parse().
small_repository() {
    local step
    git init -q repository && cd repository || return
    git config user.name tests && git config user.email tests@example.invalid
    cp "$ROOT/tests/programs/gate/ledger.c" bench.c
    printf 'bench: bench.c\n\tcc -O2 -g -fno-omit-frame-pointer -falign-functions=64 bench.c -o bench\n' >Makefile
    for step in 's/= 200,/= 100,/' 's/parse(/read_rows(/' 's/1000 \* summed/2000 * summed/' 1i// 2i//; do
        sed -i "$step" bench.c
        git add bench.c Makefile && git commit -qm "$step"
    done
}

# block LANGUAGE: that block of the regression page.
block() {
    awk -v start="\`\`\`$1" '/^```/ { inside = $0 == start; next } inside' "$ROOT/docs/regressions.md"
}

@test "the documented CI job and bisection name the function and the commit" {
    [[ -z ${SANITIZED-} ]] || skip "the pairs have tests of their own"
    require_perf
    mkdir bin && ln -s "$PROGRAM" bin/perf-call-graph
    export PATH=$PWD/bin:$PATH GITHUB_STEP_SUMMARY=$PWD/summary.md
    (small_repository)
    git clone -q repository after && git clone -q repository before && git -C before checkout -q HEAD~4
    run bash -ec "$(block yaml | sed '1,/run: |/d')"
    expect_status 1
    grep -m1 '^- \*\*' summary.md | grep -q 'checksum.: self cost'

    cd repository
    good=$(git rev-parse HEAD~4) bad=$(git rev-parse HEAD) run bash -ec "$(block sh)"
    expect_status 0
    [[ $(git log -1 --format=%s refs/bisect/bad) == *'2000 * summed'* ]]
}
