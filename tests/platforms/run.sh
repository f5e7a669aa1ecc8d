#!/bin/sh
# Builds the core for other machines and runs its tests there, in emulators from Debian's packages.
# Usage: tests/platforms/run.sh [PLATFORM...]   (default: all of `platforms`, below)
# NOOK_CASE_DIVISOR=1 runs every case of the property tests, rather than a tenth.
set -eu
cd "$(dirname "$0")/../.."
# shellcheck source=examples/setup.sh
. examples/setup.sh

platforms="aarch64 aarch64-clang windows windows-debug wasm"
export WINEPREFIX="$PWD/build/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="

prepare() {
    case $1 in
    aarch64 | aarch64-clang)
        install_missing aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu qemu-aarch64:qemu-user \
            libc6-dev-arm64-cross:libc6-dev-arm64-cross clang-19:clang-19
        ;;
    windows | windows-debug)
        install_missing x86_64-w64-mingw32-gcc-posix:gcc-mingw-w64-x86-64-posix wine:wine \
            wine64:wine64
        # Suites that start together would each try to make the prefix.
        mkdir -p build
        [ -d "$WINEPREFIX" ] || wineboot --init >/dev/null 2>&1
        ;;
    wasm)
        install_missing emcc:emscripten node:nodejs
        # Emscripten needs modules from here, where only Debian's own Node looks.
        export NODE_PATH="/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}"
        ;;
    *)
        echo "Unknown platform '$1'. Choose from: $platforms." >&2
        exit 2
        ;;
    esac
}

# The Debug build is for GCC's AVX spills on Windows, which it has most of.
# shellcheck disable=SC2086 # One word for each.
[ $# -gt 0 ] || set -- $platforms
for platform; do
    echo "== $platform"
    prepare "$platform"
    case $platform in *-debug) type=Debug ;; *) type=Release ;; esac
    cmake -G Ninja -S . -B "build/$platform" --log-level=WARNING \
        --toolchain "$PWD/tests/platforms/${platform%-debug}.cmake" -DCMAKE_BUILD_TYPE=$type \
        -DNOOK_BUILD_TOOLS=OFF -DNOOK_BUILD_TESTS=ON -DNOOK_STRICT="${NOOK_STRICT:-OFF}" \
        -DNOOK_OPENGL=OFF -DNOOK_CASE_DIVISOR="${NOOK_CASE_DIVISOR:-10}"
    cores=$(getconf _NPROCESSORS_ONLN)
    cmake --build "build/$platform" --parallel "$cores"
    ctest --test-dir "build/$platform" --output-on-failure --no-tests=error --parallel "$cores"
done
