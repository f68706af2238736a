#!/usr/bin/env bats
# The reading programs for arm64, under qemu-user, against this machine's.

bats_require_minimum_version 1.5.0

arm() {
    qemu-aarch64 "$ARM64/$1" "${@:2}"
}

native() {
    "$PROGRAMS/$1" "${@:2}"
}

# alike STATUS PROGRAM ARGUMENT...: both builds exit so and print the same, which is left in $output.
alike() {
    run "-$1" native "${@:2}"
    local expected=$output
    run "-$1" arm "${@:2}"
    [[ -n $output && $output == "$expected" ]]
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    native tests/arm64/every_dtype native.db
    arm tests/arm64/every_dtype arm.db
    arm tests/arm64/every_dtype changed.db 5
    gzip -dc "$BATS_TEST_DIRNAME/../logs/format-1.db.gz" >recorded.db
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

@test "each of 104 arrays has the same hash, summary and sketch" {
    run -0 sqlite3 native.db "ATTACH 'arm.db' AS arm;
        SELECT count(*), count(sketch) FROM
            (SELECT * FROM main.content INTERSECT SELECT * FROM arm.content)"
    [[ $output == '104|104' ]]
}

@test "a log from each processor compares as identical" {
    alike 0 oplog-compare --json native.db arm.db
    [[ $output == '{"verdict":"identical",'* ]]
}

@test "a changed result is blamed alike" {
    alike 1 oplog-compare --json native.db changed.db
    [[ $output == '{"verdict":"different","cause":{"kind":"'*'","a":{"id":5,'* ]]
}

@test "a recorded log is exported, shown and indexed alike" {
    alike 0 oplog-export --format jsonl recorded.db
    alike 0 oplog recorded.db ls ops
    alike 0 oplog native.db print 3 out
    cp recorded.db indexed.db
    arm oplog-index indexed.db "$BATS_TEST_DIRNAME/../logs"
    alike 0 oplog indexed.db list Specimen.java
}
