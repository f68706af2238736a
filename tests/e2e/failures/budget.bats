#!/usr/bin/env bats
# A long run keeps the values that matter: those of its start, its end and its first trouble.

load ../lib/common

ulimit -c 0

# assert_kept NAME FIRST LAST: those ops have every value.
assert_kept() {
    assert_equal "$(oplog-export --format jsonl --from "$2" --to "$3" "$1.db" |
        jq -sc '[length, all(.[].inputs[], .[].outputs[]; has("values") or .missing == "absent")]')" \
        "[$(($3 - $2 + 1)),true]"
}

# assert_counted NAME OP: it has the values that LateTrouble leaves there.
assert_counted() {
    assert_equal "$(oplog "$1.db" print "$2" 'out0[16383:]' --json | jq -c .values)" "[$(($2 + 1))]"
}

kept_reasons() {
    oplog "$1.db" info --json | jq -r '[.values_kept[].reason] | join(" ")'
}

@test "the hundred ops before a late NaN have their values, as the start and the end do" {
    record soak --budget 64M -- Soak 900 700
    assert_complete soak
    assert_equal "$(echo soak.db*)" soak.db
    (($(stat -c %s soak.db) < 100000000))
    nan=$(oplog soak.db warning check --json | jq 'map(select(.kind == "nonfinite"))[0].op.id')
    assert_equal "$(sql soak "SELECT max(iteration) FROM op WHERE id < $nan")" 698
    assert_kept soak $((nan - 100)) "$nan"
    assert_kept soak 20 40
    last=$(sql soak 'SELECT max(id) FROM op')
    assert_kept soak $((last - 20)) "$last"
    assert_equal "$(kept_reasons soak)" "start nan end"
    assert_contains "$(oplog soak.db info)" " to $nan (up to the first NaN)"
    run -2 oplog soak.db print "$(sql soak "SELECT min(id) FROM OpScope WHERE iteration = 400 AND opName = 'matmul'")" out0
}

@test "so do those before a crash" {
    record crash --budget 16M -- LateTrouble CrashInOp
    assert_equal "$(sql crash 'SELECT count(*) FROM op WHERE status = 2')" 1
    assert_equal "$(echo crash.db*)" crash.db
    for op in 0 900 999; do assert_counted crash $op; done
    run -2 oplog crash.db print 500 out0
}

has_all_ops() {
    [[ $(sql killed 'SELECT count(*) FROM op WHERE status = 0') == 1000 ]]
}

@test "and the latest that a killed recorder had, in files that stay near the budget" {
    start killed oplog-bpf -o killed.db --budget 16M -- "${JVM[@]}" LateTrouble
    await killed.err recording
    eventually has_all_ops
    "${AS_ROOT[@]}" kill -KILL "$(recorder_of killed)"
    finish killed
    for op in 0 900 999; do assert_counted killed $op; done
    assert_equal "$(kept_reasons killed)" "start end"
    # Of the 62 MiB, it holds the budget, the 16 blocks of a commit, and a few that are part full.
    (($(stat -c %s killed.db-spool) < (16 + 16 + 8) << 20))
}

@test "--every copies one iteration in N, and the checks and the comparer say what they lack" {
    record every --every 4 -- Soak 10 0
    assert_complete every
    assert_equal "$(ops every 'map(select(any(.outputs[]; has("values"))).scope.iteration) | unique')" '[0,4,8]'
    assert_equal "$(ops every 'map(select(any(.outputs[]; .missing == "omitted")).scope.iteration) | unique')" \
        '[null,1,2,3,5,6,7,9]'
    assert_contains "$(oplog every.db info)" "in one iteration of every 4"
    assert_contains "$(oplog every.db warning check 2>&1)" "for want of a summary"
    run -3 oplog-compare every.db every.db
    capture refused oplog-bpf --every 4 --no-scopes -- true
    assert_refused refused oplog-bpf "needs each op's iteration"
}
