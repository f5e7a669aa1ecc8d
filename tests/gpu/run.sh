#!/bin/sh
# Builds the GPU's tests and benchmarks into build/gpu-report, a folder that can be copied to another
# machine, and then runs its report. With --build-only, it stops before that.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=examples/setup.sh
. "$root/examples/setup.sh"

case $#:${1-} in
0: | 1:--build-only) ;;
*) echo "Usage: tests/gpu/run.sh [--build-only]" >&2 && exit 2 ;;
esac

install_for_tests
cd "$root"
cmake --preset release --log-level=WARNING -DNOOK_STRICT="${NOOK_STRICT:-OFF}" >/dev/null
cmake --build --preset release --target gpu_report

folder=$root/build/gpu-report
rm -rf "$folder"
cp -R build/release/tests/gpu/report "$folder"
[ $# -eq 1 ] || exec "$folder/report.sh"
echo "Copy $folder to the machine with the GPU, and run its report.sh."
