#!/usr/bin/env bats
# oplog-compare on runs of Variants, each with one known change.

load ../lib/common

record_plain() {
    record_once plain Variants plain
}

setup_file() {
    prepare record_plain
}

# blamed VARIANT KIND COMMENT: its cause is of that kind, on the line with that comment.
blamed() {
    local line
    line=$(line_of Variants "// $3")
    record_once "$1" Variants "$1"
    capture text oplog-compare plain.db "$1.db"
    assert_exit text 1
    assert_contains "$(<text.out)" different
    assert_contains "$(<text.out)" "Variants.java:$line"

    capture json oplog-compare --json plain.db "$1.db"
    assert_exit json 1
    assert_equal "$(jq -c '[.verdict, (.cause | .kind, .a.caller.line, .b.caller.line)]' json.out)" \
        "[\"different\",\"$2\",$line,$line]"
}

@test "two runs of one program are identical" {
    record again -- Variants plain
    run -0 oplog-compare plain.db again.db
    assert_contains "$output" identical
    run -0 oplog-compare --json plain.db again.db
    assert_equal "$(jq -c '[.verdict, .cause, .first_bits, .first_structure]' <<<"$output")" \
        '["identical",null,null,null]'
}

@test "an element changed between ops is found, with its index and both values" {
    blamed element outside "reads the element"
    assert_equal "$(jq -c '.cause | [.array.side, .array.position, (.first | .index, .a, .b)]' \
        json.out)" '["inputs",0,[1,1],50,77]'
    assert_contains "$(tr -d ' ' <text.out)" '[1,1]'
    grep -w 50 text.out
    grep -w 77 text.out
}

@test "a changed argument is found, with both values" {
    blamed argument args "takes the argument"
    assert_equal "$(jq -c '.cause.argument | [.name, .index, .a, .b]' json.out)" '["t",1,45.5,35.5]'
    assert_contains "$(<text.out)" 45.5
    assert_contains "$(<text.out)" 35.5
}

@test "a changed shape is found, though the elements are the same" {
    blamed shape shapes "sees the shape"
}

@test "an op that fails on one side only is the cause" {
    blamed failure failure "may fail"
    assert_equal "$(jq -c '.cause | [.a.status, .b.status]' json.out)" '["ok","failed"]'
}

@test "without values, no difference is not called identical" {
    record bare --values none -- Variants element
    run -3 oplog-compare --json plain.db bare.db
    assert_equal "$(jq -c '[.verdict, .cause]' <<<"$output")" '["incomplete",null]'
}

@test "a log that was cut short is incomplete" {
    cp plain.db cut.db
    sqlite3 cut.db 'UPDATE run SET ending = NULL, exit_status = NULL;
                    DELETE FROM operand WHERE op > 1; DELETE FROM op WHERE id > 1'
    run -3 oplog-compare --json plain.db cut.db
    assert_equal "$(jq -r .verdict <<<"$output")" incomplete
}
