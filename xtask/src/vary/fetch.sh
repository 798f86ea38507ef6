# Unpacks version $3 of package $2 from registry $1 into the current directory, and installs what its build needs.
set -e
registry=$1 name=$2 version=$3
cd ..
rm -rf source download
mkdir source download
cd download

unpack() {
    tar -xf "$1" -C ../source --strip-components=1 --no-same-owner --no-same-permissions
}

case $registry in
upstream | debian)
    # A private index of source packages, from the system's mirror, leaves APT's configuration unchanged.
    apt=$PWD/../../apt
    mkdir -p "$apt/lists/partial"
    # shellcheck disable=SC2016 # APT expands the field.
    apt-get indextargets --format 'deb-src $(REPO_URI) bookworm main' 'Codename: bookworm' 'Created-By: Packages' |
        head -n 1 >"$apt/sources.list"
    set -- -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt"
    apt-get "$@" update
    apt-get "$@" source --download-only "$name=$version"
    if [ "$registry" = upstream ]; then
        unpack ./*.orig.tar.?z
    else
        rmdir ../source
        dpkg-source --extract ./*.dsc ../source
        rm -f ../*.orig.tar.*
    fi
    ;;
pypi)
    python3 -m venv --clear ../venv
    python -m pip install build==1.6.1 setuptools==84.2.1 flit_core==3.12.0
    python -m pip download --no-deps --no-build-isolation --no-binary "$name" "$name==$version"
    unpack ./*.tar.gz
    ;;
npm)
    npm pack "$name@$version"
    unpack ./*.tgz
    ;;
crates)
    cargo info "$name@$version"
    unpack "$(find "${CARGO_HOME:-$HOME/.cargo}/registry/cache" -name "$name-$version.crate" | head -n 1)"
    cargo fetch --manifest-path ../source/Cargo.toml
    # rustc deadlocks if libfaketime is preloaded. The reference builds and reprotest run it through this wrapper.
    printf '#!/bin/sh\nexec env -u LD_PRELOAD "$@"\n' >../without-preload
    chmod +x ../without-preload
    ;;
*)
    echo "unknown registry: $registry" >&2
    exit 1
    ;;
esac
