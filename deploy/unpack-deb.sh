#!/bin/sh
# Unpacks Debian packages into DIR without installing them: those of another architecture, and
# servers that would start by themselves. The system's own packages and lists are left alone.
#
#     deploy/unpack-deb.sh DIR native|arm64 PACKAGE ...
set -eu

dir=$1
arch=$2
shift 2
record=$dir/shoal-packages
[ "$(cat "$record" 2>/dev/null)" != "$*" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so these are not fetched for you: $*" >&2
    exit 0
fi
[ "$arch" != native ] || arch=$(dpkg --print-architecture)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rwx "$work" # apt downloads as a user of its own
mkdir -p "$dir" "$work/lists/partial"

apt_apart() {
    apt-get -qq -o APT::Architecture="$arch" -o APT::Architectures="$arch" -o Dir::Cache="$work" \
        -o Dir::State::Lists="$work/lists" -o Dir::State::Status=/dev/null "$@"
}

echo "Unpacking for $arch into $dir: $*"
apt_apart update
(cd "$work" && apt_apart download "$@")
for package in "$work"/*.deb; do
    dpkg-deb --extract "$package" "$dir"
done
echo "$*" >"$record"
