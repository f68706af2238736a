#!/usr/bin/env bats
# Comparing parts of runs, and a run that goes on in a second JVM.

load ../lib/common

# With "off", the network has no dropout.
record_resumed() {
    mkdir "resumed-$1" && cd "resumed-$1" || return
    local switch=${1#on}
    record straight -- ResumeAfterSave straight ${switch:+"$switch"}
    # shellcheck disable=SC2016 # for the recorded shell
    capture resumed oplog-bpf -o resumed.db -- \
        sh -c '"$@" first $0 && "$@" second $0' "$switch" "${JVM[@]}" ResumeAfterSave
}

record_all() {
    in_pairs record_resumed on off
    record shared -- SharedConfiguration shared
}

setup_file() {
    prepare record_all
}

score_in() {
    grep 'after 10$' "$1.out"
}

@test "a run that is resumed in a second JVM agrees with one that is not" {
    cd resumed-off
    assert_equal "$(score_in resumed)" "$(score_in straight)"
    run -0 oplog-compare --json straight.db resumed.db
    assert_equal "$(jq -c '[.pairs, .same_bits]' <<<"$output")" "$(ops straight '[length, length]')"
}

@test "with dropout, the second JVM's generator is blamed for being seeded from the clock" {
    cd resumed-on
    [[ $(score_in resumed) != "$(score_in straight)" ]]
    run -1 oplog-compare --json straight.db resumed.db
    assert_equal "$(jq -c '.causes[] | [.b.op, .b.scope.iteration, .argument.name, .seeded_from_clock]' <<<"$output")" \
        '["dropout_inverted",5,"rng",true]'
    assert_contains "$(jq -r .cause.message <<<"$output")" "Nd4j.getRandom().setSeed()"
}

@test "two trials in one log differ by Adam's count of iterations" {
    local trials=(--a-only '--iteration 0-4' --b-only '--iteration 5-9')
    run -1 oplog-compare --json "${trials[@]}" shared.db shared.db
    assert_equal "$(jq -c '[.b_only, (.causes[] | .a.op, .argument.label, .argument.a, .argument.b)]' <<<"$output")" \
        '["--iteration 5-9","adam_updater","iteration",0,5]'
    assert_equal "$(jq -r '.cause.first | "\(.index) \(.parameter)"' <<<"$output")" \
        "[0] the gradient of W[0,0] of layer 'layer0'"
    run -1 oplog shared.db compare "${trials[@]}"
    assert_contains "${lines[0]}" "iteration is 0 against 5"
}

@test "one iteration is set beside the next, op by op" {
    run -1 oplog-compare --json --a-only '--iteration 6' --b-only '--iteration 7' shared.db shared.db
    assert_equal "$(jq -c '[.pairs, .restructured, .cause.kind]' <<<"$output")" \
        "[$(ops shared 'map(select(.scope.iteration == 6)) | length'),[],\"outside\"]"
}

@test "filters that are wrong, or that choose no op, are refused" {
    capture it oplog-compare --b-only '--iteration 50' shared.db shared.db
    assert_refused it oplog-compare "no op of shared.db passes the filters '--iteration 50'"
    capture it oplog-compare --a-only 'iteration 5' shared.db shared.db
    assert_refused it oplog-compare "--a-only: 'iteration' is not a filter"
}
