#!/bin/sh
# Compiles the core with a current clang for each of MSVC's targets. Microsoft's C library is not
# packaged, so WASI's headers stand in for it, and nothing is linked.
set -eu
cd "$(dirname "$0")/../.."
# shellcheck source=examples/setup.sh
. examples/setup.sh

install_missing clang-19:clang-19 wasi-libc:wasi-libc
# The definition leaves size_t to clang, and WASI's INFINITY is a literal that overflows.
library="-ffreestanding -idirafter /usr/include/wasm32-wasi -D__DEFINED_size_t -Wno-literal-range"

for machine in x86_64 i686 aarch64; do
    echo "== $machine-pc-windows-msvc"
    # A missing target attribute shows only when code is generated, but needs no optimization.
    # shellcheck disable=SC2086 # One word for each flag.
    find src -name '*.c' | grep -Ev '^src/(gpu|io|host|cli)/' |
        xargs -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-19 --target=$machine-pc-windows-msvc \
            $library -std=c11 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror \
            -Wno-enum-float-conversion -Iinclude -c -o /dev/null
done
