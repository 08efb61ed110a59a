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
BuildRequires: pcre2-devel rdma-core-devel systemd-devel zlib-devel python3-devel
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
systemctl daemon-reload 2>/dev/null || :
udevadm control --reload 2>/dev/null || :
udevadm trigger --action=add --subsystem-match=rdma_qperr 2>/dev/null || :
journalctl --update-catalog 2>/dev/null || :

%preun
[ "$1" != 0 ] || systemctl stop 'rdma-qperr-*.timer' 2>/dev/null || :

%post dkms
dkms add %{name}/%{version} --rpm_safe_upgrade || :
dkms install %{name}/%{version} || :
[ -z "$(ls /sys/class/infiniband 2>/dev/null)" ] || modprobe rdma_qperr || :

%preun dkms
[ "$1" != 0 ] || for module in /sys/module/rdma_qperr_* /sys/module/rdma_qperr; do
	rmmod "${module##*/}" 2>/dev/null || :
done
dkms remove %{name}/%{version} --all --rpm_safe_upgrade || :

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
%{python3_sitelib}/sos/report/plugins/*

%files dkms
%{source_folder}
