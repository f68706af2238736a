#!/usr/bin/env bats
# oplog-compare on folders in the form of the ND4J Log Analyzer.

load ../lib/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir tmp
    export TMPDIR=$PWD/tmp
    folder a
}

teardown() {
    assert_empty "$(ls -A tmp)"
}

folder() {
    "$PYTHON" "$BATS_TEST_DIRNAME/agent_folder.py" "$@"
}

# The number of lines that differ at each epsilon.
counts() {
    jq length "$1"/comparison_report_{0.001,1.0E-6,1.0E-12}.json | xargs
}

@test "equal folders are identical, and the reports are written by default" {
    folder b
    echo mine >mine
    ln -s mine first_in_order.json
    run -0 oplog-compare a b
    assert_equal "$(<mine)" mine
    assert_contains "$output" "identical: the same 5 ops"
    assert_equal "$(counts .)" "0 0 0"
    assert_equal "$(cat earliest_difference_*.json | xargs)" "null null null"
    for file in {first,second}_in_order.json; do
        assert_equal "$(jq -c 'map([.eventId, .opName, .outputs["0"]])[2:]' "$file")" \
            '[[3,"reduce_sum","14"],[4,"div_scalar",["NaN","∞","-∞"]],[5,"isnan",[true,false,false]]]'
    done
}

@test "the op that makes a difference is blamed, by its eventId and its line" {
    folder b 0.25
    capture it oplog-compare --json --html page.html --reports out a b
    assert_exit it 1
    assert_equal "$(jq -c '.cause | [.kind, .a.id, .a.op, .a.site.line, .b.site.text, .worst]' it.out)" \
        '["outputs",2,"add",11,"INDArray c = a.add(b);",{"index":[1,0],"parameter":null,"a":4,"b":4.25}]'
    assert_equal "$(jq -c '[.differenceType, .opDifference, .differenceValue1, .differenceValue2,
        .earliestEventTime, (.opLog2.outputs["0"] | fromjson)]' out/earliest_difference_0.001.json)" \
        '["outputs",0,"4","4.25",2,[[2,3],[4.25,5]]]'
    assert_equal "$(jq -c 'map_values(.differenceType)' out/comparison_report_0.001.json)" \
        '{"INDArray c = a.add(b);":"outputs","double sum = c.sum(\"größe\");":"inputs"}'
    grep -qF 'INDArray c = a.add(b);' page.html
    [[ ! -e first_in_order.json ]]
}

@test "each report has what differs by more than its epsilon" {
    for scene in "1e-2:2 2 2" "1e-5:0 2 2" "1e-9:0 0 2" "1e-14:0 0 0"; do
        folder b "${scene%:*}"
        capture it oplog-compare a b
        assert_equal "${scene%:*}:$(counts .)" "$scene"
    done
    assert_contains "$(<it.out)" "noise: "
}

@test "the agent's last decimal place is rounding, however small the numbers, and no more is" {
    # gradient FOLDER NUMBER: one op gives the number, and the next is handed it.
    gradient() {
        folder "$1"
        jq --arg x "$2" '.opLogEvents[][] |= (.inputs["0"] = "0.00000003" | .outputs["0"] = $x)' \
            a/reduce_sum.json >"$1/reduce_sum.json"
        jq --arg x "$2" '.opLogEvents[][].inputs["1"] = $x' a/div_scalar.json >"$1/div_scalar.json"
    }
    gradient low 0.000000024
    gradient next 0.000000025
    gradient far 0.000000027
    run -0 oplog-compare low next
    assert_contains "$output" "noise: "
    run -1 oplog-compare low far
    assert_contains "$output" "different: reduce_sum"
}

@test "events pair by what they did, not by their position" {
    folder b extra
    capture it oplog-compare --json a b
    assert_exit it 1
    assert_equal "$(jq -c '[.same_bits, (.causes[] | .kind, .a, .b.id)]' it.out)" '[5,"sequence",null,2]'
    assert_equal "$(counts .)" "0 0 0"
    assert_contains "$(<it.err)" "1 op with no partner"
}

@test "another shape is a difference" {
    folder b wider
    run -1 oplog-compare a b
    assert_equal "$(jq -c '[.differenceValue1, .differenceValue2]' earliest_difference_0.001.json)" \
        '["float32+[2,2]","float32+[1,4]"]'
}

@test "files as editors and other tools save them give the same result" {
    folder b
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' b/add.json
    jq -Sac . a/div_scalar.json >b/div_scalar.json
    jq '.opLogEvents[][] |= (.stackTrace |= join("\n") | .inputs[] |= tojson)' a/reduce_sum.json \
        >b/reduce_sum.json
    echo junk | tee b/._add.json >b/notes.txt
    run -0 oplog-compare a b
    assert_contains "$output" "identical: "
}

@test "a broken or truncated file is named, with the position" {
    folder b
    printf '{"opLogEvents": {\n  "größe": [{"eventId": 1,, }]}}' >b/add.json
    capture it oplog-compare a b
    assert_refused it oplog-compare "b/add.json:2:27: broken JSON"
    head -n 9 a/add.json >b/add.json
    capture it oplog-compare a b
    assert_refused it oplog-compare "b/add.json:9:"
    assert_contains "$(<it.err)" "cut short"
    iconv -t UTF-16 a/add.json >b/add.json
    capture it oplog-compare a b
    assert_refused it oplog-compare "UTF-16"
    [[ ! -e first_in_order.json ]]
}

@test "what is not such a folder is refused" {
    mkdir empty
    capture it oplog-compare a empty
    assert_refused it oplog-compare "empty holds no JSON files"
    capture it oplog-compare a a/add.json
    assert_refused it oplog-compare "give two logs or two folders"
    capture it oplog-compare a absent
    assert_refused it oplog-compare "absent: No such file"
    capture it oplog-compare --reports a a a
    assert_refused it oplog-compare "would land among the ops"
    echo '{"name": "app"}' >a/package.json
    capture it oplog-compare a a
    assert_refused it oplog-compare "a/package.json has no opLogEvents"
}
