#!/bin/sh
# Packs a finished build (by default build/release) and uses Nook in each way that
# docs/building.md describes, from a folder outside the checkout.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "${1:-$root/build/release}" && pwd)
# shellcheck source=examples/setup.sh
. "$root/examples/setup.sh"

install_missing gcc:gcc g++:g++ git:git file:file dpkg-shlibdeps:dpkg-dev
unset CFLAGS CXXFLAGS CMAKE_BUILD_TYPE
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$root/tests/package/." "$root"/examples/*.c .
prefix=$work/prefix

check() { echo "-- $1"; }
fail() {
    echo "FAILED: $1" >&2
    exit 1
}
quietly() { "$@" >log 2>&1 || { cat log && fail "$*"; }; }
none() { [ -z "$2" ] || fail "$1: $2"; }

run_first_programs() {
    for program; do
        "$program" >log || fail "$program"
        grep -q '(1,1,1) occlusion 1' log || fail "$program printed $(cat log)"
    done
}

# build_project SOURCE BUILD [CMAKE_ARGUMENT...]
build_project() {
    source=$1 folder=$2
    shift 2
    quietly cmake -G Ninja -S "$source" -B "$folder" "$@"
    quietly cmake --build "$folder"
    run_first_programs "$folder/first_c" "$folder/first_cpp"
}

symbols() { nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u; }

check "cpack"
quietly cpack --config "$build/CPackConfig.cmake" -B packages
mkdir "$prefix"
tar -xzf packages/nook-*.tar.gz -C "$prefix" --strip-components=1
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name nook.pc)")
export PKG_CONFIG_PATH
lib=$(dirname "$PKG_CONFIG_PATH")

check "The command, from the archive and the .deb"
cc island.c -lm -o island
./island
dpkg-deb --extract packages/nook_*.deb deb
dpkg-deb --field packages/nook_*.deb Depends | grep -q libpopt || fail "the .deb's dependencies"
for command in "$prefix/bin/nook" deb/usr/bin/nook; do
    rm -f island.glb
    quietly "$command" mesh island.vox -o island.glb
    [ "$(head -c 4 island.glb)" = glTF ] || fail "$command wrote no glTF"
done

check "Symbols: all start with nook_, and every function of the headers is one"
(cd "$prefix/include" && printf '#include <%s>\n' nook/*.h) >all.c
symbols "$lib"/libnook*.a >exported
none "without the prefix" "$(grep -v '^nook_' exported)"
gcc -DNOOK_NO_SHORT_NAMES -I "$prefix/include" -aux-info prototypes -fsyntax-only all.c
sed -n 's|^/\* [^ ]*/include/nook/[^(]*[ *]\([a-z_0-9]*\) (.*|\1|p' prototypes | sort -u >declared
grep -qx nook_mesh_chunk declared || fail "the headers' functions were not listed"
none "not exported" "$(comm -23 declared exported)"
# A function that a header leaves outside extern "C" would not link.
{
    cat all.c
    echo 'typedef void (*function)(); function functions[] = {'
    sed 's/.*/(function)&,/' declared
    echo '};'
} >all.cpp
g++ -I "$prefix/include" -c all.cpp
none "with C++ linkage" "$(nm all.o | grep '_Z[0-9]*nook_')"

check "The whole core as a shared library that needs only libc and libm"
cc -shared -Wl,-z,defs,-z,text,--whole-archive "$lib/libnook.a" -Wl,--no-whole-archive -lm \
    -o libnook.so

check "find_package: the core with no other package, then nook::io"
build_project installed core -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
cmake -S installed -B core -Dcomponents=io >log 2>&1 && fail "nook::io was found without cJSON"
grep -q 'nook::io needs: libcjson' log || fail "$(cat log)"
build_project installed io -DCMAKE_PREFIX_PATH="$prefix" -Dcomponents=io
quietly io/png_dump

check "pkg-config"
# shellcheck disable=SC2046 # One word for each flag.
{
    cc first_program.c $(pkg-config --cflags --libs nook) -o first_c
    c++ -x c++ first_program.c $(pkg-config --cflags --libs nook) -o first_cpp
    for library in "$lib"/libnook_*.a; do
        cc -shared -Wl,-z,defs,--whole-archive "$library" -Wl,--no-whole-archive \
            $(pkg-config --libs "nook-$(basename "${library##*_}" .a)") -o whole.so
    done
}
run_first_programs ./first_c ./first_cpp
version=$(pkg-config --modversion nook)
[ "$("$prefix/bin/nook" --version)" = "nook $version" ] || fail "the command's version"
number=$(echo "$version" | awk -F . '{ print 10000 * $1 + 100 * $2 + $3 }')
printf '#if NOOK_VERSION != %s\n#error\n#endif\n' "$number" >version.c
quietly cc -include "$prefix/include/nook/nook.h" -fsyntax-only version.c
[ -f "$(pkg-config --variable=shaderdir nook)/block.vert" ] || fail "no shaders in shaderdir"

check "The tutorial, built as its page says"
cp -R "$root/examples/tutorial" .
call=$(grep '^cc main.c' "$root/docs/tutorial.md") || fail "docs/tutorial.md has no such call"
quietly sh -c "cd tutorial && $call && ./tutorial"

check "FetchContent from a git URL"
mkdir nook
cp -R "$root/CMakeLists.txt" "$root/LICENSE" "$root/include" "$root/src" nook
git -C nook init --quiet --initial-branch=main
git -C nook add .
git -C nook -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message=Nook
build_project subproject fetched -Durl="file://$work/nook" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
none "the parent got flags" "$(grep '"command".*first_c\.dir' fetched/compile_commands.json |
    tr ' ' '\n' | grep '^-[^Ioc]' | grep -vx -e -Ofast -e -ffast-math)"
quietly fetched/fast_math
quietly cmake --install fetched --prefix parent
[ ! -e parent ] || fail "Nook installed itself with its parent"

check "One compiler call"
call=$(grep '^cc -std=c11' "$root/docs/building.md") || fail "docs/building.md has no such call"
cp first_program.c game.c
# The last flag only saves time.
bash -O nullglob -c "$call -Og"
run_first_programs ./game
symbols "$lib/libnook.a" >core_symbols
none "missing from the call" "$(symbols game | comm -13 - core_symbols)"

echo "The package works."
