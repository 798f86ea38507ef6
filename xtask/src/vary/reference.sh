# Runs the command $2 in a copy of the current directory with the variation $1 applied, and prints the checksums of the
# files that match $3. Any other value of $1 varies nothing. The values differ from envdiff's on purpose.
set -e
variation=$1 command=$2 artifact=$3
source=$PWD
scratch=$(dirname "$source")/reference
root=$scratch/first
rm -rf "$scratch"

umask 022
# 2035-03-01 20:00 UTC, which is the next day in Tokyo.
clock=2056392000
export TZ=UTC LC_ALL=C.UTF-8 MAKEFLAGS=-j1 CARGO_BUILD_JOBS=1 DEB_BUILD_OPTIONS=parallel=1
export RUSTC_WRAPPER="$source/../without-preload"
set --
case $variation in
date) clock=$((clock + 40000000)) ;;
timezone) TZ=JST-9 ;;
locale) LC_ALL=de_DE.UTF-8 ;;
umask) umask 027 ;;
build_path) root=$scratch/the/second ;;
user) set -- unshare --map-user=2 --map-group=2 env USER=bin LOGNAME=bin FAKEROOTDONTTRYCHOWN=1 ;;
hostname)
    set -- unshare --map-user="$(id -u)" --map-group="$(id -g)" --keep-caps --uts \
        sh -c 'hostname second && HOSTNAME=second exec "$@"' sh
    ;;
jobs) MAKEFLAGS=-j3 CARGO_BUILD_JOBS=3 DEB_BUILD_OPTIONS=parallel=3 ;;
link_order)
    mkdir -p "$root" "$scratch/backing"
    disorderfs --reverse-dirents=yes --pad-blocks=0 "$scratch/backing" "$root" >&2
    trap 'fusermount -u -z "$root"' EXIT
    ;;
esac

# A file that is written from now on appears to have the frozen clock's time.
start=$(($(date +%s) - 1))
mkdir -p "$root"
cp -R --preserve=timestamps "$source" "$root"
cd "$root/source"
touch -d "@$clock" "$scratch/clock"
export FAKETIME_FOLLOW_FILE="$scratch/clock" NO_FAKE_STAT=1 FAKETIME_FORCE_MONOTONIC_FIX=0
LD_PRELOAD=$source/../file_times.so BUILD_START=$start BUILD_CLOCK=$clock \
    faketime -m --exclude-monotonic -f '% i0' "$@" sh -c "$command" >&2
# shellcheck disable=SC2086 # The pattern must be expanded.
sha256sum $artifact
