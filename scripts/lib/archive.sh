# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fetches from the Debian release named by $SUITE through a private apt state,
# so that the host's own package database is neither needed nor changed.

# mirror LABEL DEFAULT: the host's own address for that Debian archive.
mirror() {
	local uri

	# shellcheck disable=SC2016 # apt expands this
	uri=$(apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p)
	echo "${uri:-$2}"
}

list_sources() {
	local deb='deb [arch=amd64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
	local main security

	main=$(mirror Debian http://deb.debian.org/debian)
	security=$(mirror Debian-Security http://deb.debian.org/debian-security)
	echo "$deb $main $SUITE main"
	if [[ $SUITE == *-backports ]]; then
		echo "$deb $main ${SUITE%-backports} main"
	else
		echo "$deb $security $SUITE-security main"
	fi
}

# archive apt-get|apt-cache ARGUMENT...
archive() {
	local state=$CACHE/apt/$SUITE

	"$1" -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null \
		-o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null \
		-o Dir::Cache="$state" -o Dir::Cache::pkgcache=pkgcache.bin \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none \
		-o Acquire::Retries=3 -o Debug::NoLocking=1 "${@:2}"
}

archive_update() (
	local state=$CACHE/apt/$SUITE

	command -v apt-get >/dev/null ||
		die "guest kernels come from Debian's archive, which needs apt and dpkg"
	lock "$state.lock"
	[[ $(find "$state/updated" -mmin -60 2>/dev/null) ]] && exit
	say "reading the package lists of Debian $SUITE"
	mkdir -p "$state/lists/partial" "$state/archives/partial"
	list_sources >"$state/sources.list"
	archive apt-get -qq update
	touch "$state/updated"
)

# archive_versions PACKAGE: newest first, and nothing if there is no such package.
archive_versions() {
	archive apt-cache madison "$1" | awk '{ print $3 }' | sort -Vru
}

# archive_unpack DIR PACKAGE...
archive_unpack() (
	local dir=$1 deb

	shift
	mkdir -p "$dir/.debs"
	cd "$dir/.debs" || exit
	archive apt-get -q download "$@"
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$dir"
	done
	rm -r "$dir/.debs"
)

fetch_source() {
	say "fetching the source of Linux $SERIES"
	archive_update
	archive_unpack "$1" "linux-source-$SERIES"
	mv "$1/usr/src/linux-source-$SERIES.tar.xz" "$1/linux.tar.xz"
	rm -r "${1:?}/usr"
	tar -xf "$1/linux.tar.xz" -C "$1" --strip-components=1 \
		"linux-source-$SERIES"/{drivers/infiniband,scripts}
}

# Sets $SOURCE to a folder with linux.tar.xz of $SERIES, and beside it that
# archive's drivers/infiniband and scripts.
need_source() {
	SOURCE=$CACHE/sources/$SERIES
	once "$SOURCE" fetch_source "$SOURCE"
}
