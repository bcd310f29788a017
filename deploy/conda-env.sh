#!/bin/sh
# Makes sure that DIR holds the given conda-forge packages, for tools that Debian lacks.
#
#     deploy/conda-env.sh DIR PACKAGE ...
set -eu

dir=$1
shift
record=$dir/shoal-packages
[ "$(cat "$record" 2>/dev/null)" != "$*" ] || exit 0

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "Install micromamba, mamba or conda: these come from conda-forge: $*" >&2
    exit 1
}
if [ -d "$dir/conda-meta" ]; then verb=install; else verb=create; fi

echo "Installing into $dir: $*"
"$conda" "$verb" --yes --quiet --prefix "$dir" --channel conda-forge "$@"
echo "$*" >"$record"
