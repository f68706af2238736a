#!/usr/bin/env bats
# Why a run does not learn, and where its time goes between ops.

load ../lib/common

# NAME:VALUES:PROGRAM:ARGUMENT
RUNS=(
    well:summary:Health:well ill:full:Health:ill ill-summary:summary:Health:ill
    diverges:summary:ScoreDiverges:0.01 masked:full:MaskedNaNLabel:nan
    pixels:summary:UnscaledPixels:raw lookup:none:SlowLookup:scalars
    quick:none:Mlp:plain slow:none:Mlp:slow
)

record_run() {
    local words
    IFS=: read -ra words <<<"$1"
    record "${words[0]}" --values "${words[1]}" -- "${words[@]:2}"
}

record_all() {
    in_pairs record_run "${RUNS[@]}"
    record_once nanrow Mlp nanrow
}

setup_file() {
    prepare record_all
}

# warnings NAME FILTER [OPTION...]: a jq filter's view of each.
warnings() {
    oplog "$1.db" warning check --json "${@:3}" 2>/dev/null | jq -r ".[] | $2"
}

# "KIND LINE" for each warning, by its line in Health.ill().
blamed() {
    warnings "$1" '"\(.kind) \(.op.stack[] | select(.class == "Health" and .method == "ill").line)"'
}

marked() {
    grep -nE '; // [a-z]+$' "$REPO/tests/java/programs/Health.java" |
        sed -E 's|^([0-9]+):.*// (.*)|\2 \1|'
}

@test "healthy models of many kinds get no warning" {
    assert_exit well 0
    assert_equal "$(oplog well.db warning check --json 2>/dev/null)" "[]"
}

@test "each ill model gets one warning, of the kind that its line is marked with" {
    assert_exit ill 0
    assert_equal "$(blamed ill)" "$(marked)"
    assert_equal "$(warnings ill .op.scope.layer --kind dead)" middle
    assert_contains "$(warnings ill .message --kind labels)" "a row sums to 2"
}

@test "summaries are enough for all of those" {
    assert_equal "$(blamed ill-summary)" "$(marked)"
}

@test "a diverging loss is named long before anything overflows" {
    local iterations
    mapfile -t iterations < <(warnings diverges .op.scope.iteration --kind diverging --kind nonfinite)
    assert_equal "$(warnings diverges .kind | head -1)" diverging
    ((iterations[0] < 10 && iterations[1] > 30))
}

@test "a saturated softmax comes with the range of the network's input" {
    assert_contains "$(warnings pixels .message --kind saturated)" "input ranges from 0 to 255"
}

@test "a copy of a NaN is no second origin" {
    assert_equal "$(warnings masked .kind)" nonfinite
    assert_equal "$(warnings nanrow .kind)" nonfinite
}

@test "--fail exits with 1 for a warning, with 3 for what it could not check, and else with 0" {
    run -1 oplog ill.db warning check --fail
    run -0 oplog ill.db warning check --fail --kind race
    run -3 oplog quick.db warning check --fail
    run -0 oplog well.db warning check --fail
}

@test "info points at a loop in Java, with the time that the program measured" {
    local measured found
    measured=$(sed -nE 's/^lookup ([0-9]+) ms.*/\1/p' lookup.out)
    read -ra found < <(oplog lookup.db info --json |
        jq -r '.between[0] | "\(.before.line) \(.before_op) \(.count) \(.duration_ns / 1e6 | floor)"')
    assert_equal "${found[*]:0:3}" "$(line_of SlowLookup 'batch.mmul') matmul 59"
    # The first turn of the loop, which is the slowest, comes after another op.
    ((found[3] > measured / 4))
}

@test "the comparison points at the loading between iterations" {
    local sleep_ns=150000000
    assert_equal "$(oplog-compare --json quick.db slow.db |
        jq ".between[0] | .b_ns >= .b_calls * $sleep_ns and .a_ns < .b_ns / 2")" true
    assert_contains "$(oplog-compare quick.db slow.db)" "between iterations, where data is loaded"
}
