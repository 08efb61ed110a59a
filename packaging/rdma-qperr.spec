# SPDX-License-Identifier: GPL-2.0
%global debug_package %{nil}
%global source_folder /usr/src/%{name}-%{version}
%{!?python3_sitelib: %global python3_sitelib /usr/lib/python3/site-packages}

Name: rdma-qperr
Version: @VERSION@
Release: 1%{?dist}
Summary: Flight recorder for RDMA queue pairs (tool and automatic dumps)
License: GPL-2.0-only
Source0: %{name}-%{version}.tar.gz
BuildRequires: gcc make pkgconfig json-c-devel libarchive-devel libmnl-devel
BuildRequires: libgcrypt-devel pcre2-devel rdma-core-devel systemd-devel zlib-devel python3-devel
Recommends: %{name}-dkms ethtool iproute

%description
Says whose RDMA connection failed, why, and what led up to it. This package has
the rdma-qperr command, and the rules and units that save a dump after a failure.

%package dkms
Summary: Flight recorder for RDMA queue pairs (kernel modules)
BuildArch: noarch
Requires: dkms kernel-devel

%description dkms
The source of the rdma_qperr modules, which DKMS builds for each kernel.

%prep
%setup -q

%build
make %{?_smp_mflags} tool CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"

%install
make install DESTDIR=%{buildroot} PREFIX=/usr SOSDIR=%{python3_sitelib}/sos/report/plugins

%post
[ -d /run/systemd/system ] || exit 0
status=0
systemctl daemon-reload || status=1
journalctl --update-catalog || status=1
if [ -e /run/udev/control ]; then
	udevadm control --reload || status=1
	udevadm trigger --action=add --subsystem-match=rdma_qperr || status=1
fi
exit $status

%preun
[ "$1" != 0 ] || [ ! -d /run/systemd/system ] || systemctl stop 'rdma-qperr-*.timer' || :

# Last: by then the old release has left DKMS, and headers that came with us are in place.
%posttrans dkms
%{source_folder}/packaging/dkms/modules install %{version}

# A failure here would leave a package that cannot be removed.
%preun dkms
if [ "$1" = 0 ]; then
	%{source_folder}/packaging/dkms/modules unload
	%{source_folder}/packaging/dkms/openibd-setup remove
fi
[ -z "$(dkms status %{name}/%{version})" ] || dkms remove %{name}/%{version} --all || :

%files
%license COPYING
%config(noreplace) /etc/rdma-qperr.conf
/usr/bin/rdma-qperr
/usr/lib/udev/rules.d/*
/usr/lib/systemd/system/*
/usr/lib/systemd/catalog/*
/usr/share/man/man*/*
/usr/share/bash-completion/completions/*
/usr/share/doc/rdma-qperr
/usr/share/rdma-qperr
%{python3_sitelib}/sos/report/plugins/*

%files dkms
%{source_folder}
