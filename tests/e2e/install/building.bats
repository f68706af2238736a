#!/usr/bin/env bats
# Finding and installing bpftool, against stand-ins for Ubuntu's wrapper and for apt.

load ../lib/common
load ../lib/machine

TREE=$REPO

# program PATH SCRIPT
program() {
    mkdir -p "${1%/*}"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

setup() {
    need_root
    need_namespaces
    cd "$BATS_TEST_TMPDIR" || return
    program usr/sbin/bpftool 'echo "WARNING: bpftool not found for kernel" >&2; exit 2'
    program usr/sbin/apt-get 'echo "$*" >>apt.log'
    program usr/sbin/dpkg-query 'case "$*" in *bpftool) exit 1 ;; *) echo installed ;; esac'
}

# on_ubuntu COMMAND...: the wrapper stands in for this machine's own bpftool too.
on_ubuntu() {
    "${COVERED[@]}" usr/sbin/bpftool "$("$TREE/scripts/find-bpftool")" \
        env MAKEFLAGS= PATH="$PWD/usr/sbin:/usr/bin" "$@"
}

# installed_with PACKAGE...: what is installed where apt has only these as real packages.
installed_with() {
    program usr/sbin/apt-cache "case ' $* ' in *\" \$2 \"*) echo 'Version: 1' ;; esac"
    on_ubuntu "$TREE/scripts/install-packages" build
    sed -n 's/.* --no-install-recommends //p' apt.log
}

@test "past a wrapper that fails, the build takes the newest kernel's bpftool, and installs none" {
    program usr/lib/linux-tools/6.8.0-9-generic/bpftool true
    program usr/lib/linux-tools/6.8.0-31-generic/bpftool true
    run -0 on_ubuntu make -C "$TREE" --dry-run BUILD="$PWD/build" "$PWD/build/bpf/oplog.skel.h"
    assert_contains "$output" "linux-tools/6.8.0-31-generic/bpftool gen skeleton"
    on_ubuntu "$TREE/scripts/install-packages" build
    [[ ! -e apt.log ]]
}

@test "where bpftool is a virtual package, a kernel's tools are installed" {
    assert_equal "$(installed_with linux-tools-generic)" linux-tools-generic
}

@test "where bpftool is a real package, it is installed" {
    assert_equal "$(installed_with bpftool linux-tools-generic)" bpftool
}
