#!/usr/bin/env bats
# A host that is short of time spoils no log, and a loss is reported only where there can be one.
# Runs alone: it starves the machine.

load ../lib/common
load ../lib/machine

@test "eight launches at once, beside twelve busy processes on two cores, lose nothing" {
    cores=(taskset --cpu-list "$("$PYTHON" -c 'import os
print(*sorted(os.sched_getaffinity(0))[:2], sep=",")')")
    for n in $(seq 12); do
        start "busy$n" "${cores[@]}" timeout 170 sh -c 'while :; do :; done'
    done
    launches=()
    for n in $(seq 8); do
        capture "it$n" "${cores[@]}" oplog-bpf -o "it$n.db" -- "${JVM[@]}" Counter 3>&- &
        launches+=($!)
    done
    wait "${launches[@]}"
    end_background
    for n in $(seq 8); do assert_counter "it$n"; done
}

# load_unseen NAME: Prompted loads libnd4j while its recorder is stopped.
load_unseen() {
    start "$1" oplog-bpf -o "$1.db" -- \
        sh -c 'echo started && read -r _ && exec "$@"' - "${JVM[@]}" Prompted
    await "$1.out" started
    recorder=$(recorder_of "$1")
    "${AS_ROOT[@]}" kill -STOP "$recorder"
    tell "$1" go
    await "$1.out" user
}

# catch_up NAME
catch_up() {
    "${AS_ROOT[@]}" kill -CONT "$recorder"
    eventually has_process "$1"
}

has_process() {
    [[ $(sql "$1" 'SELECT count(*) FROM process') == 1 ]]
}

@test "probes that come after libnd4j, but before its first op, are in time" {
    load_unseen early
    catch_up early
    tell early "20 22"
    finish early
    assert_totals early '[20,42]'
}

@test "probes that come after an op are reported as a loss" {
    load_unseen late
    tell late 20
    await late.out "total 20"
    catch_up late
    tell late 22
    finish late
    assert_equal "$(ops late 'map(.outputs[0].values[])')" '[42]'
    assert_contains "$(sql late 'SELECT * FROM loss')" "before the probes were ready"
}
