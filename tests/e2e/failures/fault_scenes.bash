# What happens to the recordings that faults.bats judges. Each scene has one JVM, and leaves
# NAME.db, NAME.err and NAME.status for each recording, and Java's own account in NAME.java.
# shellcheck shell=bash disable=SC2034,SC2154 # variables pass between bats and the tests

MEBIBYTE=262144 # floats
# Each op sends its array twice, so these overflow the ring three times over.
FLOOD="add 1 1 $MEBIBYTE 100"
STREAM="add 1 2 4 0"
ATTACHERS=5 ATTACHES_EACH=10

# Bats ignores failures inside `in_pairs`, so a scene that goes wrong runs to its end.
play() {
    trap end_background EXIT
    "scene_$1" >"$1.scene" 2>&1
}

# launch NAME [OPTION...]: records a Load that exits with status 7. Sets LOAD to its name.
launch() {
    LOAD=$1
    start "$1" "${WRAPPER[@]}" "$PROGRAMS/oplog-bpf" -o "$1.db" "${@:2}" -- \
        sh -c '"$@" && exit 7' - "${JVM[@]}" -Dorg.bytedeco.javacpp.maxbytes=0 Load
    await "$1.out" ready
}

start_load() {
    LOAD=$1
    start "$1" "${JVM[@]}" Load
    await "$1.out" ready
}

# work NAME WORK: has the Load do it. Steps of one recording need names that start alike.
work() {
    tell "$LOAD" "$1 $2"
    await "$LOAD.out" "$1 done"
    grep "^$1 done" "$LOAD.out" >>"${1%%.*}.java"
}

logged_ops() {
    sql "$1" 'SELECT count(*) FROM op'
}

has_logged() {
    (($(logged_ops "$1") >= $2))
}

ops_so_far() {
    awk -v name="$1" '$1 == name && $2 == "at" { ops = $3 } END { print ops + 0 }' "$LOAD.out"
}

has_run() {
    (($(ops_so_far "$1") >= $2))
}

# Starts ops that go on until `end_stream`, and keeps in NAME.before how many the log has shown.
begin_stream() {
    tell "$LOAD" "$1 $STREAM"
    eventually has_logged "$1" 1000
    logged_ops "$1" >"$1.before"
}

end_stream() {
    eventually has_run "$1" $(($(ops_so_far "$1") + 20000))
    tell "$LOAD" enough
    await "$LOAD.out" "$1 done"
    grep "^$1 done" "$LOAD.out" >"$1.java"
}

signal_recorder() {
    "${AS_ROOT[@]}" kill "-$2" "$(recorder_of "$1")"
}

interrupt() {
    signal "$1" INT
    finish "$1"
}

# slow_disk NAME SECONDS_A_WRITE: until `finish NAME-disk`.
slow_disk() {
    start "$1-disk" "${AS_ROOT[@]}" "$PYTHON" "$BATS_TEST_DIRNAME/slow_disk.py" \
        "$(recorder_of "$1")" oplog-collect "$2"
    await "$1-disk.out" slowing
}

# Runs a few more ops once the recorder has worked off the flood that filled its ring.
recover() {
    eventually has_logged "$1" 20
    work "$1.after" "add 1 1 4 50"
}

scene_signals() {
    start_load signals
    attach interrupted signals
    begin_stream interrupted
    interrupt interrupted
    end_stream interrupted

    attach killed signals
    begin_stream killed
    signal_recorder killed KILL
    end_stream killed
    finish killed

    # The first op of the flood waits for its new stack, and the kill may well come meanwhile.
    attach holding signals
    work holding.before "add 1 1 4 50"
    eventually has_logged holding 50
    logged_ops holding >holding.before
    signal_recorder holding STOP
    tell signals "holding.sum sum $((100 * MEBIBYTE))"
    sleep 0.3
    signal_recorder holding KILL
    work holding.flood "$FLOOD"
    grep "^holding.sum done" signals.out >>holding.java
    finish holding

    attach continued signals --values summary
    signal_recorder continued STOP
    work continued.flood "$FLOOD"
    signal_recorder continued CONT
    recover continued
    interrupt continued
}

scene_disks() {
    start_load disks
    start limited "${AS_ROOT[@]}" prlimit --fsize=$((24 << 20)) \
        "$PROGRAMS/oplog-bpf" -o limited.db -p "${PIDS[disks]}"
    await limited.err recording
    work limited "$FLOOD"
    finish limited

    # At 3 MB/s each commit takes several times as long as a stall may, and the ring is full.
    attach slow disks
    slow_disk slow 0.01
    tell disks "slow $FLOOD"
    sleep 5
    finish slow-disk
    await disks.out "slow done"
    grep "^slow done" disks.out >slow.java
    interrupt slow

    attach first disks
    attach second disks
    work first "add 1 4 4 2000"
    cp first.java second.java
    interrupt first
    work second "add 1 1 4 500"
    finish disks
    finish second
}

scene_launch_killed() {
    launch launch-killed
    begin_stream launch-killed
    signal_recorder launch-killed KILL
    end_stream launch-killed
    finish launch-killed
}

scene_launch_stopped() {
    launch launch-stopped --values summary
    signal_recorder launch-stopped STOP
    work launch-stopped.flood "$FLOOD"
    signal_recorder launch-stopped CONT
    recover launch-stopped
    finish launch-stopped
}

scene_impatient() {
    local recorder
    start impatient oplog-bpf -o impatient.db -- sh -c 'echo $$ && read -r _; exit 7'
    eventually test -s impatient.out
    recorder=$(recorder_of impatient)
    "${AS_ROOT[@]}" kill -STOP "$recorder"
    tell impatient go
    eventually test ! -e "/proc/$(<impatient.out)"
    eventually has_ended_or_is_interrupted impatient
    finish impatient
    "${AS_ROOT[@]}" kill -CONT "$recorder"
    await impatient.err "holds no ops"
}

has_ended_or_is_interrupted() {
    has_ended "$1" || { signal "$1" INT && false; }
}

scene_front_killed() {
    launch front-killed
    begin_stream front-killed
    signal front-killed KILL
    await front-killed.err next:
    end_stream front-killed
    finish front-killed
}

scene_stalled() {
    launch stalled
    slow_disk stalled 100
    work stalled.flood "$FLOOD"
    finish stalled-disk
    recover stalled
    finish stalled
}

# The log is read where it lies, on the disk that is still full, and then copied out.
scene_full() {
    mkdir disk
    # shellcheck disable=SC2016 # the inner shell expands them
    WRAPPER=("${AS_ROOT[@]}" unshare --mount --propagation private sh -c '
        mount -t tmpfs -o size=30m tmpfs disk && cd disk || exit
        "$@"
        status=$?
        "${1%-bpf}" full.db info >../full.info 2>&1
        cp -p full.db* ..
        exit $status' -)
    launch full
    work full "$FLOOD"
    finish full
}

scene_crowd() {
    launch crowd
    work crowd.eight "add 1 8 4 10000"
    work crowd.brief "add 500 6 4 2"
    finish crowd
}

scene_pinned() {
    WRAPPER=(taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)")
    launch pinned --values summary
    work pinned.eight "add 1 8 4 1000"
    work pinned.flood "add 1 8 $MEBIBYTE 25"
    finish pinned
}

scene_large() {
    launch large
    work large "sum $((1024 * MEBIBYTE))"
    finish large
    oplog large.db print 0 'in0[999999::1000000]' --json >large.marks
}

# Most of a short recording's time is the kernel's wait to detach, so several take turns at once.
scene_visits() {
    local lane visit lanes=()
    attaches_quickly || return
    start rounds "${JVM[@]}" Rounds
    await rounds.out ready
    for ((lane = 0; lane < ATTACHERS; lane++)); do
        for ((visit = 0; visit < ATTACHES_EACH; visit++)); do
            capture "visit-$lane-$visit" "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" \
                -o "visit-$lane-$visit.db" --duration 200ms -p "${PIDS[rounds]}"
        done &
        lanes+=($!)
    done
    wait "${lanes[@]}"
    tell rounds enough
    finish rounds
}

attaches_quickly() {
    [[ $(oplog-bpf --check 2>&1) == *uprobe_multi* ]]
}

# A launch does not pass on the recorder's status, and leaks are reported after it has returned.
scene_sanitized() {
    start awkward "${JVM[@]}" witness.Awkward sanitized.seen wait
    await awkward.out ready
    start sanitized "${AS_ROOT[@]}" env G_SLICE=always-malloc \
        ASAN_OPTIONS=allocator_may_return_null=1 "$PROGRAMS/sanitized/oplog-bpf" -o sanitized.db \
        --source "$REPO/tests/java/witness" -p "${PIDS[awkward]}"
    await sanitized.err recording
    tell awkward go
    finish awkward
    finish sanitized
    judge sanitized
}
