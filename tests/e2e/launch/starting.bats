#!/usr/bin/env bats
# However a JVM is started, its ops are recorded, and the command notices nothing.
# shellcheck disable=SC2016 # inner shells expand these
# Starts early: it is among the longest.

load ../lib/common
load ../lib/machine

setup() {
    need_root
    cd "$BATS_TEST_TMPDIR" || return
}

# A recorder goes on removing its classic probes for a minute after it has closed its log, and the
# kernel lets nobody add one meanwhile. So the two tests that use them are far apart.
await_classic_recorders() {
    local deadline=$((SECONDS + 120))
    while pgrep --full '^\S*oplog-bpf .*--classic-uprobes' >/dev/null; do
        ((SECONDS < deadline)) || { echo "another recorder still has classic probes" && return 1; }
        sleep 0.5
    done
}

@test "--classic-uprobes, attached" {
    await_classic_recorders
    start jvm "${JVM[@]}" Prompted
    await jvm.out user
    attach it jvm --classic-uprobes
    # Each classic probe is a perf event of the recorder's.
    recorder=$(pgrep --newest --full -- "-o it.db --classic-uprobes -p ${PIDS[jvm]}\$")
    assert_contains "$("${AS_ROOT[@]}" ls -l "/proc/$recorder/fd")" perf_event
    tell jvm "20 22"
    finish jvm
    await it.err "the log is closed"
    # It ends by itself during the next tests.
    unset 'PIDS[it]'
    assert_totals it '[20,42]'
}

@test "through shell scripts" {
    printf '#!/bin/sh\n./inner "$@" | cat\n' >outer
    printf '#!/usr/bin/env bash\ncd / && exec "$@" Counter\n' >inner
    chmod +x outer inner
    capture it oplog-bpf -o it.db -- ./outer "${JVM[@]}"
    assert_counter it
}

@test "through Maven, in a JVM that Surefire forks" {
    cp -r "$REPO"/tests/maven/* .
    export MAVEN_OPTS=-XX:TieredStopAtLevel=1
    capture it oplog-bpf -o it.db -- mvn --batch-mode --quiet -Djavacpp.platform=linux-x86_64 test
    assert_exit it 0 || { cat it.out && false; }
    assert_complete it
    assert_equal "$(ops it 'map([.outputs[0].values[], .caller.method, .caller.line])')" \
        "[[42,\"adds\",$(grep -n addi src/test/java/AddTest.java | cut -d: -f1)]]"
    assert_equal "$(ops it '.[].stack[-1].class')" org.apache.maven.surefire.booter.ForkedBooter
    assert_equal "$(ops it '.[].scope.test')" AddTest.adds
}

@test "two JVMs at once, on one cold JavaCPP cache, into one log" {
    # Neither reads a number until both have loaded ND4J.
    cat >both <<'SCRIPT'
numbers() {
    until [ -s first.out ] && [ -s second.out ]; do sleep 0.1; done
    yes -- "$1" | head -n 200
}
numbers 1 | "$@" >first.out &
numbers -1 | "$@" >second.out
wait
SCRIPT
    capture it oplog-bpf -o it.db -- sh both \
        "${JVM[@]}" "-Dorg.bytedeco.javacpp.cachedir=$PWD/cache" Prompted
    assert_exit it 0
    assert_complete it
    [[ $(find cache -name libnd4jcpu.so) ]]
    assert_equal "$(ops it 'group_by(.pid) | map(map(.outputs[0].values[])) | sort')" \
        "[[$(seq -s, -1 -1 -200)],[$(seq -s, 200)]]"
}

@test "a JVM that its script leaves in the background" {
    start it oplog-bpf -o it.db -- sh -c \
        'exec 4<&0; "$@" <&4 & until grep -q user it.out; do sleep 0.1; done; echo $$ >pid; exit 5' \
        - "${JVM[@]}" Prompted
    eventually test -s pid
    eventually test ! -e "/proc/$(<pid)"
    tell it "20 22"
    finish it
    assert_exit it 5
    assert_totals it '[20,42]'
    assert_equal "$(sql it 'SELECT ending FROM run')" finished
}

@test "a JVM that is only starting when its script ends" {
    capture it oplog-bpf -o it.db -- sh -c '"$@" &' - "${JVM[@]}" Counter
    assert_counter it
}

@test "a JVM in its own PID namespace" {
    need_namespaces
    capture it oplog-bpf -o it.db -- "${AS_ROOT[@]}" unshare --pid --fork --mount-proc \
        "${JVM[@]}" Counter
    assert_counter it
}

@test "a JVM in its own mount namespace, with libnd4j on a private tmpfs" {
    need_namespaces
    mkdir cache
    capture it oplog-bpf -o it.db -- "${AS_ROOT[@]}" unshare --mount --propagation private \
        sh -c 'mount -t tmpfs cache cache && "$@" && find cache -name libnd4jcpu.so' - \
        "${JVM[@]}" "-Dorg.bytedeco.javacpp.cachedir=$PWD/cache" Counter
    assert_counter it
    assert_contains "$(<it.out)" libnd4jcpu.so
    assert_empty "$(ls -A cache)"
}

# assert_records_in_pid_namespace [UNSHARE_OPTION]: it both launches and attaches there.
assert_records_in_pid_namespace() {
    local inside=("${AS_ROOT[@]}" unshare --pid --kill-child "$@")
    need_namespaces
    capture launched "${inside[@]}" "$PROGRAMS/oplog-bpf" -o launched.db -- \
        sh -c '"$@" & echo $! && wait' - "${JVM[@]}" Counter
    assert_counter launched
    assert_equal "$(sql launched 'SELECT pid FROM process')" "$(<launched.out)"

    start attached "${inside[@]}" sh -c 'exec 4<&0; "$@" <&4 &
        until grep -q user attached.out; do sleep 0.1; done; "$0" -o attached.db -p $!' \
        "$PROGRAMS/oplog-bpf" "${JVM[@]}" Prompted
    await attached.err recording
    tell attached "20 22"
    finish attached
    assert_exit attached 0
    assert_totals attached '[20,42]'
}

@test "the recorder in a PID namespace with its own /proc" {
    assert_records_in_pid_namespace --mount-proc
}

@test "the recorder in a PID namespace with the host's /proc" {
    assert_records_in_pid_namespace
}

@test "attaching before libnd4j is loaded waits for it, and gets the first op" {
    start jvm "${JVM[@]}" Late
    await jvm.out started
    attach it jvm
    await it.err waiting
    tell jvm go
    finish jvm
    finish it
    assert_counter it
}

@test "the command keeps its terminal, and Ctrl-C there goes to it" {
    on_terminal it "tty && exec oplog-bpf -o it.db -- \
        sh -c 'tty && : </dev/tty && exec \"\$@\"' - ${JVM[*]@Q} Prompted"
    assert_interruptible it
    assert_equal "$(grep '^/dev/pts/' it.out | uniq -c | awk '{print $1}')" 2
    cp it.out it.err
    assert_totals it '[20,42]'
}

@test "a command that handles Ctrl-C gets it once, and is still recorded afterwards" {
    cat >patient <<'SCRIPT'
trap 'echo interrupted' INT
echo listening
until [ "$word" = go ]; do read -r word; done
"$@"
SCRIPT
    on_terminal it "exec oplog-bpf -o it.db -- sh patient ${JVM[*]@Q} Counter"
    await it.out listening
    type_ctrl_c it
    await it.out interrupted
    tell it go
    finish it
    assert_equal "$(grep -c interrupted it.out)" 1
    cp it.out it.err
    assert_counter it
}

@test "SIGTERM to oplog-bpf goes to the command, whose exit status comes back" {
    start it oplog-bpf -o it.db -- "${JVM[@]}" Prompted
    tell it "20 22"
    await it.out "total 42"
    signal it TERM
    eventually has_ended it
    finish it
    assert_exit it $((128 + $(kill -l TERM)))
    assert_totals it '[20,42]'
    assert_equal "$(sql it 'SELECT ending, exit_status FROM run')" "finished|$(<it.status)"
}

@test "the command starts with the signal mask, ignored signals and descriptors of its caller" {
    show=(sh -c 'grep -E "^Sig(Blk|Ign)" /proc/self/status && ls /proc/self/fd')
    capture plain env --ignore-signal=HUP,PIPE --block-signal=USR1 "${show[@]}"
    capture it env --ignore-signal=HUP,PIPE --block-signal=USR1 oplog-bpf -o it.db -- "${show[@]}"
    assert_exit it 0
    assert_equal "$(<it.out)" "$(<plain.out)"
}

@test "--classic-uprobes, launched, sees all that the other kind does" {
    await_classic_recorders
    use beta6
    record it --classic-uprobes -- Train mlp 2
    assert_complete it
    # Nine ops make the weights, and one the updater's state.
    assert_equal "$(ops it '[length, (map(select(.op == "cblas_sgemm")) | length)]')" \
        "[$((10 + 2 * 56)),$((2 * 12))]"
}
