#!/bin/sh
# Checks that no folder of src/ includes a private header that the table in docs/architecture.md
# does not allow it.
set -eu
cd "$(dirname "$0")/.."

# One a line: the folders, and the single headers, that a folder may use.
allowed() {
    printf '%s\n' base "$1"
    awk -F '|' -v folder="\`src/$1\`" 'index($2, folder) { print $4 }' docs/architecture.md |
        tr -d '` ' | tr ',' '\n'
}

check_file() {
    sed -n 's/^ *# *include *["<]\([^">]*\/[^">]*\)[">].*/\1/p' "$2" | while read -r name; do
        header=$(dirname "$2")/$name
        [ -e "$header" ] || header=src/$name
        [ -e "$header" ] || continue
        header=$(realpath --relative-to=src "$header")
        allowed "$1" | grep -qxF -e "${header%%/*}" -e "$header" ||
            echo "$2: src/$1 may not include src/$header"
    done
}

faults=$(
    find src -name '*.[ch]' | while read -r file; do
        folder=${file#src/}
        check_file "${folder%%/*}" "$file"
    done
)
[ -z "$faults" ] || { echo "$faults" >&2 && exit 1; }
