#!/usr/bin/env bats
# oplog-bpf as ordinary users type it: `sudoer` may use sudo, and `commoner` may not.

load ../lib/common
load ../lib/machine

SUDOER_ID=61234
COMMONER_ID=61235
CAPABLE=commoner:+bpf,+perfmon,+sys_ptrace

stage_accounts() {
    mkdir etc
    cp /etc/passwd /etc/group etc
    echo 'root:*:19000::::::' >etc/shadow
    for account in "sudoer:$SUDOER_ID" "commoner:$COMMONER_ID"; do
        user=${account%:*} id=${account#*:}
        echo "$user:x:$id:$id::$STAGE/home:/bin/sh" >>etc/passwd
        echo "$user:x:$id:" >>etc/group
        echo "$user:*:19000::::::" >>etc/shadow
    done
    # As strict about the environment as Debian's, but it leaves no trace outside the namespace.
    cat >etc/sudoers <<SUDOERS
Defaults env_reset, use_pty, secure_path="$STAGE/bin:/usr/sbin:/usr/bin:/sbin:/bin"
Defaults !fqdn, !syslog, !mail_no_user, !lecture, timestamp_timeout=0
sudoer ALL = (ALL:ALL) NOPASSWD: ALL
SUDOERS
    chmod 440 etc/sudoers
    "${AS_ROOT[@]}" chown -R root:root etc
}

# The checkout and bats's folders may be closed to other users, so they get copies.
stage() {
    STAGE=$(mktemp -d /tmp/oplog-users.XXXXXX)
    export STAGE
    cd "$STAGE" || return
    mkdir -p bin home/lib
    cp "$PROGRAMS/oplog-bpf" bin
    ln -s "$(realpath "$(command -v "$JAVA")")" bin/java
    cp "$JARS"/*.jar home/lib
    (cd home && printf 'Class-Path:' && printf '  %s\n' lib/*) >manifest
    jar -cfme home/app.jar manifest Prompted -C "$CLASSES" Prompted.class
    chmod -R a+rX .
    chmod 1777 home
    stage_accounts
}

setup_file() {
    prepare stage
}

teardown_file() {
    [[ ! ${STAGE-} ]] || "${AS_ROOT[@]}" rm -rf "$STAGE" /tmp/hsperfdata_{sudoer,commoner}
}

setup() {
    need_root
    cd "$BATS_TEST_TMPDIR" || return
    "${AS_ROOT[@]}" unshare --mount true || skip "needs a mount namespace"
    AS=("${AS_ROOT[@]}" "$BATS_TEST_DIRNAME/as-user" "$STAGE")
    "${AS[@]}" sudoer test -x "$STAGE/bin/java" || skip "other users cannot run $JAVA"
}

# take LOG NAME [ID]: checks that a log is the sudoer's alone, or ID's, and copies it to NAME.db.
take() {
    local id=${3:-$SUDOER_ID}
    assert_equal "$(stat -c '%u %g %a' "$STAGE/home/$1")" "$id $id 600"
    "${AS_ROOT[@]}" cat "$STAGE/home/$1" >"$2.db"
}

@test "oplog-bpf -- java -jar app.jar keeps the user, environment, input and exit status" {
    capture app "${AS[@]}" sudoer OMP_NUM_THREADS=3 oplog-bpf -- java -jar app.jar 7 <<<"20 22"
    assert_exit app 7
    assert_equal "$(<app.out)" $'user sudoer threads 3\ntotal 20\ntotal 42'
    take oplog.db app
    assert_complete app
    assert_equal "$(ops app 'map(.outputs[0].values[])')" '[20,42]'
    assert_equal "$(sql app "SELECT value FROM environment WHERE name = 'OMP_NUM_THREADS'")" 3
}

@test "under sudo the command still runs as the calling user" {
    capture id "${AS[@]}" sudoer sudo oplog-bpf -o id.db -- id
    assert_exit id 0
    assert_equal "$(<id.out)" \
        "uid=$SUDOER_ID(sudoer) gid=$SUDOER_ID(sudoer) groups=$SUDOER_ID(sudoer)"
    take id.db id
}

@test "sudo oplog-bpf -p PID records until Ctrl-C, and the JVM runs on" {
    start jvm "${AS[@]}" sudoer sh -c 'echo $$ && exec java -jar app.jar'
    tell jvm 1
    await jvm.out "total 1"
    start attached "${AS[@]}" sudoer sudo oplog-bpf -o attached.db -p "$(head -n 1 jvm.out)"
    await attached.err recording
    tell jvm "10 100"
    await jvm.out "total 111"
    signal attached INT
    finish attached
    tell jvm 1000
    finish jvm

    assert_exit attached 0
    assert_exit jvm 0
    assert_contains "$(<jvm.out)" "total 1111"
    take attached.db attached
    assert_complete attached
    assert_equal "$(ops attached 'map(.outputs[0].values[])')" '[11,111]'
    assert_equal "$(sql attached 'SELECT ending FROM run')" stopped
}

@test "sources are read as the user who names them: the caller, or the JVM's own" {
    local sources=$STAGE/sources
    mkdir -m 755 "$sources" "$sources"/{given,named}
    for folder in given named; do
        for owner in 0 $SUDOER_ID $COMMONER_ID; do
            "${AS_ROOT[@]}" install -m 600 -o "$owner" /dev/null "$sources/$folder/$folder$owner.java"
        done
    done
    capture app "${AS[@]}" sudoer oplog-bpf -o sources.db --source "$sources/given" -- \
        sudo -u commoner java -DsourceCodeIndexerPath=../sources/named -jar app.jar <<<1
    assert_exit app 0
    take sources.db app
    assert_equal "$(sql app 'SELECT class FROM source_file ORDER BY 1')" \
        "given$SUDOER_ID"$'\n'"named$COMMONER_ID"
    assert_contains "$(<app.err)" "named0.java: Permission denied"
}

@test "a log is not written where only root could write it" {
    capture it "${AS[@]}" sudoer oplog-bpf -o "$STAGE/etc/oplog.db" -- true
    assert_refused it oplog-bpf "Permission denied"
    capture it "${AS[@]}" sudoer sudo oplog-bpf -o "$STAGE/etc/oplog.db" -- true
    assert_refused it oplog-bpf "Permission denied"
    [[ ! -e $STAGE/etc/oplog.db ]]
}

@test "a root that cannot take the caller's rights writes no log with its own" {
    capture it "${AS_ROOT[@]}" setpriv --bounding-set -setuid env SUDO_UID=$SUDOER_ID \
        SUDO_GID=$SUDOER_ID "$PROGRAMS/oplog-bpf" -o it.db --duration 1s -p $$
    assert_refused it oplog-bpf "cannot open files as user $SUDOER_ID"
    [[ ! -e it.db ]]
}

@test "no privilege, and no sudo installed, is one line" {
    capture it "${AS[@]}" commoner "PATH=$STAGE/bin" oplog-bpf -o refused.db -- java -version
    assert_refused it oplog-bpf sudo
}

@test "no privilege, and sudo refuses, is one line" {
    # With a terminal, sudo would wait for a password.
    capture it "${AS[@]}" commoner setsid --wait oplog-bpf -o refused.db -- java -version
    assert_refused it oplog-bpf sudo
}

# assert_keeps_terminal [sudo]
assert_keeps_terminal() {
    on_terminal it "exec $* oplog-bpf -o terminal.db -- \
        sh -c 'test -t 0 && test -t 1 && : </dev/tty && exec java -jar app.jar'" "${AS[@]}" sudoer
    await it.out "user sudoer"
    assert_interruptible it
    take terminal.db it
    cp it.out it.err
    assert_totals it '[20,42]'
}

@test "the command keeps its terminal and Ctrl-C while the recorder goes through sudo" {
    assert_keeps_terminal
}

@test "the command has a terminal and Ctrl-C with sudo in front" {
    assert_keeps_terminal sudo
}

# assert_attaches JVM_USER RECORDER_USER RECORDER_ID [sudo]
assert_attaches() {
    start jvm "${AS[@]}" "$1" sh -c \
        "echo \$\$ && exec java -Dorg.bytedeco.javacpp.cachedir=$STAGE/home/cache-$1 -jar app.jar"
    await jvm.out "user $1"
    start it "${AS[@]}" "$2" "${@:4}" oplog-bpf -o "of-$1.db" -p "$(head -n 1 jvm.out)"
    await it.err recording
    tell jvm "20 22"
    finish jvm
    finish it
    assert_exit it 0
    take "of-$1.db" it "$3"
    assert_totals it '[20,42]'
}

@test "attaching through sudo to a JVM of another user" {
    assert_attaches commoner sudoer "$SUDOER_ID" sudo
}

need_uprobe_multi() {
    printf '6.10\n%s\n' "$(uname -r)" | sort --version-sort --check=quiet ||
        skip "needs Linux 6.10: classic uprobes take CAP_SYS_ADMIN"
}

@test "CAP_BPF, CAP_PERFMON and CAP_SYS_PTRACE are enough to launch" {
    need_uprobe_multi
    capture it "${AS[@]}" "$CAPABLE" oplog-bpf -o capable.db -- \
        java "-Dorg.bytedeco.javacpp.cachedir=$STAGE/home/cache-commoner" -jar app.jar <<<"20 22"
    assert_exit it 0
    take capable.db it "$COMMONER_ID"
    assert_totals it '[20,42]'
}

@test "CAP_BPF, CAP_PERFMON and CAP_SYS_PTRACE are enough to attach to a JVM of another user" {
    need_uprobe_multi
    assert_attaches sudoer "$CAPABLE" "$COMMONER_ID"
}

@test "--check passes for a user of sudo" {
    capture it "${AS[@]}" sudoer oplog-bpf --check
    assert_exit it 0
    assert_equal "$(verdicts it)" "ok kernel, ok btf, ok privileges, ok probes"
}

@test "--check tells a user with no privilege and no sudo what is needed" {
    capture it "${AS[@]}" commoner "PATH=$STAGE/bin" oplog-bpf --check
    assert_exit it 1
    assert_contains "$(verdicts it)" "ok kernel, ok btf, FAILED privileges"
    assert_contains "$(grep '^FAILED *privileges' it.out)" CAP_BPF
}
