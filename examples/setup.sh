# shellcheck shell=sh
# Sourced by the scripts that install what they need.

# What building the library, the command and the examples needs. Each word is NAME:PACKAGE, where
# NAME is a program or a pkg-config module, and PACKAGE is what Debian and Ubuntu call it.
build_needs="cc:gcc cmake:cmake ninja:ninja-build pkg-config:pkg-config libc6-dev:libc6-dev
    popt:libpopt-dev libcjson:libcjson-dev stb:libstb-dev libdeflate:libdeflate-dev
    assimp:libassimp-dev libmeshoptimizer-dev:libmeshoptimizer-dev
    egl:libegl-dev gl:libgl-dev libegl-mesa0:libegl-mesa0 libgl1-mesa-dri:libgl1-mesa-dri"

# is_present NAME PACKAGE. A NAME that is its own lib*-dev PACKAGE can only be looked up by dpkg.
is_present() {
    command -v "$1" >/dev/null || pkg-config --exists "$1" 2>/dev/null && return
    if command -v dpkg-query >/dev/null; then
        dpkg-query --show --showformat='${Status}' "$2" 2>/dev/null | grep -q 'ok installed'
    else
        [ "$1" = "$2" ] && [ "${1#lib}" != "$1" ]
    fi
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# install_missing [NAME:PACKAGE...] installs those, and the build's needs, where they are missing.
install_missing() {
    missing=
    for need in $build_needs "$@"; do
        is_present "${need%%:*}" "${need#*:}" || missing="$missing ${need#*:}"
    done
    [ -n "$missing" ] || return 0

    if ! command -v apt-get >/dev/null || ! as_root true; then
        echo "Install these (Debian's names are given), then run this again:$missing" >&2
        exit 1
    fi
    echo "Installing:$missing"
    # One unreachable source need not matter; if it does, the install says so.
    as_root apt-get -qq update || true
    # shellcheck disable=SC2086 # One word for each package.
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=120 install --no-install-recommends $missing >/dev/null
}

# The same for all that the tests need.
install_for_tests() {
    install_missing cmocka:libcmocka-dev glslangValidator:glslang-tools glfw3:libglfw3-dev \
        libglx-mesa0:libglx-mesa0 Xvfb:xvfb xdotool:xdotool spirv-val:spirv-tools x11:libx11-dev
}
