# Generated code: perf maps and jitdumps, from a toy compiler and from real runtimes.

load helpers
load perf_data

setup_file() {
    require_perf
    cc -O1 -fno-omit-frame-pointer "$SOURCES/generator.c" -o "$BATS_FILE_TMPDIR/generator"
}

setup() {
    isolate
    cp "$BATS_FILE_TMPDIR/generator" .
    touch maps
}

teardown() {
    xargs rm -f <maps
}

# generate [OPTION]... -- STEP...
generate() {
    local words=("$@")
    record -g "${words[@]/#--/./generator}" >>maps
}

REPLACED=(load:0:first early:0 load:0:second late:0)

expect_each_in_its_time() {
    expect_stack ';main;first;in_early$' ';main;second;in_late$'
    expect_no_stack 'second;in_early|first;in_late'
}

@test "a jitdump tells code at one address apart by time" {
    generate -k mono -- anonymous dump "${REPLACED[@]}"
    stacks perf.data
    expect_each_in_its_time
    pcg -i perf.data --granularity dso --only .dump -f folded
    expect_in_output "$(echo jit-*.dump)"
    expect_silence
}

@test "a jitdump's code keeps its name when it is moved, protected or inherited" {
    generate -k mono -- anonymous dump load:1:other load:0:first protect early:0 move:1 fork late:1
    stacks perf.data
    expect_stack ';main;first;in_early$' ';main;first;in_late$'
    expect_no_stack other
}

@test "a jitdump has the last word over a map, and its Java names are demangled" {
    generate -k mono -- anonymous map load:1:listed dump "${REPLACED[@]}" early:1 \
        'load:2:Lshop/Cart;add(I)V' late:2
    stacks perf.data
    expect_each_in_its_time
    expect_stack ';listed;in_early$' ';shop.Cart.add\(int\);in_late$'
    expect_silence
}

@test "a piped recording waits for its jitdump and its map" {
    local steps=(load:1:warm) way
    for _ in {1..10}; do steps+=(early:1); done
    for way in dump map; do
        stacks - < <(record -g -k mono -F 9999 -m 4 -o - sh -c '"$@" >>maps' - \
            ./generator anonymous $way "${steps[@]}" load:0:last late:0)
        expect_stack ';main;last;in_late$'
    done
}

@test "without the monotonic clock, a jitdump names only the addresses that had one function" {
    generate -- anonymous dump "${REPLACED[@]}" load:1:alone late:1
    stacks perf.data
    expect_stack ';alone;in_late$' ';\[ambiguous JIT code\];in_early$'
    expect_no_stack 'first|second'
    expect_message '.dump gives some addresses to several functions' '; record with -k mono'
}

@test "lines of a map that overlap name nothing, unless they agree" {
    generate -- anonymous map "${REPLACED[@]}" load:1:same load:1:same late:1
    stacks perf.data
    expect_stack ';same;in_late$' ';\[ambiguous JIT code\];in_early$' ';\[ambiguous JIT code\];in_late$'
    expect_no_stack 'first|second'
    expect_message "$(<maps) gives some addresses" 'write a jitdump' '-k mono'

    generate -k mono -- anonymous map "${REPLACED[@]}"
    stacks perf.data
    expect_message 'write a jitdump'
    expect_message_lacks '-k mono'
}

@test "a jitdump that is cut gives way to the map, and without one is warned of" {
    generate -k mono -- anonymous map dump load:1:other load:0:first cut load:0:second late:0 early:1
    stacks perf.data
    expect_stack ';\[ambiguous JIT code\];in_late$' ';other;in_early$'

    generate -k mono -- anonymous dump load:0:first early:0 cut
    stacks perf.data
    expect_stack ';first;in_early$'
    expect_message '.dump is cut short'
}

@test "a jitdump that is gone is named, and is found under --symfs" {
    generate -k mono -- anonymous dump "${REPLACED[@]}"
    local dump=("$PWD"/jit-*.dump)
    mkdir -p "root$PWD"
    mv "${dump[0]}" "root$PWD"
    stacks perf.data
    expect_stack ';main;\[perf-[0-9]+\.map\];in_early$'
    expect_message "${dump[0]} is missing"
    stacks perf.data --symfs root
    expect_each_in_its_time
}

@test "the files of perf inject --jit, under any umask" {
    generate -k mono -- anonymous dump "${REPLACED[@]}"
    for mask in 022 027 077; do
        rm -f jitted-*
        (umask $mask && perf inject --jit -i perf.data -o injected.data) ||
            skip "this perf cannot inject"
        stacks injected.data
        expect_each_in_its_time
    done
}

@test "code in a memory file" {
    generate -- memfd map load:1:first early:1
    stacks perf.data
    expect_stack ';main;first;in_early$'
    generate -k mono -- memfd dump "${REPLACED[@]}"
    stacks perf.data
    expect_each_in_its_time
}

@test "the map and the jitdump of a process in a running container" {
    unshare -pfm mount -t tmpfs none /tmp || skip "namespaces may not be made here"
    mkfifo go said
    # The program is open before its directory is hidden.
    unshare -pfm sh -c 'mount -t tmpfs none /tmp && cd /tmp && exec /dev/fd/4 "$@"' - \
        anonymous map load:1:listed dump wait early:1 "${REPLACED[@]}" wait \
        4<generator <go >said 3>&- &
    local container=$!
    exec 5>go 6<said
    grep -qm1 waiting <&6
    record -g -k mono -p "$(pgrep -P $container)" -- sh -c 'echo >&5 && read -r _ <&6'
    stacks perf.data
    exec 5>&- 6<&-
    wait $container
    expect_stack ';listed;[^;]*$' ';first;[^;]*$' ';second;[^;]*$'
}

@test "Node.js with --perf-prof" {
    require node
    record -g -k mono node --perf-prof \
        -e 'function weave(n) { let t = 0; while (n--) t = (t + n * n % 7) | 0; return t }
            for (let i = 0; i < 1000; i++) weave(40000)'
    stacks perf.data
    expect_stack ';(JS|LazyCompile):\*weave '
}

@test "Python with its jitdump" {
    python3.13 -c pass || skip "Python 3.13 is not installed"
    PYTHON_PERF_JIT_SUPPORT=1 record --call-graph dwarf -k mono python3.13 -c '
import os
def weave(): return sum(i * i for i in range(2000000))
weave(); print(f"/tmp/jit-{os.getpid()}.dump")' >maps
    stacks perf.data
    expect_stack ';py::(weave|weave.<locals>.<genexpr>):<string>;'
}
