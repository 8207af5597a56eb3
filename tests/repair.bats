# The caller that a frameless function hides. Most recordings here are made up, so that a sample can
# be at any instruction, and of arm64.

load helpers
load perf_data

PROGRAM_AT=$((0x10000000)) LIBRARY_AT=$((0x20000000)) RIVAL_AT=$((0x30000000))
LINKED_AT=0
IN_USER=-512 IN_KERNEL=-128

setup() {
    isolate
}

# build MACHINE [FLAG]...
build() {
    MACHINE=$1 TOOLS=$1-linux-gnu-
    require "${TOOLS}gcc"
    local cc=("${TOOLS}gcc" -O2 -g -fno-omit-frame-pointer -momit-leaf-frame-pointer "${@:2}")
    "${cc[@]}" -DLIBRARY -shared -fPIC "$SOURCES/frames.c" -o libframes.so
    "${cc[@]}" -fPIE -pie "$SOURCES/frames.c" -L. -lframes -Wl,-rpath,"$PWD" -o frames
}

# instructions FUNCTION: the address of each, as the program is mapped, and its text.
instructions() {
    local address text
    "${TOOLS}objdump" --no-show-raw-insn --disassemble="$1" frames | grep -E '^ +[0-9a-f]+:' |
        while read -r address text; do echo $((PROGRAM_AT - LINKED_AT + 0x${address%:})) "$text"; done
}

start_of() {
    instructions "$1" | awk 'NR == 1 { print $1 }'
}

return_into() {
    instructions "$1" | awk 'called { print $1; exit } { called = $2 ~ /^(call|bl)/ }'
}

words() {
    local word shift
    for word; do
        for shift in {0..56..8}; do printf '\\x%02x' $((word >> shift & 255)); done
    done
}

# perf_record TYPE MISC BYTES: these are printf escapes, of four characters each.
perf_record() {
    printf '%b' "$(words $(($1 | $2 << 32 | (8 + ${#3} / 4) << 48)))$3"
}

# In a field of 256 bytes.
text() {
    { printf %s "$1" && head -c $((256 - ${#1})) /dev/zero; } | od -An -v -tx1 | tr -d '\n' | sed 's/ /\\x/g'
}

mapping() {
    perf_record 1 2 "$(words $((1 << 32 | 1)) "$1" $((1 << 24)) 0)$(text "$PWD/$2")"
}

# begin [EVENT_TYPE]: the start of a pipe whose samples have a thread and a chain.
begin() {
    printf 'PERFILE2%b' "$(words 16)"
    perf_record 64 0 "$(words $((${1:-1} | 64 << 32)) 0 1 $((0x22)) 0 0 0 0)"
    perf_record 80 0 "$(words 6)"'\x04\x01\x00\x00'"$(text "$MACHINE")"'\x00\x00\x00\x00'
    mapping "$PROGRAM_AT" frames
    [[ ! -e libframes.so ]] || mapping "$LIBRARY_AT" libframes.so
}

# chain MARKER ADDRESS...
chain() {
    perf_record 9 $(($1 == IN_USER ? 2 : 1)) "$(words $((1 << 32 | 1)) $# "$@")"
}

made_up() {
    pcg -i made.data --symfs / -f folded "$@"
}

# expect_callers CALL=CALLER...: what is put back between from_CALL and the leaf.
expect_callers() {
    local pair
    for pair; do
        { begin && chain $IN_USER "$(start_of leaf)" "$(return_into "from_${pair%=*}")"; } >made.data
        made_up
        expect_output "from_${pair%=*};${pair#*=};leaf 1"
    done
}

expect_all_callers() {
    expect_callers plain=plain library=exported 'pointer=[unknown]' switches=switches \
        only_jumps=plain jumps_to_leaf=jumps_to_leaf 'jumps_to_framed=[unknown]' \
        'jumps_to_library=[unknown]' 'jumps_to_pointer=[unknown]'
}

# expect_frame_between FUNCTION SETS RESTORES CALLER: with a sample at each instruction, its caller is put
# back up to the one that sets the frame pointer, and after the one that restores it.
expect_frame_between() {
    local address text next expected=() has_frame=false
    next=$(return_into "$4")
    begin >made.data
    while read -r address text; do
        chain $IN_USER "$address" "$next" >>made.data
        expected+=("$($has_frame && echo 2 || echo 3)")
        [[ $text =~ $2 ]] && has_frame=true
        [[ $text =~ $3 ]] && has_frame=false
        [[ $text != ret* ]] || break
    done < <(instructions "$1")
    [[ ${expected[*]} == 3*2*3 ]]
    pcg -i made.data --symfs / --no-inline --report samples -f json
    expect_json '[.rows[].stack | length | tostring] | join(" ")' "\"${expected[*]}\""
}

@test "x86-64: the call tells the caller, unless it is indirect or tail calls leave a choice" {
    build x86_64
    expect_all_callers
}

@test "arm64: the same" {
    build aarch64
    expect_all_callers
}

@test "calls through the global offset table, and through the stubs of -fcf-protection" {
    build x86_64 -fno-plt
    expect_callers library=exported 'jumps_to_library=[unknown]'
    build x86_64 -fcf-protection -Wl,-z,ibtplt
    expect_callers library=exported switches=switches
}

@test "x86-64: a function has no frame in its prologue and its epilogue" {
    build x86_64
    expect_frame_between switches 'mov +%rsp,%rbp' 'pop +%rbp|leave' from_plain
}

@test "arm64: the same, although its rules never mention the frame pointer's use" {
    build aarch64 -mbranch-protection=standard
    expect_frame_between plain 'mov.x29, sp' 'ldp.x29' from_plain
}

# build_go MACHINE GOARCH
build_go() {
    MACHINE=$1 TOOLS=$1-linux-gnu-
    require go
    require "${TOOLS}objdump"
    printf '%s\n' 'package main' '//go:noinline' 'func leaf() {}' '//go:noinline' \
        'func framed() { leaf() }' 'func main() { framed() }' >frames.go
    GOARCH=$2 go build frames.go
    LINKED_AT=$(readelf -lW frames | awk '$1 == "LOAD" { print $3; exit }')
}

@test "x86-64: Go, whose rules do not tell whether there is a frame" {
    build_go x86_64 amd64
    expect_frame_between main.framed 'lea.*\(%rsp\),%rbp|%rsp,%rbp' 'mov.*\(%rsp\),%rbp|pop' main.main
}

@test "arm64: Go" {
    build_go aarch64 arm64
    expect_frame_between main.framed 'sub.x29, sp' 'ld(p|ur).x29' main.main
}

# expect_same_when_stripped MACHINE GOARCH: with a sample at each instruction of some functions.
expect_same_when_stripped() {
    build_go "$@"
    local function address next whole
    next=$(return_into main.main)
    begin >made.data
    for function in main.leaf main.framed runtime.rt0_go.abi0; do
        for address in $(instructions $function | awk 'NR <= 20 { print $1 }'); do
            chain $IN_USER "$address" "$next" >>made.data
        done
    done
    whole=$("$PROGRAM" -i made.data --symfs / --no-inline --report samples -f json | jq -c '[.rows[].stack | length]')
    "${TOOLS}objcopy" --strip-all frames
    pcg -i made.data --symfs / --no-inline --report samples -f json
    expect_json '[.rows[].stack | length]' "$whole"
    made_up
    expect_stack '^main.main;main.framed;main.leaf$'
}

@test "x86-64: stripped Go has the same frames" {
    expect_same_when_stripped x86_64 amd64
}

@test "arm64: stripped Go" {
    expect_same_when_stripped aarch64 arm64
}

@test "a function without a frame hides its caller in the middle of a stack too" {
    # gcc would otherwise keep the frame of passes_on.
    build x86_64 -mno-omit-leaf-frame-pointer
    { begin && chain $IN_USER "$(return_into plain)" "$(return_into passes_on)" "$(return_into from_plain)"; } >made.data
    made_up
    expect_output 'from_plain;plain;passes_on;plain 1'
}

@test "a symbol that two libraries define, or none, is [unknown]" {
    build x86_64
    cp libframes.so librival.so
    chain $IN_USER "$(start_of leaf)" "$(return_into from_library)" >sample
    { begin && cat sample && mapping $RIVAL_AT librival.so && cat sample; } >made.data
    made_up
    expect_output 'from_library;[unknown];leaf 1' 'from_library;exported;leaf 1'
    rm libframes.so
    expect_callers 'library=[unknown]'
}

@test "a sample in the kernel has its user's part repaired, and a chain of nonsense is left alone" {
    build x86_64
    { begin && chain $IN_KERNEL -8192 $IN_USER "$(start_of leaf)" "$(return_into from_plain)" &&
        chain $IN_USER "$(start_of leaf)" 7 && chain $IN_USER "$(start_of leaf)"; } >made.data
    made_up --no-kernel
    expect_output '[unknown];leaf 1' 'from_plain;plain;leaf 1' 'leaf 1'
}

@test "a probe's chain may have the caller already" {
    build x86_64
    { begin 2 && chain $IN_USER "$(start_of plain)" "$(return_into from_plain)" &&
        chain $IN_USER "$(start_of leaf)" "$(return_into from_plain)"; } >made.data
    made_up
    expect_output 'from_plain;plain 1' 'from_plain;plain;leaf 1'
}

@test "a stripped library's function is put back without a name" {
    build x86_64
    strip frames
    cp frames stripped
    build x86_64
    { begin && chain $IN_USER "$(start_of leaf)" "$(return_into from_library)"; } >made.data
    mv stripped frames
    made_up
    expect_output '[frames];exported;[frames] 1'
}

one_repair() {
    build x86_64
    { begin && chain $IN_USER "$(start_of leaf)" "$(return_into from_plain)"; } >made.data
}

@test "a caller that is put back has a file, but no line" {
    one_repair
    made_up --granularity line
    expect_stack ';plain frames.c:0;leaf frames.c:[1-9]'
}

@test "--no-repair shows the stack as recorded, also from a saved profile" {
    one_repair
    made_up --no-repair
    expect_output 'from_plain;leaf 1'
    "$PROGRAM" -i made.data --symfs / -o saved.pb.gz
    pcg -i saved.pb.gz -f folded
    expect_output 'from_plain;plain;leaf 1'
    pcg -i saved.pb.gz -f folded --no-repair --regex --exclude '^plain$'
    expect_output 'from_plain;leaf 1'
    pcg -i saved.pb.gz -f folded --no-repair --regex '^plain$'
    expect_message 'no function matches'
}

@test "it is implied beside an input that cannot be repaired, and only there" {
    one_repair
    echo 'from_plain;leaf 1' >text
    made_up -i text
    expect_output 'from_plain;leaf 2'
    expect_message 'made.data has callers put back and text cannot be repaired, so --no-repair'

    "$PROGRAM" -i made.data --symfs / -o repaired.pb.gz
    "$PROGRAM" -i repaired.pb.gz --no-repair -o raw.pb.gz
    pcg -i repaired.pb.gz -i raw.pb.gz -f folded
    expect_output 'from_plain;leaf 2'

    { begin && chain $IN_USER "$(return_into plain)" "$(return_into from_plain)"; } >whole.data
    made_up -i whole.data -i repaired.pb.gz
    expect_output 'from_plain;plain 1' 'from_plain;plain;leaf 2'
}

@test "a real recording: a signal handler is [unknown], and --no-repair agrees with perf script" {
    require_perf
    build x86_64
    record -g ./frames
    stacks perf.data --no-kernel
    expect_stack ';main;from_library;exported;leaf$' ';main;from_only_jumps;plain;leaf$' \
        ';main;from_signal;(__restore_rt|\[libc[^;]*);\[unknown\];leaf$'
    expect_no_stack 'from_(plain|library|pointer|switches);leaf$'
    expect_as_perf perf.data
}

@test "what is put back in the frame pointers of a DWARF recording is on its unwound stacks" {
    require_perf
    require node
    build x86_64
    record --mmap-pages 128 --call-graph dwarf,4096 ./frames
    run node "$ROOT/tests/repair/judge.mjs" "$PROGRAM" perf.data
    expect_json '[.right > .samples / 4, .wrong, .needless]' '[true,0,0]'
}

@test "text cannot be repaired, and a tree of a frameless function's callers says so" {
    perf_text 'app|__memmove_evex (/lib/libc.so.6)|serve (/app)|main (/app)' \
        'app|work (/app)|serve (/app)|main (/app)' >in.txt
    for symbol in memmove work; do
        pcg -i in.txt --reverse $symbol
        expect_message "$symbol" 'may have no frame of its own' 'read the perf.data itself'
    done
    pcg -i in.txt --report about memmove
    expect_message 'may have no frame'
    for words in '--reverse serve' memmove '--reverse memmove --no-repair'; do
        # shellcheck disable=SC2086 # several words
        pcg -i in.txt $words
        [[ ${stderr-} != *'no frame'* ]]
    done
    perf_text 'app|malloc (/lib/libc.so.6)|main (/app)|_start (/app)' >unwound.txt
    pcg -i unwound.txt --reverse malloc
    [[ ${stderr-} != *'no frame'* ]]
}
