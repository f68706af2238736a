#!/usr/bin/env bats
# oplog as a new user gets it. Each test has its own copy of a minimal Debian 12.

load ../e2e/lib/common
load root

setup_file() {
    ((EUID == 0)) || return 0
    cd "$BATS_FILE_TMPDIR" || return
    bootstrap bookworm fresh
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

new_root() {
    ((EUID == 0)) || skip "needs root"
    cp -a "$BATS_FILE_TMPDIR/fresh" root
    in_root 'apt-get -qq update'
}

# Records the demo on two releases, as a user with sudo, and uses the other four programs on that.
assert_main_job() {
    mkdir root/srv/job
    cp -r "$ALL_JARS"/{beta7,M1.1} "$TREE/examples/Demo.java" root/srv/job
    javac --release 11 -proc:none -cp "$ALL_JARS/beta7/*" -d root/srv/job "$TREE/examples/Demo.java"
    in_root 'useradd --create-home user; chown -R user /srv/job; echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'
    # shellcheck disable=SC2016 # the user's shell expands it
    printf '%s\n' 'set -e; cd /srv/job
        for release in beta7 M1.1; do
            oplog-bpf -o $release.db -- java -cp ".:$release/*" Demo
            oplog-index $release.db Demo.java
        done
        oplog M1.1.db info
        oplog-export --format jsonl --op axpy M1.1.db | grep -c axpy
        printf "break op axpy\nrun java -cp .:M1.1/* Demo\ndelete\ncontinue\n" | oplog
        oplog-compare beta7.db M1.1.db' >root/srv/job/main
    run -1 in_root 'su - user -c "bash /srv/job/main"'
    assert_contains "$output" "different: axpy at Demo.java"
    assert_contains "$output" "net.fit(inputs, answers);"
    assert_contains "$output" "Breakpoint 1, before op"
    assert_equal "$(grep -c '^oplog-bpf: .*nothing lost' <<<"$output")" 3
}

@test "the package passes lintian" {
    lintian --fail-on error,warning --allow-root "$DEB"
}

@test "installed from the package, with no compiler, the five programs do the main job" {
    new_root
    cp "$DEB" root/root/oplog.deb
    # shellcheck disable=SC2016 # the root's shell expands it
    in_root 'apt-get -qq install --no-install-recommends ./oplog.deb
        for program in /usr/bin/oplog*; do $program --version; done
        apt-get -qq install --no-install-recommends default-jre-headless sudo
        if command -v cc gcc clang javac; then exit 1; fi'
    assert_main_job
    in_root 'apt-get -qq purge oplog'
    assert_empty "$(find root/usr -name '*oplog*')"
}

@test "from a clone, make demo works, and so do the installed programs without the clone" {
    new_root
    clone
    assert_make_demo
    in_root 'make -C oplog install; rm -r oplog; apt-get -qq install sudo'
    assert_main_job
}

@test "from a clone, make test works" {
    new_root
    clone
    assert_make_test
}
