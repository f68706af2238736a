#!/usr/bin/env bats
# A kernel is judged by what it can do. Here it has another number, and other_kernel.c's faults.

load ../lib/common
load ../lib/machine

setup_file() {
    cc -shared -fPIC -o "$BATS_FILE_TMPDIR/other_kernel.so" "$BATS_TEST_DIRNAME/other_kernel.c"
}

setup() {
    need_root
    need_namespaces
    cd "$BATS_TEST_TMPDIR" || return
}

# on_kernel RELEASE FAULT ARGUMENT...: captures oplog-bpf.
on_kernel() {
    echo "$1" >release
    capture it "${COVERED[@]}" release "$OS_RELEASE" env KERNEL_FAULT="$2" \
        LD_PRELOAD="$BATS_FILE_TMPDIR/other_kernel.so" "$PROGRAMS/oplog-bpf" "${@:3}"
    "${AS_ROOT[@]}" chown -R "$EUID" .
}

@test "a kernel with an old number and the features passes the check" {
    on_kernel 5.14.0-503.el9 none --check
    assert_exit it 0
    assert_equal "$(verdicts it)" "ok kernel, ok btf, ok privileges, ok probes"
}

@test "the check names the feature that a kernel with a new number lacks" {
    on_kernel 6.8.0 sleepable --check
    assert_exit it 1
    assert_contains "$(head -n 1 it.out)" "FAILED kernel     Linux 6.8.0 lacks sleepable uprobes; "
}

@test "a recording names it too, and starts nothing" {
    on_kernel 6.8.0 loop -o it.db -- touch started
    assert_refused it oplog-bpf "Linux 6.8.0 lacks bpf_loop; boot a distribution's 6.1 or later"
    [[ ! -e started ]]
}

# check_under_seccomp RELEASE FAULT: prints the verdict on a filtered process.
check_under_seccomp() {
    on_kernel "$1" "$2" --check -p "${PIDS[other]}"
    grep -E '^\w+ +process' it.out
}

@test "the check tries a return probe under seccomp, and goes by the number only if it cannot" {
    start other "$PYTHON" "$BATS_TEST_DIRNAME/with_seccomp.py" cat
    tell other filtered
    await other.out filtered
    assert_contains "$(check_under_seccomp 6.14.0 seccomp)" "a return probe would kill it"
    assert_contains "$(check_under_seccomp 6.13.2 no-filter)" "a return probe may kill it"
    assert_contains "$(check_under_seccomp 6.13.3 no-filter)" "can be read and probed"
}

# record_under_seccomp RELEASE FAULT
record_under_seccomp() {
    on_kernel "$1" "$2" -o it.db -- \
        "$PYTHON" "$BATS_TEST_DIRNAME/with_seccomp.py" "${JVM[@]}" Prompted <<<"20 22"
    assert_exit it 0
    assert_contains "$(<it.out)" "total 42"
}

@test "a JVM under seccomp is left alone by a kernel whose uretprobes would kill it" {
    record_under_seccomp 6.14.0 seccomp
    assert_contains "$(<it.err)" seccomp
    assert_equal "$(sql it 'SELECT count(*) FROM op')" 0
    assert_equal "$(sql it 'SELECT kind FROM loss')" process
}

@test "a JVM under seccomp is recorded by a kernel that has the fix, whatever its number" {
    record_under_seccomp 6.12.0-55.el10 none
    assert_totals it '[20,42]'
}

@test "only root can make a recording with classic uprobes wait its turn" {
    mkdir run
    record=("${COVERED[@]}" run /run "$PROGRAMS/oplog-bpf" --classic-uprobes)
    capture it flock --shared /sys/kernel/btf/vmlinux "${record[@]}" -o first.db -- true
    assert_exit it 0
    run -1 grep waiting it.err
    assert_equal "$(stat --format '%U %a' run/oplog-bpf.lock)" "root 600"

    start earlier "${AS_ROOT[@]}" flock --shared run/oplog-bpf.lock cat
    tell earlier locked
    await earlier.out locked
    start later "${record[@]}" -o later.db -- true
    await later.err "waiting while an earlier oplog-bpf"
    finish earlier
    finish later
    assert_exit later 0
}
