#!/bin/sh
# Checks that the docs' links, anchors and paths exist, and that each run of lines in a page's C
# snippets stands, apart from its layout, in a C file that the page names. A shader must be one
# that the page names, whole.
set -eu
cd "$(dirname "$0")/.."

prose() { awk '/^```/ { inside = !inside } !inside' "$1"; }
links() { prose "$1" | grep -o '](\([^)]*\))' | sed 's/^](//; s/)$//; /^https*:/d'; }
paths() { prose "$1" | grep -oE '\b(examples|include|src|tests)/[[:alnum:]_/-]+\.[a-z]+'; }
anchors() { prose "$1" | sed -n 's/^#\{1,\} //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

# One a line, with no blanks.
snippets() {
    awk '/^```/ || /^$/ { if (run) print run; run = "" }
         /^```/ { inside = $0 == "```c"; next }
         inside { gsub(/ /, ""); run = run $0 }' "$1"
}

check_links() {
    links "$1" | while read -r link; do
        case $link in
        '#'*) target=$1 ;;
        *) target=$(dirname "$1")/${link%%#*} ;;
        esac
        if [ ! -e "$target" ]; then
            echo "$1: there is no $link"
        elif [ "$link" != "${link#*#}" ] && ! anchors "$target" | grep -qxF -- "${link#*#}"; then
            echo "$1: there is no heading for $link"
        fi
    done
    paths "$1" | while read -r path; do [ -e "$path" ] || echo "$1: there is no $path"; done
}

check_snippets() {
    code=$(paths "$1" | grep '\.c$' | xargs cat /dev/null | tr -d ' \n')
    snippets "$1" | while read -r run; do
        case $code in
        *"$run"*) ;;
        *) echo "$1: no file that it names has $run" ;;
        esac
    done
}

check_shaders() {
    files=$(paths "$1" | grep -E '\.(vert|frag)$' | while read -r path; do
        tr -d '\n' <"$path" && echo
    done)
    awk '/^```/ { if (inside) print ""; inside = $0 == "```glsl"; next }
         inside { printf "%s", $0 }' "$1" | while read -r shader; do
        printf '%s\n' "$files" | grep -qxF -- "$shader" || echo "$1: no file that it names is $shader"
    done
}

faults=$(
    for page in README.md docs/*.md; do
        check_links "$page"
        check_snippets "$page"
        check_shaders "$page"
    done
)
[ -z "$faults" ] || { echo "$faults" >&2 && exit 1; }
