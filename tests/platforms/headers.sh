#!/bin/sh
# Compiles the public headers as C99 and as each C++, and after the macros of Qt and windows.h.
set -eu
cd "$(dirname "$0")/../.."
# shellcheck source=examples/setup.sh
. examples/setup.sh

install_missing gcc:gcc g++:g++ clang-19:clang-19 mingw-w64-x86-64-dev:mingw-w64-x86-64-dev

# check COMPILER [FLAG...] compiles standard input.
check() {
    "$@" -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror -Iinclude -fsyntax-only - ||
        { echo "FAILED: $*" >&2 && exit 1; }
}

all=$(cd include && printf '#include <%s>\n' nook/*.h)
echo "$all" | while read -r one; do
    echo "$one" | check gcc -std=c99 -x c
    echo "$one" | check g++ -std=c++11 -Wzero-as-null-pointer-constant -x c++
done

# Sums that users write, which C++26 refuses if an enum meets a float or another enum.
program="$all
float in_cells(float chunks, float units, float samples);
float in_cells(float chunks, float units, float samples) {
    return chunks * NOOK_CHUNK_SIZE + units / NOOK_SURFACE_UNIT + samples / NOOK_BLOCK_FIELD_UNIT +
           (NOOK_CHUNK_SIZE + NOOK_SURFACE_HALO);
}"
for standard in c++20 c++23; do echo "$program" | check g++ -std=$standard -x c++; done
for standard in c++11 c++20 c++26; do echo "$program" | check clang-19 -std=$standard -x c++; done
for standard in c99 c23; do echo "$program" | check clang-19 -std=$standard -x c; done

# A macro that expands to nothing could drop a name unnoticed, so here any use of one is an error.
macros="slots signals emit foreach forever near far small hyper interface pascal IN OUT OPTIONAL"
printf '#include <%s>\n' math.h stdio.h | {
    cat
    echo "#pragma GCC poison $macros"
    echo "#define min(a, b) @"
    echo "#define max(a, b) @"
    echo "$program"
} | check g++ -std=c++20 -x c++

printf '#include <windows.h>\n%s\n' "$program" |
    check clang-19 --target=x86_64-w64-mingw32 -isystem /usr/share/mingw-w64/include -x c
