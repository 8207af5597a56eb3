# C++ names: one spelling across inputs, argument lists, and the classes of inlined functions.

load helpers
load perf_data

setup() {
    isolate
}

record_nested() {
    require_perf
    require g++
    g++ -O1 -g -fno-omit-frame-pointer "$SOURCES/nested.cpp" -o nested
    record "$@" ./nested
}

write_both_spellings() {
    perf_text 'app|Shop::price<long>|main' 'app|Shop::tax|main' >old
    perf_text 'app|void Shop::price<long>(long, Cart&) const [clone .isra.0]|main' \
        'app|Shop::ship(int)|main' >new
}

@test "inputs that spell a function differently get one spelling" {
    write_both_spellings
    pcg -i old -i new -f folded
    expect_output 'main;Shop::price<long> 2' 'main;Shop::ship 1' 'main;Shop::tax 1'
    expect_message 'only some inputs have C++ argument lists'
    pcg -i old -i new -f folded --full-names
    expect_output 'main;Shop::price<long> 2' 'main;Shop::ship(int) 1' 'main;Shop::tax 1'
    pcg -i old -i new -f folded --exclude Cart --exclude 'ship(int)'
    expect_output 'main;Shop::price<long> 2' 'main;Shop::tax 1'
}

@test "inputs that agree keep their spelling" {
    write_both_spellings
    pcg -i new -i <(cat new) -f folded
    expect_output 'main;Shop::ship(int) 2' \
        'main;void Shop::price<long>(long, Cart&) const [clone .isra.0] 2'
    expect_message_lacks 'argument lists'
}

@test "--full-names says when there are none to show" {
    write_both_spellings
    pcg -i old --full-names
    expect_message '--full-names does nothing'
}

@test "runs from two versions of perf compare" {
    echo 'main;Shop::price<long> 9000' >old
    echo 'main;void Shop::price<long>(long) [clone .cold] 9000' >new
    pcg --baseline old -i new --report functions -f json
    expect_json '[.functions[].name] | sort' '["Shop::price<long>","main"]'
}

@test "--short-names drops return types, clone suffixes and JIT tiers" {
    printf '%s 1\n' 'std::vector<int> f<int>(int) [clone .isra.0]' 'f.constprop.0.cold' \
        'JS:*g a.js:1' 'JS:~g a.js:1' 'java.lang.String Cart.name(int)' \
        'instance void [Shop] Cart::Add(int32)[OptimizedTier1]' >in
    pcg -i in --short-names -f folded
    expect_output 'Cart.name 1' 'Cart::Add 1' 'JS:g a.js:1 2' 'f 2'
}

@test "inlined methods and lambdas are named as their symbols would be" {
    record_nested -g
    stacks perf.data
    expect_stack ';main;in_c$' ';main;loom::\(anonymous namespace\)::Parser::run$' \
        ';main;loom::\(anonymous namespace\)::Printer<long>::run$' \
        ';main;weave;weave\(int\)::\{lambda\(unsigned long\)#1\}::operator\(\)$' \
        ';main;weave;weave\(int\)::\{lambda\(\)#2\}::operator\(\)$' ';main;scale$'
    stacks perf.data --full-names
    expect_stack '::Printer<long>::run\(loom::\(anonymous namespace\)::Parser const&, long\*\) const$'
}

@test "--full-names keeps overloads apart, in a saved profile too" {
    record_nested -g
    "$PROGRAM" -i perf.data -o saved.pb.gz
    for input in perf.data saved.pb.gz; do
        stacks $input --full-names
        expect_stack ';main;scale\(int\)$' ';main;scale\(loom::.*Parser const\*\)$'
    done
}

@test "a symbol matches an argument list that is not shown only if it has one" {
    record_nested -g
    stacks perf.data --full-names 'scale(int)'
    local expected=${output//(int)/}
    stacks perf.data 'scale(int)'
    expect_output "$expected"
    stacks perf.data -E '^scale\(int\)$'
    expect_output "$expected"
    stacks perf.data _Z5scalei
    expect_output "$expected"
    stacks perf.data --skip Parser --skip '(anonymous namespace)'
    expect_stack ';main;scale$'
    stacks perf.data --exclude Parser --exclude 'scale(int)'
    expect_stack ';main;scale$'
}

@test "a rewrite keeps a type out of the argument lists of a saved profile" {
    record_nested -g
    "$PROGRAM" -i perf.data --rewrite 'Parser=>A' -o saved.pb.gz
    [[ $(zcat saved.pb.gz | grep -ac Parser) == 0 ]]
}

@test "a recording merges with its own text, with argument lists or without" {
    record_nested -g
    stacks perf.data --no-inline --no-repair --only scale
    local expected
    expected=$(awk '{ $NF *= 2; print }' <<<"$output")
    for spelling in --demangle --no-demangle; do
        perf script --no-inline $spelling >script.txt
        stacks perf.data -i script.txt --no-inline --only scale
        expect_output "$expected"
    done
}

@test "an inlined method merges with the bare name that perf prints for it" {
    record_nested -g
    printf 'nested 1 1.000000: 1001001 cpu-clock: \n\t1040 run (inlined)\n\t1040 main (/nested)\n' >script.txt
    stacks perf.data -i script.txt
    expect_stack ';main;run$' '::operator\(\)$'
    expect_no_stack '::run$'
    expect_message 'classes of inlined C++ functions'
}

@test "a function of the C library suggests the one that does its work" {
    printf '%s 1\n' 'main;__memmove_avx512_unaligned_erms' 'main;memcmp' >in
    pcg -i in memcpy
    expect_message "did you mean '__memmove_avx512_unaligned_erms'"
    echo 'main;memcpy@plt 1' >>in
    pcg -i in memcpy
    expect_message "'memcpy' runs as '__memmove_avx512_unaligned_erms'"
}
