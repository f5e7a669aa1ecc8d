#!/bin/sh
# Installs what is missing, and builds the sandbox with Emscripten as one page: build/web/index.html.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=examples/setup.sh
. "$root/examples/setup.sh"

usage="Usage: examples/web.sh"
case $#:${1-} in
1:-h | 1:--help) echo "$usage" && exit ;;
0:) ;;
*) echo "$usage" >&2 && exit 2 ;;
esac

install_missing emcc:emscripten node:nodejs
# Debian's Emscripten needs modules from here, where only Debian's own Node looks.
export NODE_PATH="/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}"
build=$root/build/web
echo "Building in $build"
emcmake cmake -S "$root/examples/sandbox/web" -B "$build" -G Ninja --log-level=WARNING \
    -DCMAKE_BUILD_TYPE=Release -DNOOK_STRICT="${NOOK_STRICT:-OFF}" >/dev/null
cmake --build "$build"
cat <<END

The sandbox is one file: $build/index.html
Any static server will do, with no special headers. Run this, and open http://localhost:8000

    python3 -m http.server --bind 127.0.0.1 --directory "$build"
END
