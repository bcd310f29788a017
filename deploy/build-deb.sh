#!/bin/sh
# Builds the Debian packages from a copy of the working tree, and leaves them in DIR.
#
#     deploy/build-deb.sh VERSION DIR
set -eu

version=$1
dir=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

mkdir -p "$work/shoal" "$dir"
cp -R Makefile client deploy docs include proto server tests deploy/debian "$work/shoal"
cp LICENSE "$work/shoal/debian/copyright"
cd "$work/shoal"
cp deploy/systemd/shoal.sysusers debian/shoal-server.sysusers
cat >debian/changelog <<EOF
shoal ($version) unstable; urgency=medium

  * Built from the source tree; its git log has the changes.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
EOF

# The settings of the make that runs this are not those of the packages.
unset MAKEFLAGS BUILD SANITIZE
dpkg-buildpackage --build=binary --no-sign --no-pre-clean
cd "$OLDPWD"
rm -f "$dir"/shoal*.deb "$dir"/libshoal*.deb
mv "$work"/*.deb "$dir"
ls "$dir"/*.deb
