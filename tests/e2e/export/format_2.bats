#!/usr/bin/env bats
# The kept log of format 2, which every version must open whole. What it holds follows from
# tests/logs/TrainingSpecimen.java as the log has it, or is read with plain sqlite3.

load ../lib/common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gunzip <"$REPO/tests/logs/format-2.db.gz" >two.db
    cp two.db untouched.db
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

teardown() {
    cmp two.db untouched.db
}

@test "it is of format 2, and has a row in every table that a closed log uses" {
    assert_equal "$(sql two 'PRAGMA user_version')" 2
    tables=$(sql two "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'spooled'")
    assert_equal "$(wc -l <<<"$tables")" 33
    for table in $tables; do
        assert_equal "$table $(sql two "SELECT count(*) > 0 FROM $table")" "$table 1"
    done
}

@test "its steps have Java's weights, with their layers, iterations and tests" {
    assert_equal "$(ops two 'map(select(.op == "subtract" and .scope.phase == "updater") |
                                 [.scope.iteration, .outputs[0].values[]])')" '[[0,2],[1,2.5]]'
    assert_equal "$(ops two '.[1].scope | [.layer, .layer_index, .layer_type, .phase, .test, .repetition]')" \
        '["only",0,"OutputLayer","forward","TrainingSpecimen.trains",0]'
    assert_contains "$(oplog two.db describe 14)" "holds the gradient of W of layer 'only'"
    for reader in "sqlite3 -readonly two.db" "oplog two.db sql"; do
        assert_contains "$($reader "SELECT test FROM OpScope WHERE opName = 'reverse'")" \
            TrainingSpecimen.misusesMemory
    done
}

@test "it has the values of its start and its end, and summaries between them" {
    local counts='map(select(.caller.line == 43).outputs[0])'
    assert_equal "$(ops two "$counts | map(.max) == [range(1; 201)]")" true
    assert_equal "$(ops two "$counts | [.[0, 99, 199].values[16383]]")" '[1,null,200]'
    assert_equal "$(oplog two.db info --json | jq -r '.values_kept[] | "\(.reason) \(.first_id)"' | sort)" \
        "$(sql two "SELECT reason || ' ' || first_op FROM kept ORDER BY 1")"
}

@test "its warnings and its memory are Java's" {
    assert_equal "$(oplog two.db warning check --json | jq -c 'map([.kind, .op.caller.line]) | sort')" \
        '[["crash",29],["failure",20],["leak",31],["lost",29],["nonfinite",15],["stale",36]]'
    assert_contains "$(oplog two.db warning check --kind stale)" \
        "freed at TrainingSpecimen.misusesMemory(TrainingSpecimen.java:34)"
    assert_equal "$(oplog two.db memory --json |
        jq '.processes[0].lines[] | select(.kind == "array" and .line.line == 42).end_bytes')" $((16384 * 4))
}

@test "every program takes it" {
    for format in json npy perfetto flame index calls; do
        oplog-export --format "$format" -o "out.$format" two.db
    done
    oplog-export --format java --op reverse two.db | grep -q reverse
    assert_equal "$(oplog-compare --json two.db untouched.db | jq -c '[.cause, .first_bits, .pairs]')" \
        "[null,null,$(sql two 'SELECT count(*) FROM op')]"
    assert_equal "$(oplog-replay --json --all --op sgd_updater two.db | jq .same_bits)" 2
    cp two.db indexed.db
    oplog-index indexed.db "$REPO/tests/java/programs/Counter.java"
    assert_equal "$(ops indexed length)" "$(ops two length)"
}
