# Programs that run on a runtime: their stacks, --no-runtime, and the cures for a poor recording.

load helpers
load perf_data

MAP='(/tmp/perf-7.map)'

setup() {
    isolate
}

own_stacks() {
    pcg --no-runtime -f folded -i "$@"
}

# Prints a Python that has perf trampolines.
find_python() {
    local python
    for python in python3 python3.1{2..5} "$(command -v pyenv >/dev/null && PYENV_VERSION=3.12 pyenv which python3)"; do
        "$python" -c 'import sys; sys.activate_stack_trampoline' 2>/dev/null && echo "$python" && return
    done
    return 1
}

record_dwarf() {
    record --mmap-pages 1024 --freq 199 --call-graph dwarf,32768 "$@"
}

expect_whole_stacks() {
    pcg -i perf.data --report info -f json
    expect_json '[.health[] | select(.name | test("broken|dump")) | .percent] | add < 10' true
}

remove_maps() {
    "$PROGRAM" -i perf.data --report info -f json | jq '.threads[].pid' | sort -u |
        xargs -I{} rm -f /tmp/perf-{}.map
}

@test "--no-runtime keeps each language's own functions, once for all their tiers" {
    perf_text "a|long_mod (/lib/libpython3.so)|py::price:/shop.py $MAP|main (/bin/python3)" \
        "a|JS:*price /shop.js:2:15 $MAP|Builtin:JSEntry $MAP|node::Start (/bin/node)" \
        "a|RegExp:a.js $MAP|JS:^price /shop.js:2:15 $MAP|node::Start (/bin/node)" \
        "a|vtable chunks $MAP|int Shop.price(int) $MAP|Interpreter $MAP|StubRoutines (1) $MAP" \
        "a|Lshop/Cart:::add $MAP|I2C/C2I adapters(0xbb) $MAP" \
        "a|[JIT] price@shop.rb:2 $MAP|vm_exec_core (/lib/libruby.so)" \
        "a|void [Shop] Cart::Add(int32) $MAP|GenerateResolveStub $MAP" \
        "a|JS::Call (/lib/libmozjs.so)|Shop.cold (/bin/shop)|[unknown] $MAP" >in.txt
    own_stacks in.txt
    expect_output 'JS:price /shop.js:2:15 2' 'Lshop/Cart:::add 1' '[JIT] price@shop.rb:2 1' \
        '[runtime] 1' 'int Shop.price(int) 1' 'py::price:/shop.py 1' 'void [Shop] Cart::Add(int32) 1'
}

@test "--no-runtime on the folded stacks of other profilers" {
    printf '%s 1\n' 'java/lang/Thread.run;Shop.main_[j];Shop.price_[i];JVM_Sleep;sys_futex_[k]' \
        '<module> (shop.py:15);price (shop.py:7);long_mod (longobject.c:9)' \
        'price - /src/shop.rb:2' 'main;PyNumber_Add.cold;main.(*Cart).Add;JS::Call' >in
    own_stacks in
    expect_output '<module> (shop.py:15);price (shop.py:7) 1' '[runtime] 1' \
        'java/lang/Thread.run;Shop.main;Shop.price 1' 'price - /src/shop.rb:2 1'
}

@test "--no-runtime on a saved profile, whose groups stay" {
    perf_text "a|f (/bin/node)|JS:*price x.js:1 $MAP" 'b|gc (/bin/node)|main (/bin/node)' >in.txt
    "$PROGRAM" -i in.txt --by comm -o saved.pb.gz
    own_stacks saved.pb.gz
    expect_output 'a;JS:price x.js:1 1' 'b;[runtime] 1'

    "$PROGRAM" -i in.txt --no-runtime -o own.pb.gz
    pcg -i own.pb.gz --report info -f json
    expect_json '.health[0] | [.name, .samples]' '["unknown_symbols",0]'
}

@test "--no-runtime does not give ambiguous code's time to its caller" {
    perf_text "a|[ambiguous JIT code] $MAP|JS:*price x.js:1 $MAP" >in.txt
    own_stacks in.txt
    expect_output 'JS:price x.js:1;[ambiguous JIT code] 1'
}

@test "a stack that other options empty is not [runtime]" {
    perf_text "a|f (/bin/node)|JS:*price x.js:1 $MAP" 'a|idle ([kernel.kallsyms])' >in.txt
    own_stacks in.txt --skip price --no-kernel
    expect_output '[kernel] 1' '[other] 1'
}

@test "a note suggests --no-runtime where it would help, and says where it does not" {
    perf_text "a|f (/bin/node)|JS:*price x.js:1 $MAP|main (/bin/node)" >in.txt
    pcg -i in.txt
    expect_message 'note: --no-runtime hides the runtime'
    pcg -i in.txt --no-runtime
    [[ ${stderr-} != *--no-runtime* ]]
    echo 'price (shop.py:7) 100' >own
    pcg -i own
    expect_silence
    echo 'main;work 100' >native
    pcg -i native --no-runtime
    expect_message 'finds no functions of Python'
}

# expect_cure STACK TEXT...: and the cure of C is not among them.
expect_cure() {
    perf_text "app|$1" >in.txt
    pcg -i in.txt
    expect_message "${@:2}"
    [[ ${stderr-} != *-fno-omit-frame-pointer* ]] || mismatch "expected no cure of C's"
}

@test "a recording without a runtime's support gets that runtime's cure" {
    expect_cure '_PyEval_EvalFrameDefault (/opt/bin/python3.12)' 'python -X perf' \
        "names none of the program's functions" 'python3.12: record with --call-graph dwarf'
    expect_cure "[unknown] $MAP|main (/opt/bin/node)" 'run node with --perf-basic-prof'
    expect_cure "f (/opt/lib/libjvm.so)|[unknown] $MAP" DumpPerfMapAtExit PreserveFramePointer
    expect_cure 'vm_exec_core (/opt/lib/libruby.so.3.3)' --yjit-perf
    expect_cure "[unknown] $MAP|main (/opt/libcoreclr.so)" DOTNET_PerfMapEnabled
    expect_cure "f (/opt/bin/python3)|py::price:shop.py $MAP" "cannot unwind through Python's"
    echo 'main;_PyEval_EvalFrameDefault;long_mod 100' >folded
    pcg -i folded
    expect_message 'python -X perf'
}

@test "nobody is told to switch on a map that has names" {
    expect_cure "[unknown] $MAP|JS:*price x.js:1 $MAP|main (/bin/node)" 'perf-7.map leaves that code out'
    [[ ${stderr-} != *--perf-basic-prof* ]]
}

@test "DWARF stacks go through Python's trampolines, and are broken without their map" {
    require_perf
    local python
    python=$(find_python) || skip "there is no Python 3.12 or later"
    printf '%s\n' 'def price(): return sum(i * i for i in range(9999))' \
        'def checkout(): return price() + 1' 'for _ in range(1000): checkout()' >shop.py
    record_dwarf "$python" -X perf shop.py
    expect_whole_stacks
    own_stacks perf.data
    expect_stack '^py::<module>:[^;]*;py::checkout:[^;]*;py::price:[^;]*;py::price.<locals>.<genexpr>'
    remove_maps
    pcg -i perf.data
    expect_message 'where its perf-PID.map is'
}

@test "DWARF stacks of Node.js are whole" {
    require_perf
    require node
    record_dwarf node --perf-basic-prof --interpreted-frames-native-stack --no-turbo-inlining -e \
        'function spin() { return JSON.stringify(process.versions) }
        for (const end = Date.now() + 700; Date.now() < end;) spin()'
    expect_whole_stacks
    own_stacks perf.data
    remove_maps
    expect_stack '^JS:.*;JS:spin '
}

@test "DWARF stacks of Go end where it changes stacks" {
    require_perf
    require go
    printf '%s\n' 'package main' 'var kept [][]*int' 'func main() { for i := 0; i < 400000; i++ {' \
        'kept = append(kept[:i%9999], make([]*int, 300)) } }' >litter.go
    go build litter.go
    record_dwarf ./litter
    expect_whole_stacks
    pcg -i perf.data -f folded
    expect_stack '^runtime.goexit[^;]*;runtime.main;main.main' '^runtime.systemstack'
    expect_no_stack ';runtime.(goexit|morestack)'
}
