# Binaries that are stripped, split or elsewhere, and the warnings when nothing names them.

load helpers
load perf_data

setup_file() {
    require_perf
}

setup() {
    isolate
}

build() {
    cc -O1 -g -fno-omit-frame-pointer "$SOURCES/layers.c" "$@"
}

@test ".gnu_debugdata, beside the exported symbols" {
    build -rdynamic -o layers
    objcopy --only-keep-debug layers mini
    objcopy --strip-debug --strip-symbol=main mini
    xz mini
    strip layers
    objcopy --add-section .gnu_debugdata=mini.xz layers whole
    head -c 200 mini.xz >cut.xz
    objcopy --add-section .gnu_debugdata=cut.xz layers damaged
    record -g ./whole
    stacks perf.data
    expect_stack ';main;in_outer$' ';main;in_other$'
    record -g ./damaged
    stacks perf.data
    expect_stack ';main;\[damaged\]$'
}

@test "a stripped Go program has its names, inlined calls and lines, however it is linked" {
    require go
    local ways=('-ldflags=-s -w' -ldflags=-w '-ldflags=-s -w -linkmode=external') way mode
    ! command -v ld.lld || ways+=('-ldflags=-s -w -linkmode=external -extldflags=-fuse-ld=lld')
    for way in "${ways[@]}"; do
        for mode in exe pie; do
            GOCACHE=$BATS_FILE_TMPDIR/go go build -buildmode=$mode "$way" -o shop "$SOURCES/stripped/shop.go"
            record -g ./shop
            stacks perf.data
            expect_stack ';runtime.main;(.*;)?main.price;main.tax$'
            stacks perf.data --granularity line
            expect_stack ';main.price shop.go:9;main.tax shop.go:4$'
        done
    done
}

@test "a stripped Go program has the caller of a leaf without a frame, by frame pointers and by DWARF" {
    require go
    printf '%s\n' 'package main' '//go:noinline' \
        'func price(n int) (total int) { for i := 0; i < n; i++ { total += i * i % 7 }; return }' \
        '//go:noinline' 'func checkout() int { return price(50000000) + 1 }' \
        '//go:noinline' 'func refund() int { return price(50000000) - 1 }' \
        'var chosen = refund' 'func main() { checkout(); chosen() }' >shop.go
    local way
    for way in '-s -w' -w '-s -w -linkmode=external'; do
        GOCACHE=$BATS_FILE_TMPDIR/go go build -ldflags="$way" shop.go
        record -g ./shop
        stacks perf.data
        expect_stack ';main.main;main.checkout;main.price$' ';main.main;(\[unknown\]|main.refund);main.price$'
        expect_no_stack ';main.main;main.price'
        record --call-graph dwarf ./shop
        stacks perf.data
        expect_stack ';runtime.main;main.main;main.'{checkout,refund}';main.price$'
        expect_no_stack ';main.main;main.price'
    done
}

@test "a stripped binary's functions are told apart where lines are asked for" {
    build -o full
    strip full -o layers
    record -g ./layers
    local names=() function
    for function in in_other in_outer; do
        names+=("$(printf '[layers+0x%x]' "0x$(nm full | awk -v f=$function '$3 == f { print $1 }')")")
    done
    "$PROGRAM" -i perf.data -o saved.pb.gz
    for input in perf.data saved.pb.gz; do
        pcg -i $input --report lines --top 2
        expect_in_output "${names[@]}"
        stacks $input --granularity line
        expect_in_output "${names[@]}"
        pcg -i $input --report functions
        expect_in_output '[layers]'
        [[ $output != *+0x* ]]
    done
}

@test ".dwo files are found under a prefix map, and in a build that has moved" {
    local how
    for how in "-ffile-prefix-map=$PWD/tree=." "-fdebug-prefix-map=$PWD/tree=/nonexistent/shop" \
        "-gdwarf-4 -ffile-prefix-map=$PWD=" -g; do
        rm -rf tree moved
        mkdir -p tree/lib/objects tree/bin
        # shellcheck disable=SC2086 # one option or two
        (cd tree/lib && build -c -gsplit-dwarf $how -o objects/layers.o)
        cc tree/lib/objects/layers.o -o tree/bin/layers
        mv tree moved
        record -g moved/bin/layers
        stacks perf.data
        expect_stack ';main;in_outer;in_inlined$'
    done
    build -c -gsplit-dwarf -O2 -Din_inlined=impostor -o moved/lib/objects/layers.o
    stacks perf.data
    expect_stack ';main;in_outer$'
    expect_no_stack impostor
}

@test "--symfs falls back to the host's file only if the build id matches" {
    build -o layers
    objcopy --only-keep-debug layers layers.debug
    objcopy --strip-all --add-gnu-debuglink=layers.debug layers
    record -g ./layers
    record -g -z -o bare.data ./layers
    mkdir root
    stacks perf.data --symfs root
    expect_stack ';main;in_outer;in_inlined$'
    stacks bare.data --symfs root
    expect_no_stack in_outer
    expect_message "$PWD/layers cannot be read under --symfs, and no build id tells" \
        "put the file that was recorded at root$PWD/layers"
    expect_message_lacks 'is missing'

    build -Din_outer=impostor -o layers
    stacks perf.data --symfs root
    expect_no_stack 'impostor|in_outer'
    expect_message "$PWD/layers is missing" "put the file that was recorded at root$PWD/layers"
    expect_message_lacks '--symfs DIR'

    rm layers
    stacks bare.data --symfs root
    expect_message "$PWD/layers is missing"
}

@test "a missing binary is named, with the option that finds it" {
    build -o layers
    record -g ./layers
    rm layers
    stacks perf.data
    expect_message "$PWD/layers is missing" '--symfs DIR'
    expect_message_lacks debuginfod
}
