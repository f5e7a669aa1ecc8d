#!/bin/sh
# Measures the share of libnook.a's lines that its own suites run, and fails below 95%. A line of a
# kernel counts if any instruction set runs it. Missed lines go to build/coverage/missed.txt.
# It needs clang, llvm-profdata and llvm-cov.
set -eu
cd "$(dirname "$0")/.."
cmake --preset coverage --log-level=WARNING
cd build/coverage
ctest --show-only 2>/dev/null | sed -n 's/^ *Test *#[0-9]*: //p' | grep '^test_' |
    xargs cmake --build . --target
# Linked whole, so that code which no suite links counts too.
clang -shared -o core.so -Wl,--whole-archive src/libnook.a -Wl,--no-whole-archive
rm -rf profiles
# Suites with threads are left out: they would race on the counters.
LLVM_PROFILE_FILE=$PWD/profiles/%p.profraw ctest --output-on-failure -R '^test_' -E threads \
    --parallel "$(getconf _NPROCESSORS_ONLN)"
llvm-profdata merge -o profiles/all profiles/*.profraw
llvm-cov export -format=lcov -instr-profile=profiles/all core.so >lines.lcov

: >missed.txt
awk -F '[:,]' '
    $1 == "SF" { file = $2; depth = split(file, path, "/"); folder = path[depth - 1] }
    $1 == "DA" { lines[folder]++; all++ }
    $1 == "DA" && $3 > 0 { covered[folder]++; run++ }
    $1 == "DA" && $3 == 0 { print file ":" $2 >"missed.txt" }
    END {
        row = "%-10s %5d of %5d lines, %5.1f%%\n"
        for (f in lines) printf row, f, covered[f], lines[f], 100 * covered[f] / lines[f] | "sort"
        close("sort")
        printf row, "all", run, all, 100 * run / all
        exit run < 0.95 * all
    }' lines.lcov
