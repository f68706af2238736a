# A fresh Debian in the folder `root`, and the README's commands in it. Load `common` first.
# shellcheck shell=bash disable=SC2154 # variables pass between bats and the tests

TREE=$(realpath "$BATS_TEST_DIRNAME/../..")

# bootstrap SUITE FOLDER: it trusts this machine's certificates and has its names, since mirrors
# may need both.
bootstrap() {
    unshare --mount --propagation private debootstrap --variant=minbase "$1" "$2" >debootstrap.log
    cp /etc/hosts /etc/resolv.conf "$2/etc"
    cp -r /usr/local/share/ca-certificates "$2/usr/local/share"
}

in_root() {
    "$BATS_TEST_DIRNAME/in-root" "$PWD/root" "$1"
}

# What is committed comes to be in /root/oplog.
clone() {
    git clone --quiet --bare "$TREE" root/srv/oplog.git
    in_root 'apt-get -qq install --no-install-recommends git make
        git clone --quiet file:///srv/oplog.git'
}

assert_make_demo() {
    run -0 in_root 'make -C oplog demo'
    assert_equal "$(grep -c '^oplog-bpf: .*nothing lost' <<<"$output")" 2
    assert_contains "$output" "different: axpy at Demo.java"
}

# ONLY chooses its suites.
assert_make_test() {
    run in_root "make -C oplog test ONLY=$(printf %q "${ONLY-}")"
    grep -E '^(FAILED|SKIPPED|[0-9]+ passed)' <<<"$output" | sed 's/^/# /' >&3
    assert_equal "$status" 0
}
