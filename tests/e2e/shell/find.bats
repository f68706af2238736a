#!/usr/bin/env bats
# The shell's `find`, on the example in docs/finding.md and on arrays that NumPy works out.

load ../lib/common

record_all() {
    "$PYTHON" "$REPO/examples/twin/reference.py"
    javac -J-XX:TieredStopAtLevel=1 --release 8 -Xlint:-options -proc:none -cp "$JARS/*" -d . \
        "$REPO/examples/twin/Twin.java"
    record twin -- -cp "$CLASS_PATH:." Twin
    record mended --values summary -- -cp "$CLASS_PATH:." Twin MAX
    record findable -- Findable
}

setup_file() {
    prepare record_all
}

check() {
    cd "$BATS_TEST_TMPDIR" || return
    run -0 "${TIME_LIMIT[@]}" "$PYTHON" "$BATS_TEST_DIRNAME/check_find.py" "$BATS_FILE_TMPDIR/$1.db" "$2"
}

# without CHANGE: a copy of twin.db, as it would be had less been kept.
without() {
    cp twin.db less.db
    sqlite3 less.db "$1"
}

@test "the twin's wrong layer is the first with no match, as the page shows" {
    run -1 oplog twin.db find activations.npz --json
    assert_equal "$(jq -c '[.first_unmatched, (.arrays[] | .verdict)]' <<<"$output")" \
        '["pool","match","match","match","no match","no match"]'
    assert_equal "$(jq -c '.arrays[3].nearest | [.op.op, .op.scope.layer, .transpose]' <<<"$output")" \
        '["avgpool2d","pool",[0,3,1,2]]'
    run -1 oplog twin.db find activations.npz
    assert_contains "$output" "$(grep -o "The first array with no match is '.*'\. The one" "$REPO/docs/finding.md")"
    assert_contains "$output" "avgpool2d in layer 'pool' (SubsamplingLayer)"
    assert_contains "$output" "transpose(3,2,0,1)"
}

@test "the mended twin matches in every layer, even by summaries, which it says" {
    run -0 oplog mended.db find activations.npz
    assert_contains "$output" "Every array has a match."
    assert_contains "$output" "the log has no values"
    assert_equal "$(oplog mended.db find activations.npz --json | jq -c '[.arrays[0, 2].nearest.estimated]')" \
        '[false,true]'
}

@test "what a log lacks, or a filter leaves out, is not taken for a difference in silence" {
    without 'UPDATE operand SET content = NULL, missing = 1'
    capture none oplog less.db find activations.npz
    assert_refused none oplog "has no values or summaries"
    without 'UPDATE operand SET content = NULL, missing = 1 WHERE op > (SELECT max(id) - 3 FROM op)'
    run -1 oplog less.db find activations.npz
    assert_contains "$output" "could not be compared"
    capture none oplog twin.db find activations.npz --layer absent
    assert_refused none oplog "no ops that pass those filters"
    capture none oplog twin.db find activations.npz --rtol -1
    assert_refused none oplog "--rtol takes a number"
}

@test "every way in which NumPy saves numbers is read, and other arrays are skipped" {
    check findable encodings
}

@test "arrays come in their natural order" {
    check findable order
}

@test "the transposition that is reported gives the recorded array" {
    check findable axes
}

@test "masks, NaNs and large numbers hide no difference" {
    check findable differences
}

@test "among thousands of arrays the nearest is the one that NumPy finds" {
    check findable crowd
}

@test "a malformed, pickled or vast file gets one line that says so" {
    check findable refusals
}
