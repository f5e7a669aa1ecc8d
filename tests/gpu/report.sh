#!/bin/sh
# Runs Nook's GPU tests and benchmarks from the folder that tests/gpu/run.sh makes, and prints a
# report. It needs only that folder, and a driver for OpenGL 4.3 with EGL. Exits with 1 on a failure.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
[ -x "$here/nook" ] || { echo "Run tests/gpu/run.sh, which builds what this needs." >&2 && exit 2; }
export NOOK_COMMAND="$here/nook" LD_LIBRARY_PATH="$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
logs=$(mktemp -d)
cd "$logs"

"$NOOK_COMMAND" --version
driver=$("$here/describe_gpu") || { rmdir "$logs" && exit 1; }
echo "$driver"
echo "CPU:      $(sed -n '/^model name/{s/.*: //p;q;}' /proc/cpuinfo) ($(uname -m))"
case $driver in
*llvmpipe* | *softpipe*) echo "This is a software renderer: its times say nothing about a GPU." ;;
esac

failures=0
# run PROGRAM [ARGUMENT...] puts its output in NAME.log. A driver that hangs counts as a failure.
run() {
    name=${1##*/}
    timeout 900 "$@" >"$name.log" 2>&1 && return
    printf '%-20s FAILED with status %s\n' "$name" $?
    grep -E '^\[  (FAILED|ERROR) |^\[   LINE' "$name.log" >causes || tail -n 3 "$name.log" >causes
    head -n 6 causes | sed 's/^/    /'
    failures=$((failures + 1))
    return 1
}

benchmark() {
    echo
    if run "$@"; then cat "$name.log"; fi
}

echo
for suite in "$here"/test_*; do
    run "$suite" || continue
    printf '%-20s passed %s\n' "$name" "$(grep -c '^\[       OK \]' "$name.log")"
done
benchmark "$here/bench_gpu"
benchmark "$here/bench_bake" 10000 256 gpu

echo
if [ $failures -gt 0 ]; then
    echo "Failed: $failures. The whole output is in $logs."
    exit 1
fi
rm -r "$logs"
echo "All passed."
