#!/bin/sh
# Usage: tests/fuzz/run.sh NAME [SECONDS [LIBFUZZER_FLAG...]]
# Builds and runs fuzz_NAME.c, where NAME is vox, world, light, mesh, lod, surface or bake.
# Its corpus and findings are kept in build/fuzz/runs/NAME.
set -eu
cd "$(dirname "$0")/../.."
name=${1:?name a harness: vox, world, light, mesh, lod, surface or bake}
seconds=${2:-600}
shift $(($# < 2 ? $# : 2))

cmake --preset fuzz --log-level=WARNING
cmake --build build/fuzz --target "fuzz_$name" write_seeds
programs=$PWD/build/fuzz/tests/fuzz
mkdir -p "build/fuzz/runs/$name/corpus"
cd "build/fuzz/runs/$name"
(cd corpus && "$programs/write_seeds" "$name")
# Outside a suite, cmocka says which assertion failed only if it is to abort.
CMOCKA_TEST_ABORT=1 exec "$programs/fuzz_$name" -max_total_time="$seconds" -timeout=120 \
    -print_final_stats=1 "$@" corpus
