# Fresh recordings with frame pointers, against perf script and against what the programs do.

load helpers
load perf_data

build() {
    cc -O1 -fno-omit-frame-pointer -pthread "$@"
}

setup_file() {
    require_perf
    cd "$BATS_FILE_TMPDIR" || return
    build "$SOURCES/family.c" -o family -ldl
    build -shared -fPIC -DIN_PLUGIN=in_first "$SOURCES/plugin.c" -o first.so
    build -shared -fPIC -DIN_PLUGIN=in_second "$SOURCES/plugin.c" -o second.so
}

setup() {
    isolate
    cp "$BATS_FILE_TMPDIR"/{family,first.so,second.so} .
}

FAMILY=(./family ./first.so ./second.so)

expect_family() {
    expect_stack '^family;.*;main;in_main$' '^helper;.*;in_thread$' ';main;in_child$' \
        ';main;after_exec$' ';in_first$' ';in_second$'
}

rebuild() {
    build -DIN_MAIN=impostor "$SOURCES/family.c" -o "${1:-family}" -ldl
}

expect_no_names() {
    expect_stack ';\[family\]$'
    expect_no_stack 'impostor|in_main'
    expect_message "$PWD/family is not the file that was recorded"
}

@test "threads, fork, exec and libraries that take each other's place" {
    record -g "${FAMILY[@]}"
    expect_as_perf perf.data
    expect_family
}

@test "filters leave the stacks of other samples alone" {
    record -g "${FAMILY[@]}"
    expect_as_perf perf.data --exe helper
    expect_no_stack '^family'
}

@test "compressed, piped and threaded recordings" {
    record -g -z -o zstd.data "${FAMILY[@]}"
    record -g -o - "${FAMILY[@]}" >pipe.data
    record -g --threads -z -o threads "${FAMILY[@]}"
    for input in zstd.data pipe.data threads; do
        expect_as_perf $input
        expect_family
    done
    stacks - < <(record -g -o - "${FAMILY[@]}")
    expect_family

    mv threads/data.0 threads/data.9999
    pcg -i threads/data
    expect_refusal data.0
}

@test "a directory's kernel and running processes are known before its samples" {
    record -g --threads -o threads dd if=/dev/zero of=/dev/null bs=1M count=3000 status=none
    expect_as_perf threads
}

@test "samples without callchains, with more fields, and of a group" {
    record --data --weight --sample-cpu --buildid-mmap "${FAMILY[@]}"
    expect_as_perf perf.data
    expect_stack '^family;in_main$'
    perf record -q -N --no-bpf-event -g -c 1000000 -e '{cpu-clock,task-clock}:S' ./family again
    expect_as_perf perf.data --event task-clock
    expect_stack 'after_exec$'
}

@test "a tracepoint" {
    perf record -q -N --no-bpf-event -g -e sched:sched_process_exec "${FAMILY[@]}" ||
        skip "tracepoints may not be recorded here"
    perf script -F comm,event >events
    stacks perf.data --event sched:sched_process_exec --only absent
    expect_output "family;[other] $(wc -l <events)"
}

@test "a tracepoint's periods are weights, unless all are 1" {
    perf record -q -N --no-bpf-event -g -e sched:sched_stat_runtime "${FAMILY[@]}" ||
        skip "tracepoints may not be recorded here"
    pcg -i perf.data --report summary -f json
    expect_json .weight "$(perf script -F period | awk '{ sum += $1 } END { printf "%.0f", sum }')"
    perf record -q -N --no-bpf-event -g -e sched:sched_process_exec "${FAMILY[@]}"
    pcg -i perf.data -i <(perf script) --report summary -f json
    expect_json .unit '"samples"'
}

@test "samples come in perf script's order, with its times and periods" {
    record -g "${FAMILY[@]}"
    perf script --ns --no-inline >script.txt
    pcg -i script.txt --report samples --only in_
    local expected=$output
    pcg -i perf.data --report samples --only in_ --no-inline --no-repair
    expect_output "$expected"
}

@test "C++ names" {
    command -v c++ >/dev/null || skip "there is no C++ compiler"
    c++ -O1 -fno-omit-frame-pointer "$SOURCES/shapes.cpp" -o shapes
    record -g ./shapes
    expect_as_perf perf.data
    expect_stack ';main;\(anonymous namespace\)::weave;.*lambda.*;loom::Shuttle<long>::operator\(\)$'
}

@test "a JIT map" {
    build "$SOURCES/jit.c" -o jit
    record -g ./jit >map
    expect_as_perf perf.data
    rm "$(<map)"
    expect_stack ';main;JS:\*weave loom.js:3;in_runtime$'
    stacks perf.data
    expect_stack ';main;\[perf-[0-9]+\.map\];in_runtime$'
}

@test "a stripped binary takes names from its own debug file, and from no other" {
    objcopy --only-keep-debug family family.debug
    objcopy --strip-all --add-gnu-debuglink=family.debug family
    record -g "${FAMILY[@]}"
    expect_as_perf perf.data
    expect_family

    local id
    id=$(readelf -n family | awk '/Build ID/ { print $3 }')
    mkdir -p "root$PWD" "root/usr/lib/debug/.build-id/${id:0:2}"
    cp family "root$PWD"
    mv family.debug "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
    stacks perf.data --symfs root
    expect_stack ';main;in_main$'

    rebuild family.debug
    stacks perf.data
    expect_stack ';\[family\]$'
    expect_no_stack impostor
}

@test "without build ids, a debuglink's checksum must match" {
    build -Wl,--build-id=none "$SOURCES/family.c" -o family -ldl
    objcopy --only-keep-debug family family.debug
    objcopy --strip-all --add-gnu-debuglink=family.debug family
    record -g ./family again
    stacks perf.data
    expect_stack ';after_exec$'
    echo >>family.debug
    stacks perf.data
    expect_no_stack after_exec
}

@test "a rebuilt binary lends no names, with or without build ids" {
    record -g -o ids.data ./family
    record -g -z -o bare.data ./family
    rebuild
    for input in ids.data bare.data; do
        stacks $input
        expect_no_names
    done
}

@test "messages that 2>&1 put into a piped recording are passed over" {
    perf record -N --no-bpf-event -e cpu-clock -F 999999999 -g -o - sh -c 'echo said; ./family again' >mixed.data 2>&1
    grep -qa 'perf record: Woken up' mixed.data
    [[ $(head -c 8 mixed.data | tr -d '\0') != PERFILE2 ]]
    stacks mixed.data
    expect_stack ';after_exec$'
}

@test "a copy of a recording has names while its binary is as it was, and then none" {
    rebuild other
    cat family >same && sleep 1.1 && cat same >family # so that only the clocks can tell its age
    record -g -z -o zstd.data ./family
    record -g -o - ./family >pipe.data
    record -g -z -k mono -o mono.data ./family
    each_copy() {
        for input in zstd.data pipe.data mono.data; do
            cp $input copy.data
            stacks copy.data && "$@"
            stacks - < <(gzip -1 <$input) && "$@"
        done
    }
    each_copy expect_stack ';main;in_main$'
    cp -p other family
    each_copy expect_no_names
}

@test "a binary whose age cannot be told lends no names" {
    record -g -z ./family
    LC_ALL=C sed "s/$(uname -r)/$(uname -r | tr 0-9 1-90)/g" perf.data >elsewhere.data
    stacks elsewhere.data
    [[ $(stat -c%W .) == 0 ]] || ! lsattr -v family || expect_stack ';main;in_main$'
    cat family >same && sleep 1.1 && cat same >family
    touch elsewhere.data
    stacks elsewhere.data
    expect_no_stack in_main
    expect_message 'family may have been replaced'
}

@test "a binary that is written over in place lends no names" {
    record -g -z ./family
    rebuild other
    cat other >family
    stacks perf.data
    expect_no_names
}

@test "a binary that is replaced while perf runs lends no names to the one before" {
    [[ $(stat -c%W .) != 0 ]] || skip "files have no time of birth here"
    rebuild other
    record -g sh -c './family && cp other new && mv new family && ./family'
    cp perf.data copy.data
    for input in perf.data copy.data; do
        stacks $input
        expect_stack ';\[family\]$' ';main;impostor$'
        expect_message 'family is not the file that was recorded'
    done
}

@test "perf's build-id cache stands in for a rebuilt binary" {
    mkdir "$HOME"
    perf record -q --no-bpf-event -e cpu-clock:u -g ./family
    rebuild new
    mv new family
    stacks perf.data
    expect_stack ';main;in_main$'
}

@test "kernel names come only from the recorded boot" {
    record -g dd if=/dev/zero of=/dev/null bs=1M count=3000 status=none
    stacks perf.data
    [[ $output == *vfs_read* ]] || skip "the kernel may not be sampled here"
    local expected=$output
    cat /proc/kallsyms >kallsyms
    stacks perf.data --kallsyms kallsyms
    expect_output "$expected"

    sed 's/^ffff/fffe/' kallsyms >rebooted
    stacks perf.data --kallsyms rebooted
    expect_no_stack vfs_read
    expect_stack '\[kernel.kallsyms\]$'
    expect_message 'rebooted is from another boot'
}
