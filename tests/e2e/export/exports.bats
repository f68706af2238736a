#!/usr/bin/env bats
# Each export, read by its consumer, holds what Java saw.

load ../lib/common

record_all() {
    record awkward -- witness.Awkward awkward.seen &
    record brief --values summary --source "$REPO/tests/java/programs" -- Variants plain
    wait $!
    oplog-export awkward.db
}

setup_file() {
    prepare record_all
}

# agrees FORMAT EXPORT
agrees() {
    run -0 "$PYTHON" -B "$BATS_TEST_DIRNAME/check_exports.py" "$1" awkward.seen "$2"
    assert_equal "$output" "$(wc -l <awkward.seen) ops agree"
}

@test "json is the default, and has the agent's form for every type and view" {
    agrees json jsonReports
    assert_equal "$(stat -c %a jsonReports jsonReports/add.json)" $'700\n600'
}

@test "NumPy loads every array bit for bit" {
    capture npy oplog-export --format npy awkward.db
    assert_exit npy 0
    assert_contains "$(<npy.err)" "widened to float32"
    agrees npy arrays
}

@test "the timeline has each op on its thread, with its site and shapes" {
    oplog-export --format perfetto -o trace.json awkward.db
    agrees perfetto trace.json
}

@test "folded stacks run from Java down to the op, and add up to the ops' time" {
    oplog-export --format flame awkward.db >folded
    agrees flame folded
    assert_equal "$(awk '{ sum += $NF } END { printf "%.0f", sum }' folded)" \
        "$(sql awkward 'SELECT sum(duration_ns) FROM op')"
    assert_empty "$(sed 's/ [0-9]*$//' folded | uniq -d)"
}

@test "events are grouped by their line of source, or by frame where there is none" {
    oplog-export -o lines brief.db
    assert_contains "$(jq -r '.opLogEvents | keys[]' lines/*.json)" \
        "$(grep -F '// takes the argument' "$REPO/tests/java/programs/Variants.java" |
            sed 's/^ *//')"
    jq -r '.opLogEvents | keys[]' jsonReports/add.json | grep -E '^witness\..*\.java:[0-9]+\)$'
}

@test "values that were not kept are said to be missing" {
    capture it oplog-export -o nulls brief.db
    assert_contains "$(<it.err)" "written as null"
    assert_equal "$(jq -s '[.[].opLogEvents[][].outputs[]] | unique' -c nulls/*.json)" "[null]"
    capture it oplog-export --format npy -o none brief.db
    assert_refused it oplog-export "--values full"
    [[ ! -e none ]]
}

@test "exporting again replaces the earlier export, and nothing else" {
    oplog-export -o again awkward.db
    echo mine | tee again/notes.txt >again/mine.json
    capture it oplog-export -o again --op add awkward.db
    assert_exit it 0
    assert_contains "$(<it.err)" "1 other JSON file left"
    assert_equal "$(echo again/*)" "again/add.json again/mine.json again/notes.txt"

    capture it oplog-export -o again --op misspelt awkward.db
    assert_refused it oplog-export "no op of awkward.db matches"
    echo mine >again/matmul.json
    capture it oplog-export -o again awkward.db
    assert_refused it oplog-export "again/matmul.json is in the way"
    assert_equal "$(cat again/{matmul,mine}.json)" $'mine\nmine'
    cmp again/add.json jsonReports/add.json
}

@test "names from a log stay text, and stay in the folder" {
    mkdir -p named/deep
    cp brief.db named.db
    sqlite3 named.db "UPDATE op_name SET name = '../../\"a;b' || char(10, 27) || id;
                      UPDATE thread SET name = '\"' || char(10)"
    oplog-export -o named/deep/out named.db
    assert_empty "$(find named -type f -not -path 'named/deep/out/*')"
    assert_equal "$(jq -s '[.[].opLogEvents[][].opName[:12]] | unique' -c named/deep/out/*.json)" \
        '["../../\"a;b\n\u001b"]'
    oplog-export --format perfetto named.db | jq -e '.traceEvents[1].args.name == "\"\n"'
    oplog-export --format flame named.db >folded
    assert_equal "$(grep -cv ';\.\./\.\./"a:b\\n\\u001b[0-9]* [0-9]*$' folded)" 0
}

@test "a full disk is an error, and leaves the earlier export" {
    oplog-export -o small --op add --to 50 awkward.db
    before=$(cat small/*)
    capture it bash -c 'trap "" XFSZ; ulimit -f 64; exec oplog-export -o small awkward.db'
    assert_refused it oplog-export "cannot write"
    assert_equal "$(cat small/*)" "$before"
    capture it oplog-export --format perfetto -o /dev/full awkward.db
    assert_refused it oplog-export "No space left"
}

@test "a folder compares as identical with itself, whatever its types" {
    cp -r jsonReports copy
    run -0 oplog-compare --reports reports jsonReports copy
    assert_contains "$output" "identical: the same $(sql awkward 'SELECT count(*) FROM op') ops"
    assert_equal "$(jq -c '.[] | .inputs, .outputs' reports/first_in_order.json | cksum)" \
        "$(jq -cs '[.[].opLogEvents[][]] | sort_by(.eventId)[] | .inputs, .outputs' copy/*.json |
            cksum)"
}
