#!/bin/sh
# Unpacks Debian's arm64 build of some packages into DIR, for cross-compiled tests to link with.
# The system's own packages and lists are left alone.
#
#     deploy/unpack-arm64.sh DIR PACKAGE ...
set -eu

dir=$1
shift
record=$dir/shoal-packages
[ "$(cat "$record" 2>/dev/null)" != "$*" ] || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rwx "$work" # apt downloads as a user of its own
mkdir -p "$dir" "$work/lists/partial"

apt_arm64() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$work" \
        -o Dir::State::Lists="$work/lists" -o Dir::State::Status=/dev/null "$@"
}

echo "Unpacking for arm64 into $dir: $*"
apt_arm64 update
(cd "$work" && apt_arm64 download "$@")
for package in "$work"/*.deb; do
    dpkg-deb --extract "$package" "$dir"
done
echo "$*" >"$record"
