#!/bin/sh
# Installs what is missing, builds Nook and runs its tests. Arguments go to ctest.
# If NOOK_TEST_DATA names a folder with vox/expected.tsv, the files listed there are checked too.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=examples/setup.sh
. "$root/examples/setup.sh"

install_for_tests
cd "$root"
# Warnings are errors only on request: a newer compiler's must not keep anyone from the tests.
cmake --preset release -DNOOK_STRICT="${NOOK_STRICT:-OFF}" --log-level=WARNING
cmake --build --preset release
ctest --preset release --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
