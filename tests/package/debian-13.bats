#!/usr/bin/env bats
# The README's two commands, in a minimal Debian 13. Its root stays in FOLDER, for in-root to enter.

load ../e2e/lib/common
load root

setup_file() {
    ((EUID == 0)) || return 0
    mkdir -p "$FOLDER"
    cd "$FOLDER" || return
    rm -rf --one-file-system root
    bootstrap trixie root
    in_root 'apt-get -qq update'
    clone
}

setup() {
    ((EUID == 0)) || skip "needs root"
    cd "$FOLDER" || return
    assert_contains "$(<root/etc/debian_version)" 13.
}

@test "make demo builds oplog, records two JVMs and compares them" {
    assert_make_demo
}

@test "make test passes" {
    assert_make_test
}
