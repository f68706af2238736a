#!/usr/bin/env bats
# Judges, on the host, what `scenes` recorded under Debian 12's own kernel.

load ../e2e/lib/common

setup() {
    cd "$RESULTS" || return
}

# agrees_with_java NAME
agrees_with_java() {
    assert_exit "$1" 0
    assert_complete "$1"
    python3 "$LIB/check_witness.py" "$1.seen" \
        <(oplog-export --format jsonl "$1.db") >"$1.report"
    assert_equal "$(grep -v ' ops agree$' "$1.report")" "surplus: 0 ops"
    assert_contains "$(<"$1.report")" "views: "
}

@test "the programs pass 6.1's verifier, and attach as classic uprobes" {
    assert_exit check 0
    assert_contains "$(grep kernel check.out)" " 6.1."
    assert_contains "$(<check.out)" "attach one by one"
}

@test "a launched JVM's log holds exactly what Java saw" {
    agrees_with_java launched
}

@test "so does that of a JVM that was attached to" {
    agrees_with_java attached
}

@test "two JVMs that start at once each have all their ops, once" {
    assert_exit together 0
    assert_complete together
    assert_equal "$(ops together 'group_by(.pid) | map(length)')" "[12,12]"
}

@test "an op stops at a breakpoint, and calls are traced" {
    assert_exit stopped 0
    # Under emulation, reading libnd4j's symbols can outlast a hold, and the log then says so.
    assert_equal "$(sql stopped 'SELECT count(*) FROM op')" 12
    assert_equal "$(jq -sc '[.[2].op.id, .[3].values, .[5].exit_status]' stopped.out)" "[1,[1],0]"
    assert_equal "$(sql stopped 'SELECT group_concat(op) FROM call')" 1,4,7,10
}

@test "ops have their layers and iterations" {
    assert_exit scoped 0
    assert_equal "$(python3 "$REPO/tests/e2e/record/check_scopes.py" scoped.db scoped.out 2)" "list agrees"
}

@test "memory is followed, through Java's copies too" {
    assert_exit memory 0
    assert_equal "$(sql memory 'SELECT count(*), min(copied) FROM stale')" "20|1"
    assert_equal "$(sql memory 'SELECT count(*) > 40, count(*) - count(stack) FROM allocation')" "1|0"
}

@test "the kernel reports no bug, stall or lockup" {
    run -1 grep -E 'BUG|WARNING|stall|lockup|blocked for' kernel.log
}
