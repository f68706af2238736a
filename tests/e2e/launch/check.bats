#!/usr/bin/env bats
# oplog-bpf --check. What it tells users without privilege is in users.bats.

load ../lib/common
load ../lib/machine

MACHINE_IS_OK="ok kernel, ok btf, ok privileges, ok probes"

setup() {
    need_root
    cd "$BATS_TEST_TMPDIR" || return
}

# finding TOPIC
finding() {
    grep -E "^(ok|FAILED) +$1" it.out
}

@test "a machine that can record passes, and no log is made" {
    capture it oplog-bpf --check
    assert_exit it 0
    assert_equal "$(verdicts it)" "$MACHINE_IS_OK"
    assert_contains "$(finding kernel)" "$(uname -r)"
    assert_empty "$(<it.err)"
    [[ ! -e oplog.db ]]
}

@test "a kernel without BTF fails, and its option is named" {
    need_namespaces
    mkdir empty
    capture it "${COVERED[@]}" empty /sys/kernel/btf "$PROGRAMS/oplog-bpf" --check
    assert_exit it 1
    assert_contains "$(verdicts it)" "ok kernel, FAILED btf"
    assert_contains "$(finding btf)" CONFIG_DEBUG_INFO_BTF
}

@test "a JVM with libnd4j passes, with its JDK and release, and runs on" {
    start jvm "${JVM[@]}" Prompted
    await jvm.out user
    capture it oplog-bpf --check -p "${PIDS[jvm]}"
    assert_exit it 0
    assert_equal "$(verdicts it)" "$MACHINE_IS_OK, ok process, ok jvm, ok libnd4j"
    version=$("$JAVA" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.vm.version = //p')
    assert_contains "$(finding jvm)" "$version"
    assert_contains "$(finding libnd4j)" "$RELEASE"
    tell jvm 42
    await jvm.out "total 42"
}

@test "a JVM without libnd4j fails on that alone" {
    start jvm "${JVM[@]}" Late
    await jvm.out started
    capture it oplog-bpf --check -p "${PIDS[jvm]}"
    signal jvm TERM
    assert_exit it 1
    assert_equal "$(verdicts it)" "$MACHINE_IS_OK, ok process, ok jvm, FAILED libnd4j"
    assert_contains "$(finding libnd4j)" waits
}

@test "a process that is no JVM fails" {
    start other cat
    capture it oplog-bpf --check -p "${PIDS[other]}"
    assert_exit it 1
    assert_equal "$(verdicts it)" "$MACHINE_IS_OK, ok process, FAILED jvm, FAILED libnd4j"
    assert_contains "$(finding jvm)" jps
}

@test "a pid that does not exist is refused" {
    capture it oplog-bpf --check -p "$(sh -c 'echo $$')"
    assert_refused it oplog-bpf "no process"
}
