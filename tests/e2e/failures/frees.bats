#!/usr/bin/env bats
# Nothing that an op was given is freed because the recorder delayed it.
# RUNS and STOP_SECONDS make it a longer trial.
# Starts early: it is among the longest.

export BOTH_COMPILERS=1
load ../lib/common
load ../lib/machine

ulimit -c 0

# survives JDK [OPTION...]
survives() {
    use_jdk "$1"
    for _ in $(seq "${RUNS:-1}"); do
        record it "${@:2}" -- -Xmn32m CollectedArgument 600 4000
        assert_exit it 0 || { head -n 20 it.out && false; }
        assert_equal "$(<it.out)" "total 600.0"
        assert_complete it
    done
}

@test "an argument that dies while its op's inputs are copied, on JDK 17" {
    survives 17
}

@test "the same on JDK 8, where each free waits" {
    survives 8 --budget 200M
}

@test "the same on JDK 25, with calls traced" {
    [[ $(oplog-bpf --check 2>&1) == *uprobe_multi* ]] || skip "needs uprobe_multi"
    survives 25 --budget 200M --trace-calls 'NativeOpExecutioner::execBroadcast*'
}

# Each stop fills the ring, and is too short to count as the recorder's death.
@test "the same while its op waits for room in the ring" {
    start full oplog-bpf -o full.db --values summary -- "${JVM[@]}" -Xmn32m CollectedArgument 200 4000
    await full.err recording
    local recorder
    recorder=$(recorder_of full)
    while [[ ! -s full.out ]] && "${AS_ROOT[@]}" kill -STOP "$recorder"; do
        sleep 0.2
        "${AS_ROOT[@]}" kill -CONT "$recorder"
        sleep 0.1
    done
    finish full
    assert_exit full 0
    assert_equal "$(<full.out)" "total 200.0"
}

stopped_threads() {
    grep -ls 'tracing stop' "/proc/$(sql "$1" 'SELECT pid FROM process')"/task/*/status | wc -l
}

# The op's thread, one that would free, and the one that has met JavaCPP's limit.
all_wait() {
    (($(stopped_threads "$1") >= 3))
}

# reach_stop NAME
reach_stop() {
    start "$1" oplog --json
    tell "$1" "break FreesDuringStop.java:$(line_of FreesDuringStop 'stops here')"
    tell "$1" "run -o $1.db --values none -- ${JVM[*]@Q} -Dorg.bytedeco.javacpp.maxbytes=100M FreesDuringStop"
    await "$1.out" '"stopped"'
}

# stop_while_littering NAME
stop_while_littering() {
    reach_stop "$1"
    await "$1.err" "near the limit"
    eventually all_wait "$1"
    # JavaCPP would give up after a second.
    sleep "${STOP_SECONDS:-2}"
}

assert_unharmed() {
    await "$1.err" total
    assert_contains "$(<"$1.err")" "total 20001.0, failure null, references processed"
}

@test "at a breakpoint frees wait, and so does a thread that needs them" {
    stop_while_littering stop
    tell stop continue
    assert_unharmed stop
}

@test "the same on JDK 8" {
    use_jdk 8
    stop_while_littering stop8
    tell stop8 continue
    assert_unharmed stop8
}

@test "they still wait if the recorder is stopped there" {
    reach_stop silent
    local recorder
    recorder=$(recorder_of silent)
    "${AS_ROOT[@]}" kill -STOP "$recorder"
    sleep 3
    "${AS_ROOT[@]}" kill -CONT "$recorder"
    tell silent continue
    assert_unharmed silent
}

@test "if the recorder is killed there, the op runs first, and then references are processed again" {
    stop_while_littering killed
    "${AS_ROOT[@]}" kill -KILL "$(recorder_of killed)"
    assert_unharmed killed
}
