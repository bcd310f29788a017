#!/bin/sh
# Prints C source for a list of files, as server/net/http/assets.h declares it. A file is known by
# its base name, less any ".min".
#
#     deploy/embed.sh LIST FILE ...
set -eu

echo '#include "net/http/assets.h"'
echo "const struct asset $1[] = {"
shift
for file; do
    echo "{\"$(basename "$file" | sed 's/\.min\././')\", (const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo "0}, $(wc -c <"$file")},"
done
echo '{0}};'
