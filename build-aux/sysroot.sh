#!/bin/sh
# Unpacks Debian packages of another architecture, and what they need, into a folder. It uses the
# machine's apt sources and installs nothing.
# Usage: sysroot.sh ARCHITECTURE FOLDER PACKAGE...
set -eu
architecture=$1
mkdir -p "$2"
root=$(cd "$2" && pwd)
shift 2

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/archives/partial"
: >"$state/status"
apt() {
    apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures::="$architecture" \
        -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update
apt install -y --download-only --no-install-recommends "$@"
for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
done

# An absolute link would lead out of the folder.
find "$root/usr/lib" -type l -lname '/*' | while read -r link; do
    ln -sfn "$root$(readlink "$link")" "$link"
done
