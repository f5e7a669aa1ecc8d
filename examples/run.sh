#!/bin/sh
# Installs what is missing, builds Nook, and turns a .vox scene into pictures and a glTF file.
# Without a file, it generates a scene.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=examples/setup.sh
. "$root/examples/setup.sh"

usage="Usage: examples/run.sh [FILE.vox]"
case $#:${1-} in
1:-h | 1:--help) echo "$usage" && exit ;;
0:) ;;
1:*) [ -r "$1" ] || { echo "Cannot read $1" >&2 && exit 1; } ;;
*) echo "$usage" >&2 && exit 2 ;;
esac

# shellcheck disable=SC2119 # Nothing is needed beyond the build's own packages.
install_missing
build=$root/build/examples
echo "Building in $build"
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING >/dev/null
cmake --build "$build" --target nook_command island

scene=${1:-$build/island.vox}
[ $# -eq 1 ] || "$build/examples/island" "$scene"
name=$(basename -- "$scene")
name=${name%.*}
out=$root/build/pictures/$name

echo
"$build/bin/nook" slices -o "$out/slices" -- "$scene"
"$build/bin/nook" mesh -o "$out/$name.glb" -- "$scene"
# Only this needs OpenGL. Without it, the command says what to install.
picture=$out/overview.png
"$build/bin/nook" render -o "$picture" -- "$scene" || picture="not drawn"
cat <<END

The scene with its AO:    $picture
Every layer on one sheet: $out/slices/sheet.png
Each layer's AO:          $out/slices/
The mesh, for any viewer: $out/$name.glb
The command:              $build/bin/nook --help
END
