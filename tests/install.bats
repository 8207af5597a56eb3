#!/usr/bin/env bats
# What `make install` and `make deb` make. These use the ordinary build.

load helpers

setup() {
    [[ -z ${SANITIZED-} ]] || skip "the same as without sanitizers"
    enter_scratch
}

# main_job PROGRAM: outside the checkout.
main_job() {
    run --separate-stderr "$1" --reverse next < <(perf_text 'app|next_token|main')
    expect_in_output $'100.0% next_token\n- 100.0% main'
}

@test "make install honours PREFIX and DESTDIR, and make uninstall undoes it" {
    make -s -C "$ROOT" install DESTDIR="$PWD/a root" PREFIX=/opt/tools
    main_job "a root/opt/tools/bin/perf-call-graph"
    "a root/opt/tools/bin/perf-call-graph-fleet" --help | grep -q Usage
    grep -q '^\.TH' "a root/opt/tools/share/man/man1/perf-call-graph.1"
    [[ $(find "a root" -type f | wc -l) == 6 ]]
    make -s -C "$ROOT" uninstall DESTDIR="$PWD/a root" PREFIX=/opt/tools
    [[ -z $(find "a root" -type f) ]]
}

@test "the Debian package has the program and names its libraries" {
    command -v dpkg-shlibdeps >/dev/null || skip "dpkg-dev is not installed"
    make -s -C "$ROOT" deb
    package=("$ROOT"/build/perf-call-graph_*.deb)
    dpkg-deb -x "${package[-1]}" tree
    main_job tree/usr/bin/perf-call-graph
    run dpkg-deb -f "${package[-1]}" Depends
    expect_in_output libpcre2-8-0 libzstd1 libdw1 libprotobuf-c1
}

@test "bash completes options, choices and files" {
    "$PROGRAM" --completions bash >completions
    completed() {
        # shellcheck disable=SC2016 # the inner shell expands them
        run bash -c '. ./completions; _perf_call_graph perf-call-graph "$2" "$1"; echo "${COMPREPLY[*]}"' - "$@"
    }
    completed '' --rev && expect_output --reverse
    completed --report ho && expect_output hotpath
    completed -i compl && expect_output completions
}

@test "fish completes options and choices" {
    command -v fish >/dev/null || skip "fish is not installed"
    "$PROGRAM" --completions fish >completions
    run env HOME="$PWD" PATH="${PROGRAM%/*}:$PATH" fish --no-config -c \
        'source completions; complete -C "perf-call-graph --root"; complete -C "perf-call-graph -f pp"'
    expect_in_output $'--root-last\tcut each stack at the symbol\'s other match' pprof
}

@test "zsh gets a specification for each option" {
    command -v zsh >/dev/null || skip "zsh is not installed"
    "$PROGRAM" --completions zsh >completions
    # shellcheck disable=SC2016 # zsh expands it
    run zsh -fc '_arguments() { print -rl -- "$@" }; source ./completions'
    expect_in_output $'\n*--by=[group stacks]:value:(comm pid tid input)\n' $'\n*-i+[' "symbol's other match]"
}
