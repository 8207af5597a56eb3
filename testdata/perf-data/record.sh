#!/bin/sh
# Makes the x86-64 recordings here again. Run it in this directory; README.md says what they are.
set -eu
here=$PWD
work=/tmp/loom
mkdir "$work"
trap 'rm -r "$work"' EXIT
cp ../../tests/programs/burn.h ../../tests/programs/plugin.c ../../tests/programs/stacks.c "$work"
cd "$work"

flags="-O2 -g -fdebug-prefix-map=$work=."
# shellcheck disable=SC2086 # the flags are several words
{
    gcc $flags -gz -shared -fPIC plugin.c -o libplugin.so
    # shellcheck disable=SC2016 # $ORIGIN is for the linker
    gcc $flags -fno-omit-frame-pointer stacks.c -L. -lplugin -Wl,-rpath,'$ORIGIN' -o stacks
}

# A plain environment, since a DWARF sample has the top of the stack in it.
record() {
    env -i /usr/bin/perf record --quiet --no-buildid-cache --no-bpf-event --all-user \
        --event cpu-clock --count 19000000 "$@" ./stacks
}
record -g --output plain.data
record -g --compression-level=1 --output zstd.data
record -g --event page-faults/period=20/ --output - >pipe.data
record --call-graph dwarf,512 --output dwarf.data

mkdir -p "$here/root$work"
cp libplugin.so stacks "$here/root$work"
cp ./*.data "$here"
