#!/usr/bin/env bats
# Every reader, under ASan and UBSan, on files that are not sound logs.

load ../lib/common

ulimit -c 0

record_troubles() {
    record run --source "$REPO/tests/java/programs/Troubles.java" -- TroublesThenCrash
}

setup_file() {
    prepare record_troubles
    export PATH=$SANITIZED:$PATH G_SLICE=always-malloc UBSAN_OPTIONS=exitcode=99
    export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:detect_leaks=0
}

# assert_all_refuse FILE TEXT
assert_all_refuse() {
    local command format before
    before=$(cksum <"$1")
    for command in info ls "describe 0" "print 0 in0" "tree 0" "list Troubles.java" warning \
        "compare run.db" "sql SELECT 1"; do
        # shellcheck disable=SC2086 # a command and its words
        capture it oplog "$1" $command
        assert_refused it oplog "$2"
    done
    for format in json jsonl npy perfetto flame java index; do
        capture it oplog-export --format "$format" -o exported "$1"
        assert_refused it oplog-export "$2"
    done
    capture it oplog-compare run.db "$1"
    assert_refused it oplog-compare "$2"
    capture it oplog-index "$1" "$LIB/project"
    assert_refused it oplog-index "$2"
    [[ ! -e exported ]]
    assert_equal "$(cksum <"$1")" "$before"
}

# altered SQL
altered() {
    cp run.db altered.db
    sqlite3 altered.db "$1"
}

@test "a truncated log" {
    head -c "$(($(stat -c %s run.db) / 2))" run.db >half.db
    assert_all_refuse half.db "half.db is damaged or cut short"
}

@test "a log of a newer format" {
    altered "PRAGMA user_version = 99"
    assert_all_refuse altered.db "has format 99"
}

@test "another program's database" {
    sqlite3 foreign.db "CREATE TABLE op (id)"
    assert_all_refuse foreign.db "foreign.db is not an oplog log"
}

@test "a log with a view that never ends in place of a table" {
    altered "DROP TABLE loss; CREATE VIEW loss (kind, message, count, op) AS
             WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i FROM n) SELECT 1, 1, max(i), 1 FROM n"
    assert_all_refuse altered.db 'is damaged'
}

@test "a log with a generated column" {
    altered "ALTER TABLE op ADD costly AS (hex(zeroblob(400000000)))"
    assert_all_refuse altered.db "runs nothing that a log holds"
}

@test "logs damaged at random are answered or refused, and crash no reader" {
    assert_equal "$(sql run 'SELECT count(*) > 0 FROM snapshot_frame')" 1
    run -0 "${TIME_LIMIT[@]}" "$PYTHON" "$BATS_TEST_DIRNAME/damage_logs.py" run.db 0 40
    [[ $output =~ ^440\ runs,\ [1-9][0-9]*\ answered,\ [1-9][0-9]*\ refused$ ]]
}
