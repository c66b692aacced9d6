#!/bin/sh
# Builds what --target adreno-MODEL needs, from Debian's source package of Mesa: Turnip, the Vulkan
# driver for Adreno, and the shim that stands in for the GPU's kernel driver. It uses the machine's
# apt sources and installs no package. JOBS limits the compilers that run at once.
# Usage: adreno.sh [FOLDER]
set -eu
folder=${1:-${GPUCONFORM_ADRENO:-${XDG_DATA_HOME:-$HOME/.local/share}/gpuconform/adreno}}

# Debian's Python must be found first, because only it has the module mako.
PATH=/usr/bin:$PATH
missing=
for package in bison dpkg-dev flex g++ libdrm-dev libexpat1-dev meson pkgconf python3-mako zlib1g-dev; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    echo "$0: first run: apt-get install$missing" >&2
    exit 1
fi

mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial

# Few machines list deb-src entries, so they are made from the entries for binary packages.
# shellcheck disable=SC2016 # apt expands these
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u >sources.list
if [ ! -s sources.list ]; then
    echo "$0: apt knows none of Debian's archives; first run: apt-get update" >&2
    exit 1
fi
apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)" "$@"
}
apt update
apt source mesa

# Mesa's assertions stay on. With no GPU to run the code, they alone show that it is wrong.
meson setup build mesa-*/ --wrap-mode=nodownload -Dbuildtype=plain -Db_ndebug=false \
    -Dvulkan-drivers=freedreno -Dtools=drm-shim -Dgallium-drivers= -Dplatforms= -Dopengl=false \
    -Dglx=disabled -Degl=disabled -Dgbm=disabled -Dgles1=disabled -Dgles2=disabled -Dllvm=disabled \
    -Dshared-glapi=disabled -Dzstd=disabled -Dvalgrind=disabled -Dlibunwind=disabled
driver=src/freedreno/vulkan/libvulkan_freedreno.so
shim=src/freedreno/drm-shim/libfreedreno_noop_drm_shim.so
ninja -C build -j "${JOBS:-$(nproc)}" "$driver" "$shim"

install -m 644 "build/$driver" "build/$shim" "$folder"
cat >"$folder/freedreno_icd.json" <<'END'
{
    "file_format_version": "1.0.0",
    "ICD": { "api_version": "1.3", "library_path": "./libvulkan_freedreno.so" }
}
END
echo "Turnip and its shim are in $folder"
