#!/bin/sh
# Checks that no folder of src/ includes a private header that the table in docs/architecture.md
# does not allow it, and that no includes run in a circle.
set -eu
cd "$(dirname "$0")/.."

# One a line: the folders, and the single headers, that a folder may use.
allowed() {
    printf '%s\n' base "$1"
    awk -F '|' -v folder="\`src/$1\`" 'index($2, folder) { print $4 }' docs/architecture.md |
        tr -d '` ' | tr ',' '\n'
}

# One a line: a file of src/, and a file of src/ that it includes.
includes=$(
    cd src
    grep -rE '^ *# *include *["<]' . | sed -E 's|^\./([^:]*):[^"<]*["<]([^">]*).*|\1 \2|' |
        while read -r file name; do
            header=${file%/*}/$name
            [ -f "$header" ] || header=$name
            [ ! -f "$header" ] || echo "$file $(realpath --relative-to=. "$header")"
        done
)

faults=$(
    echo "$includes" | while read -r file header; do
        folder=${file%%/*}
        [ "$folder" = "${header%%/*}" ] ||
            allowed "$folder" | grep -qxF -e "${header%%/*}" -e "$header" ||
            echo "src/$file: src/$folder may not include src/$header"
    done
)
[ -z "$faults" ] || { echo "$faults" >&2 && exit 1; }

# x.c and x.h count as one module, so this finds circles of modules as well as of headers.
echo "$includes" | sed -E 's/\.[ch]( |$)/\1/g' | tsort >/dev/null ||
    { echo "src: the modules above include each other in a circle" >&2 && exit 1; }
