#!/usr/bin/env bats
# DL4J's training loops, recorded and compared.

export BOTH_COMPILERS=1
load ../lib/common

STEPS=4

record_mlp() {
    record mlp -- Train mlp "$STEPS"
}

setup_file() {
    prepare record_mlp
}

# assert_trained MODEL OPS_PER_STEP: the recording named MODEL is whole and changed nothing.
assert_trained() {
    assert_exit "$1" 0
    assert_complete "$1"
    capture unrecorded "${JVM[@]}" -XX:TieredStopAtLevel=1 Train "$1" "$STEPS"
    assert_exit unrecorded 0
    assert_contains "$(<unrecorded.out)" "score "
    assert_equal "$(grep score "$1.out")" "$(grep score unrecorded.out)"

    # A step computes the score once, so it lasts from one such op to the next. The first step
    # also sets up the updater.
    assert_equal "$(sql "$1" "
        SELECT step FROM (SELECT id - lag(id) OVER (ORDER BY id) AS step FROM OpLogEvent
                          WHERE opName = 'reduce_sum' AND stackTrace LIKE '%.computeScore(%'
                            AND json_extract(outputs, '\$[0].shape') = '[]')
        WHERE step NOT NULL" | tail -n +2 | xargs)" "$2 $2"
}

@test "mlp: 44 ops a step, no loss, and the unrecorded score" {
    assert_trained mlp 44
}

@test "lenet: 65 ops a step, no loss, and the unrecorded score" {
    record lenet -- Train lenet "$STEPS"
    assert_trained lenet 65
}

@test "lstm: 3,377 ops a step, no loss, and the unrecorded score" {
    record lstm -- Train lstm "$STEPS"
    assert_trained lstm 3377
}

@test "two runs of mlp are identical" {
    record mlp-again -- Train mlp "$STEPS"
    run -0 oplog-compare --json mlp.db mlp-again.db
    assert_equal "$(jq -c '[.verdict, .cause, .first_bits]' <<<"$output")" '["identical",null,null]'
}

@test "two runs of lstm, which reads outputs and uses views, are identical" {
    [[ -e lstm.db ]] || record lstm -- Train lstm "$STEPS"
    record lstm-again --values summary -- -XX:TieredStopAtLevel=1 Train lstm "$STEPS"
    run -0 oplog-compare --json lstm.db lstm-again.db
    assert_equal "$(jq -r .verdict <<<"$output")" identical
}

@test "a changed learning rate is blamed on the updater's arguments" {
    record faster -- Train mlp "$STEPS" 0.002
    run -1 oplog-compare --json mlp.db faster.db
    assert_equal "$(jq -c '[.verdict, .cause.kind, .cause.a.op]' <<<"$output")" \
        '["different","args","adam_updater"]'
    assert_equal "$(jq -c '.cause.argument | [.name, .index, .a, .b]' <<<"$output")" \
        '["t",0,0.001,0.002]'
    assert_equal "$(jq .cause.a.id <<<"$output")" \
        "$(sql mlp "SELECT min(id) FROM OpLogEvent WHERE opName = 'adam_updater'")"
    assert_equal "$(jq -r '.cause.a.caller | "\(.file):\(.line)"' <<<"$output")" \
        "Train.java:$(line_of Train net.fit)"
}
