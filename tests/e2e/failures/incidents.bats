#!/usr/bin/env bats
# Crashes and hangs: the op, the line and the native stacks, and a JVM that is none the worse.

load ../lib/common

ulimit -c 0
export OMP_NUM_THREADS=2

# warned NAME KIND: "OP LINE" for each warning of that kind.
warned() {
    oplog "$1.db" warning --kind "$2" --json 2>/dev/null | jq -r '.[].op | "\(.op) \(.caller.line)"'
}

need_two_cores() {
    (($(nproc) > 1)) || skip "libnd4j has no workers on one core"
}

@test "GatherFarIndex: the op, its line and inputs, and the fault that HotSpot reports" {
    record far -- GatherFarIndex
    assert_exit far $((128 + $(kill -l ABRT)))
    assert_equal "$(warned far crash)" "gather $(line_of GatherFarIndex '<- here')"
    assert_equal "$(ops far 'last.inputs[1].values')" "[1,2000000000,5]"
    assert_same_fault far
    assert_contains "$(ops far 'last.native | map(.function)')" "sd::ops::helpers::gather("
    for text in "crash: op" SIGSEGV "= 1, 2000000000, 5" "helpers::gather()" "at GatherFarIndex.main"; do
        assert_contains "$(<far.err)" "$text"
    done
    assert_contains "$(oplog far.db describe "$(ops far last.id)")" "helpers::gather()"
    run -3 oplog-compare far.db far.db
    assert_contains "$output" "the JVM crashed in op $(ops far last.id), gather"
}

@test "an exception on a worker is a crash of its op, by SIGABRT" {
    need_two_cores
    record abort -- AbortInOp
    assert_equal "$(warned abort crash)" "confusion_matrix $(line_of AbortInOp '// aborts')"
    assert_equal "$(ops abort 'last.snapshots | map([.signal, .address, .worker])')" \
        '[["SIGABRT",null,true]]'
    assert_contains "$(<abort.err)" __cxa_throw
}

@test "a crash outside any op is reported once, though no thread that ran an op is left" {
    record stray -- CrashOutsideOps
    assert_equal "$(sql stray 'SELECT signal, op FROM snapshot')" "SIGSEGV|"
    assert_contains "$(<stray.err)" "in freeHost, outside any op"
    run -3 oplog-compare stray.db stray.db
    assert_contains "$output" "the JVM crashed outside any op"
}

@test "a hang is reported as it lasts, and a worker's fault goes to its own op of the two" {
    need_two_cores
    start both oplog-bpf -o both.db --hang-after 500ms -- "${JVM[@]}" CrashBesideHang
    await both.err "at PoissonLargeRate.main"
    line=$(line_of PoissonLargeRate '<- here')
    assert_equal "$(warned both hang)" "random_poisson $line"
    tell both crash
    finish both
    assert_contains "$(<both.err)" "hang: op"
    assert_contains "$(<both.err)" "float32 [1] = 200"
    stuck='map(select(.op == "random_poisson"))[0]'
    assert_equal "$(ops both "$stuck"' | [.status, (.snapshots[] | select(any(.native[];
        .function | contains("fillRandomPoisson_"))) | [.worker, .state, .cut])]')" \
        '["unfinished",[false,"busy",null],[true,"busy",null]]'
    assert_contains "$(ops both "$stuck"'.snapshots[0].native | map(.function)')" '"GOMP_parallel"'
    assert_equal "$(warned both crash)" "gather $(line_of CrashBesideHang '// crashes')"
    assert_equal "$(ops both 'last.snapshots | map(.worker)')" "[true]"
    assert_same_fault both
}

@test "PoissonLargeRate, ended with no report asked for, is still a hang" {
    start left oplog-bpf -o left.db -- "${JVM[@]}" PoissonLargeRate
    await left.err recording
    is_stuck() {
        [[ $(ops left last.op) == random_poisson ]]
    }
    eventually is_stuck
    sleep 2.5
    signal left TERM
    finish left
    assert_equal "$(warned left hang)" "random_poisson $(line_of PoissonLargeRate '<- here')"
    assert_contains "$(<left.err)" "record with --hang-after"
    run -3 oplog-compare left.db left.db
    assert_contains "$output" "random_poisson, did not return"
}

# HotSpot's own SIGSEGVs go on all the while.
@test "SIGUSR1 reports what runs, launched or attached; the JVM runs on, and nothing is a crash" {
    start watched oplog-bpf -o watched.db --values none -- \
        sh -c 'echo $$ && exec "$@"' sh "${JVM[@]}" Watched
    await watched.out idle
    signal watched USR1
    await watched.err "no op is running"
    start second "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -o second.db --values none \
        -p "$(head -n 1 watched.out)"
    await second.err recording
    printf x >&"${INPUTS[watched]}"
    has_reported() {
        signal "$1" USR1
        sleep 0.4
        grep -q "determinant.*libnd4jcpu.so" "$1.err"
    }
    eventually has_reported watched
    eventually has_reported second
    tell watched end
    finish watched
    finish second
    assert_exit watched 0
    assert_equal "$(tail -n 1 watched.out)" "right true wrong 0"
    for name in watched second; do
        assert_contains "$(<$name.err)" "Watched.java:$(line_of Watched '// slow')): had run for"
        assert_equal "$(oplog $name.db warning --json 2>/dev/null)" "[]"
    done
}
