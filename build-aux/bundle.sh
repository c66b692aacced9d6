#!/bin/sh
# Makes NAME.tar.gz, which runs wherever it is unpacked: the program, its modules and data,
# and the libraries that a host may lack.
# Usage, in the build folder: bundle.sh NAME SOURCE_DIR PROGRAM WORKER MODULE...
set -eu
name=$1 source=$2 program=$3
shift 3
command -v patchelf >/dev/null || {
    echo "make bundle needs patchelf" >&2
    exit 1
}

# The host's drivers need the host's C and C++ runtimes, and libcuda is part of its driver.
from_host='^(ld-linux|linux-vdso|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z|cuda)\.so)'

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name
mkdir -p "$root/bin" "$root/lib/gpuconform"
cp "$program" "$root/bin/"
cp "$@" "$root/lib/gpuconform/"
MAKEFLAGS='' make -s install-data DESTDIR="$stage/installed" datadir=/share mandir=/share/man \
    docdir=/share/doc/gpuconform >/dev/null
mv "$stage/installed/share" "$root/"
cp "$source/LICENSE" "$root/"
ln -s share/doc/gpuconform/README.md share/doc/gpuconform/docs "$root/"

copy_needs() {
    for library in $(patchelf --print-needed "$1" | grep -Ev "$from_host"); do
        [ ! -e "$root/lib/$library" ] || continue
        path=$(ldd "$1" | awk -v library="$library" '$1 == library { print $3 }')
        cp -L "$path" "$root/lib/$library"
        (copy_needs "$path")
    done
}
for file in "$program" "$@"; do
    copy_needs "$file"
done

# NVIDIA's Vulkan driver opens this itself, and compute hosts often lack it.
egl=$(PATH=$PATH:/sbin ldconfig -p | awk '$1 == "libEGL.so.1" && /64/ { print $NF; exit }')
if [ -n "$egl" ] && [ -e "$root/lib/libvulkan.so.1" ]; then
    cp -L "$egl" "$root/lib/libEGL.so.1"
    copy_needs "$egl"
fi

# shellcheck disable=SC2016 # $ORIGIN is for the dynamic linker
for file in "$root"/bin/* "$root"/lib/*.so* "$root"/lib/gpuconform/*; do
    [ -f "$file" ] || continue
    chmod u+w "$file"
    case $file in
    "$root"/bin/*) search='$ORIGIN/../lib' && strip "$file" ;;
    "$root"/lib/gpuconform/*) search='$ORIGIN/..' && strip "$file" ;;
    *) search='$ORIGIN' ;;
    esac
    inherited=$(patchelf --print-rpath "$file")
    patchelf --set-rpath "$search${inherited:+:$inherited}" "$file"
done

tar -C "$stage" --owner=0 --group=0 -czf "$name.tar.gz" "$name"
echo "made $name.tar.gz"
