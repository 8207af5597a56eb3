#!/usr/bin/env bats
# --report history: what stepped or crept over many runs, and when.

load helpers

# nights COUNT 'STACK=AWK EXPRESSION'...: runs of thirty steady functions and those stacks, with
# seeded noise. An expression may use `run`, from 1; $SPEED is one for the whole machine.
nights() {
    local more='' stack
    for stack in "${@:2}"; do
        more+="put(\"${stack%%=*}\", ${stack#*=});"
    done
    rm -rf nights && mkdir nights
    awk -v count="$1" '
        function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
        function put(stack, mean) {
            mean *= speed
            if (mean > 0 && (mean += sqrt(-2 * mean * log(uniform())) * cos(6.283185 * uniform())) >= 1)
                printf "%s %d\n", stack, mean >file
        }
        BEGIN {
            state = '"${SEED:-1}"' * 7919
            for (run = 1; run <= count; run++) {
                file = "nights/night-" run
                speed = ('"${SPEED:-1}"') * (0.95 + uniform() / 10)
                for (f = 0; f < 30; f++) put("main;part" f % 3 ";f" f, 300)
                '"$more"'
                close(file)
            }
        }'
}

scan() {
    pcg --report history -i nights "$@"
}

expect_changes() {
    expect_json '[.changes[] | "\(.name) \(.run | ltrimstr("nights/night-")) \(.outcome)"]' "$1"
}

@test "a step is named with its first run, in the natural order of the names" {
    nights 24 'main;load;parse=run < 10 ? 100 : 500'
    scan -f json
    expect_status 1
    expect_changes '["parse 10 stands"]'
    expect_json '[(.changes[0] | (.growth_percent | floor), .path, (.weights | length)), .runs[9].name]' \
        '[4,["main","load","parse"],24,"nights/night-10"]'
    pcg --report history -i 'nights/night-*' -f csv
    expect_in_output ',nights/night-10,nights/night-10,stands,"main;load;parse",'
    scan
    expect_in_output 'regressed: 1 rise still stands, in 24 runs' '▁▁▁' 'rose in nights/night-10, and still stands'
}

@test "a rise that was fixed again is shown, and passes" {
    nights 60 'main;parse=run >= 20 && run < 25 ? 600 : 100'
    scan -f json
    expect_status 0
    expect_changes '["parse 20 fixed","parse 25 fall"]'
}

@test "a rise that was only partly undone still stands" {
    nights 30 'main;parse=run < 10 ? 100 : run < 20 ? 1200 : 500'
    scan -f json
    expect_status 1
    expect_changes '["parse 10 stands","parse 20 fall"]'
}

@test "two steps are two changes, and a creep is one" {
    nights 45 'main;parse=run < 16 ? 100 : run < 31 ? 500 : 1100'
    scan -f json
    expect_changes '["parse 16 stands","parse 31 stands"]'
    nights 200 'main;lookup=500 + (run > 100 ? 6 * (run - 100) : 0)'
    scan -f json
    expect_status 1
    expect_json '.changes | map([.name, (.run, .last_run | ltrimstr("nights/night-") | tonumber / 50 | round)])' '[["lookup",2,4]]'
}

@test "a caller that does more is named once" {
    nights 20 'main;reload;f'{0..9}'=run < 12 ? 20 : 70'
    scan -f json
    expect_changes '["reload 12 stands"]'
}

@test "a rename, a faster machine and one odd run are no change" {
    SPEED='run < 15 ? 1 : 0.87' nights 30 'main;seal;sum=run < 8 ? 900 : 0' 'main;seal;crc=run < 8 ? 0 : 900' \
        'main;parse=run == 22 ? 900 : 100'
    scan -f json
    expect_status 0
    expect_changes '[]'
}

@test "steps that are each too small add up" {
    nights 100 'main;parse=200 + 70 * int((run - 1) / 20)'
    scan -f json
    expect_status 1
    expect_json '[.changes[].name]' '["parse"]'
    SPEED='1.15 ^ int((run - 1) / 20)' nights 100
    scan -f json
    expect_json '[.changes[].name]' '["[total]"]'
}

@test "a rename does not fix a rise" {
    nights 40 'main;io;get=run <= 10 ? 300 : run <= 25 ? 700 : 0' 'main;io;fetch=run <= 25 ? 0 : 700'
    scan -f json
    expect_changes '["get 11 stands"]'
}

@test "functions that step at once have one date" {
    nights 40 'main;most;g'{1..40}'=run <= 20 ? 600 : 200'
    scan -f json
    expect_json '[.changes[].run] | unique' '["nights/night-21"]'
}

@test "a rise that only the first or the last run shows is undecided" {
    nights 12 'main;parse=run < 2 ? 100 : 700'
    scan
    expect_status 3
    nights 12 'main;parse=run < 12 ? 100 : 700'
    scan -f json
    expect_status 3
    expect_json '[.changes, .undecided[].name]' '[[],"parse"]'
}

@test "unchanged histories show nothing" {
    for seed in {1..40}; do
        SEED=$seed nights 30
        scan -f json
        expect_json '[.verdict, .changes]' '["ok",[]]'
    done
}

@test "the same bytes at any thread count" {
    nights 30 'main;parse=run < 10 ? 100 : 500' 'main;sort=900 - 20 * run'
    scan -f json -j 1
    local expected=$output
    scan -f json -j 5
    [[ $output == "$expected" ]]
}

@test "too few runs, or too few samples in them" {
    nights 3
    scan
    expect_refusal 'needs at least 4 runs'
    SPEED=0.01 nights 8
    scan
    expect_status 3
    expect_in_output 'Each run needs about'
    scan --baseline nights
    expect_refusal 'history cannot show a comparison'
}
