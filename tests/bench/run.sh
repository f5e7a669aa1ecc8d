#!/bin/sh
# Builds and runs every benchmark. Any .vox files given are timed too. docs/speed.md has the figures.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/tests/run.sh" --show-only >/dev/null

for program in "$root"/build/release/tests/bench/*/bench_*; do
    name=${program##*/}
    printf '\n== %s\n' "$name"
    case $name in
    bench_mesh) "$program" all 1 "$@" ;;
    bench_files) [ $# -eq 0 ] || "$program" "$@" ;;
    bench_bake) "$program" 10000 ;;
    bench_bake_embree | bench_scale | bench_soak) echo "Takes minutes: run it by itself." ;;
    *) "$program" ;;
    esac
done
