# --debuginfod, against a server on loopback that has one program's files.

load helpers
load perf_data

setup_file() {
    require_perf
    require node
}

setup() {
    isolate
    cp "$SOURCES"/{layers.c,burn.h} .
    cc -O1 -g -fno-omit-frame-pointer layers.c -o full
    strip full -o layers
    SERVED=served/buildid/$(readelf -n layers | awk '/Build ID/ { print $3 }')
    install -D layers "$SERVED/executable"
    install -D layers.c "$SERVED/source$PWD/layers.c"
    objcopy --only-keep-debug full "$SERVED/debuginfo"
    record -g ./layers

    exec 5> >(exec node "$SOURCES/debuginfod.mjs" served >log 3>&-)
    until [[ -s log ]]; do sleep 0.05; done
    unset "${!DEBUGINFOD_@}"
    DEBUGINFOD_URLS=$(<log)
    export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
}

teardown() {
    exec 5>&-
}

@test "nothing is sent without the option, and the messages offer it" {
    stacks perf.data
    expect_stack ';\[layers\]$'
    expect_message 'layers' '--debuginfod may fetch them'
    rm layers
    pcg -i perf.data --report lines
    expect_message 'layers is missing' '--debuginfod may fetch it'
    [[ $(<log) == "$DEBUGINFOD_URLS" ]]
    LD_DEBUG=files "$PROGRAM" -i perf.data >loaded 2>&1
    grep -q 'file=libdw' loaded
    [[ $(grep -c 'file=libdebuginfod' loaded) == 0 ]]
}

@test "a debug file, and a binary that is gone" {
    stacks perf.data --debuginfod
    expect_stack ';main;in_outer;in_inlined$'
    expect_message_lacks debuginfod
    rm layers
    stacks perf.data --debuginfod
    expect_stack ';main;in_outer;in_inlined$'
}

@test "source that is missing or has changed, for a saved profile too" {
    "$PROGRAM" -i perf.data --debuginfod -o saved.pb.gz
    sed -i 's/the inner line/another line/' layers.c
    touch -d tomorrow layers.c
    pcg -i perf.data --debuginfod --report lines
    expect_in_output 'the inner line'
    rm layers.c
    pcg -i saved.pb.gz --debuginfod --report lines
    expect_in_output 'the inner line'
}

@test "a file of another build lends no names" {
    cc -O1 -g -Din_outer=impostor layers.c -o "$SERVED/debuginfo"
    stacks perf.data --debuginfod
    expect_stack ';\[layers\]$'
    expect_no_stack impostor
}

@test "a server that has ended, or none at all, is warned of" {
    exec 5>&-
    while (: <>"/dev/tcp/127.0.0.1/${DEBUGINFOD_URLS##*:}") 2>/dev/null; do sleep 0.05; done
    stacks perf.data --debuginfod
    expect_message 'could not be fetched from DEBUGINFOD_URLS'
    DEBUGINFOD_URLS='' stacks perf.data --debuginfod
    expect_message 'DEBUGINFOD_URLS names no server'
}
