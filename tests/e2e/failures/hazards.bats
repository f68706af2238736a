#!/usr/bin/env bats
# Programs that a tracer could upset end as they do unrecorded, and the log says what happened.

export BOTH_COMPILERS=1
load ../lib/common
load ../lib/machine

# A crash is to leave no core file.
ulimit -c 0

# ends_alike PROGRAM STATUS [OPTION...]: runs it as `plain` and recorded, with the same exit status.
ends_alike() {
    capture plain "${JVM[@]}" "$1"
    assert_exit plain "$2"
    cp plain.out "$1.plain"
    record "$1" "${@:3}" -- "$1"
    assert_exit "$1" "$2"
}

@test "FailingOps prints the same, and its failed ops are marked" {
    ends_alike FailingOps 0
    diff plain.out FailingOps.out
    assert_contains "$(<FailingOps.out)" survived
    assert_complete FailingOps
    # Java's own checks stop two more, and libnd4j does not take an unknown number for a failure.
    assert_equal "$(ops FailingOps '[.[] | select(.status != "ok") | "\(.op) \(.status)"][]')" \
        "$(printf '%s failed\n' matmul add softmax add matrix_inverse cholesky)"
}

@test "FailingOps's errors hold what libnd4j printed of each, and nothing of another" {
    [[ -e FailingOps.db ]] || record FailingOps -- FailingOps
    reasons=("xDim 3 != yDim 4" "[2, 3] vs [4, 5]" "Op [softmax] failed check for output [0]"
        "[2, 3] vs [7]" "has no inverse" "should be positive-defined")
    for at in "${!reasons[@]}"; do
        assert_contains "$(<FailingOps.out)" "${reasons[at]}"
        assert_equal "$(ops FailingOps "map(.error // empty | contains(\"${reasons[at]}\")) |
                                        indices(true)")" "[$at]"
    done
}

@test "ForeignThrow's exceptions reach Java, and later ops are recorded" {
    ends_alike ForeignThrow 0
    # One message names its op by a random UUID.
    diff <(sed 's/name [^ ]*//' plain.out) <(sed 's/name [^ ]*//' ForeignThrow.out)
    assert_contains "$(<ForeignThrow.out)" survived
    assert_complete ForeignThrow
    assert_equal "$(ops ForeignThrow 'map(select(.op == "triu_bp") | [.status, (.error | type)])')" \
        '[["failed","string"],["failed","string"]]'
    assert_equal "$(ops ForeignThrow 'last | [.op, .status, .outputs[0].values]')" \
        '["reduce_sum","ok",[3]]'
}

@test "both print the same with sd::ops::* traced, and what they throw through is closed as inferred" {
    [[ $(oplog-bpf --check 2>&1) == *uprobe_multi* ]] || skip "needs uprobe_multi"
    for program in FailingOps ForeignThrow; do
        [[ -e $program.plain ]] || ends_alike "$program" 0
        record traced --trace-calls 'sd::ops::*' -- "$program"
        assert_exit traced 0
        diff <(sed 's/name [^ ]*//' "$program.plain") <(sed 's/name [^ ]*//' traced.out)
        assert_complete traced
        assert_equal "$(sql traced "SELECT count(*) FROM call WHERE duration_ns IS NULL")" 0
    done
    assert_equal "$(sql traced "SELECT group_concat(inferred) FROM call JOIN function ON id = function
        WHERE name LIKE 'sd::ops::DeclarableOp::execute(sd::graph::Context*)'
        AND op IN (SELECT id FROM OpLogEvent WHERE opName = 'triu_bp')")" 1,1
}

@test "CrashInOp dies of the same signal, and its op is marked as crashed" {
    ends_alike CrashInOp $((128 + $(kill -l ABRT)))
    assert_contains "$(<plain.out)" SIGSEGV
    assert_contains "$(<CrashInOp.out)" SIGSEGV
    assert_equal "$(ops CrashInOp 'last | [.op, .status, .inputs[0].missing, .caller.line]')" \
        "[\"add_scalar\",\"crashed\",\"unreadable\",$(line_of CrashInOp 'array.addi(1)')]"
    assert_same_fault CrashInOp
    assert_equal "$(ops CrashInOp 'last | [.snapshots[].worker, .native[-2].function]')" \
        '[false,"execScalar"]'
}

# Halting runs libnd4j's static destructors under the op. Recorded or not, the op may then throw or
# crash before the process is gone, and the JVM may even get as far as its abort().
@test "SlowOp halts inside its op, which is in the log with its input" {
    capture plain "${JVM[@]}" SlowOp
    record SlowOp --values summary -- SlowOp
    for name in plain SlowOp; do
        assert_exit "$name" 0 || assert_exit "$name" $((128 + $(kill -l ABRT)))
    done
    assert_equal "$(head -qn 1 plain.out SlowOp.out)" $'still inside the op\nstill inside the op'
    assert_equal "$(ops SlowOp 'last | [.op, .status == "ok", (.inputs[0] | .shape, has("hash"))]')" \
        '["matrix_determinant",false,[3000,3000],true]'
}

@test "SlowOp's op is in the log while it runs, and stays unfinished when the JVM is killed" {
    is_in_flight() {
        [[ $(ops killed 'last | .op') == matrix_determinant ]]
    }
    start killed oplog-bpf -o killed.db --values none -- \
        sh -c 'echo $$ && exec "$@"' sh "${JVM[@]}" SlowOp
    await killed.err recording
    eventually is_in_flight
    kill -KILL "$(head -n 1 killed.out)"
    finish killed
    assert_exit killed $((128 + $(kill -l KILL)))
    assert_equal "$(ops killed 'last | [.op, .status, .duration_ns]')" \
        '["matrix_determinant","unfinished",null]'
}

@test "BusyCollector's stack walks and sums are undisturbed" {
    ends_alike BusyCollector 0 --values summary
    assert_contains "$(<BusyCollector.out)" "broken 0 wrong 0"
    assert_complete BusyCollector
    assert_equal "$(sql BusyCollector "
        SELECT count(DISTINCT thread), min(stackTrace LIKE '%java.lang.Thread.run(Thread.java:%)')
        FROM op JOIN OpLogEvent USING (id) WHERE opName = 'add'")" "3|1"
}

@test "TinyOps has as many ops in the log as it counted" {
    JVM+=(-Dseconds=2)
    ends_alike TinyOps 0
    assert_complete TinyOps
    counted=$(awk '$1 == "ops" { print $2 }' TinyOps.out)
    assert_equal "$(sql TinyOps "SELECT count(*) FROM op JOIN op_name ON op_name.id = op.name
                                 WHERE op_name.name = 'add_scalar' AND status = 0")" $((counted + 1))
}

@test "a crash while shapes are worked out is a crashed op, with its inputs and line" {
    ends_alike CrashInShapes $((128 + $(kill -l ABRT)))
    assert_equal "$(ops CrashInShapes 'last | [.op, .status, .partial, .caller.method, (.inputs | length)]')" \
        '["split","crashed",null,"main",1]'
    assert_complete CrashInShapes
    assert_contains "$(ops CrashInShapes 'last.error')" SIGFPE
}

@test "JDK 8's own faults while shapes are worked out make no op" {
    use_jdk 8
    record safepoints -- -XX:TieredStopAtLevel=1 BusySafepoints 10000
    assert_exit safepoints 0
    assert_complete safepoints
    assert_equal "$(ops safepoints 'map(.op)')" '["set_scalar","add_scalar"]'
}
