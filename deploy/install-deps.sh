#!/bin/sh
# Installs the Debian packages that are missing for the given purposes, and says which.
#
#     deploy/install-deps.sh build|package|test|lint|fuzz|cross|bench ...
set -eu

packages_for() {
    case $1 in
    build) echo gcc libc6-dev make pkgconf scdoc libsystemd-dev \
        libuv1-dev libmsgpack-dev libsqlite3-dev libgnutls28-dev \
        libxxhash-dev uthash-dev libunistring-dev libjansson-dev libcsv-dev libinih-dev \
        libmicrohttpd-dev nettle-dev libjs-chart.js ;;
    test) echo libcmocka-dev python3-pytest python3-pytest-xdist \
        python3-msgpack python3-numpy python3-pynvim \
        python3-pip python3-setuptools python3-wheel chromium chromium-driver python3-selenium \
        nodejs python3-jsonschema openapi-specification \
        bash-completion openssl curl git lintian man-db procps systemd "$(packages_for package)" ;;
    package) echo build-essential debhelper ;;
    lint) echo clang-format clang-tidy mypy ;;
    fuzz) echo clang libclang-rt-14-dev ;;
    cross) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user ;;
    bench) echo openssl redis-server wrk ;;
    *) echo "usage: $0 build|package|test|lint|fuzz|cross|bench ..." >&2 && exit 2 ;;
    esac
}

is_installed() {
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

wanted=
for purpose in "${@:-}"; do
    wanted="$wanted $(packages_for "$purpose")"
done

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so nothing is installed for you." >&2
    echo "If the next step fails, install its equivalents of these Debian packages:$wanted" >&2
    exit 0
fi

missing=
for package in $wanted; do
    is_installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing. As root, run: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

echo "Installing missing packages:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends $missing >/dev/null
