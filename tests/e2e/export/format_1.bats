#!/usr/bin/env bats
# The kept log of format 1, which every version must open whole. What it holds follows from
# tests/logs/Specimen.java as the log has it, or is read with plain sqlite3.

load ../lib/common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    gunzip <"$REPO/tests/logs/format-1.db.gz" >one.db
    cp one.db untouched.db
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

teardown() {
    cmp one.db untouched.db
}

@test "it is of format 1, and has a row in every table" {
    assert_equal "$(sql one 'PRAGMA user_version')" 1
    tables=$(sql one "SELECT name FROM sqlite_master WHERE type = 'table'")
    assert_equal "$(wc -l <<<"$tables")" 25
    for table in $tables; do
        assert_equal "$table $(sql one "SELECT count(*) > 0 FROM $table")" "$table 1"
    done
}

@test "its ops, arguments and values are Java's" {
    assert_equal "$(ops one 'map("\(.op) \(.status) \(.caller.line)") | join(", ")')" \
        "add_scalar ok 12, matmul ok 14, old_assign ok 14, div_scalar ok 15, reduce_max ok 18, add failed 20, add_scalar crashed 29"
    assert_equal "$(ops one '.[0] | [.inputs[].values, .outputs[].values]')" '[[1,2,3],[10],[11,12,13]]'
    assert_equal "$(ops one '.[1] | [.args.t, (.outputs[0] | .dtype, .shape, .values, .min, .max, .mean)]')" \
        '[[1,0],"float64",[2,2],[5,11,11,25],5,25,13]'
    assert_equal "$(ops one '.[3].outputs[0] | [.values, .nan, .inf]')" '[["NaN","Infinity"],1,1]'
    assert_equal "$(ops one '.[4] | [.inputs[0].values == [range(20000)], .outputs[0].values]')" '[true,[19999]]'
    assert_contains "$(ops one '.[5].error')" "[2, 2] vs [3]"
}

@test "so are its process, times, stacks and sources" {
    assert_equal "$(ops one 'map([.host, .application, .executor, .thread]) | unique')" \
        '[["specimen","app-1","7","main"]]'
    assert_equal "$(ops one '.[] | [.start_ns, .duration_ns, .cpu_ns, .time_us] | map(. // "") | join("|")')" \
        "$(sql one 'SELECT start_ns, duration_ns, cpu_ns, (started_ns + start_ns) / 1000 FROM op, run')"
    assert_equal "$(ops one '.[0] | [.stack[-1].class, .stack[0].method, .native[0].function, .site.text]')" \
        '["Specimen","execScalar","execScalar","Nd4j.createFromArray(1f, 2f, 3f).addi(10);"]'
    assert_equal "$(oplog one.db list Specimen.java --json | jq -r '.lines[].text')" \
        "$(sql one 'SELECT text FROM source_line ORDER BY line')"
    assert_equal "$(oplog one.db info --json | jq -c '[.ending, .exit_status, .processes[0].release,
        (.processes[0].environment[] | select(.name == "OMP_NUM_THREADS").value)]')" \
        "[\"finished\",$((128 + $(kill -l ABRT))),\"1.0.0-M2.1\",\"1\"]"
    assert_equal "$(oplog-index one.db --list-skips)" "$(sql one 'SELECT * FROM skipped_prefix')"
}

@test "so are its crash, its loss and its calls" {
    assert_equal "$(oplog one.db warning check --json | jq -c 'map([.kind, .op.id]) | sort')" \
        '[["crash",6],["failure",5],["lost",6],["nonfinite",3]]'
    assert_equal "$(ops one '.[6].snapshots[0] | [.signal, .native[-2].function, (.native | length)]')" \
        "[\"SIGSEGV\",\"execScalar\",$(sql one 'SELECT count(*) FROM snapshot_frame')]"
    assert_equal "$(oplog-export --format calls one.db | sed -n 's/^ enter \(.*\) (.*)$/\1/p')" \
        "$(sql one 'SELECT name FROM call JOIN function ON id = function ORDER BY op, worker, position')"
    assert_contains "$(oplog one.db calls 1)" "sd::ops::matmul::validateAndExecute()"
}

@test "the Python in docs/format.md reads an array that spans two chunks" {
    # shellcheck disable=SC2016 # they are Markdown's backquotes
    assert_equal "$("$PYTHON" -c "$(sed -n '/^```python/,/^```$/{/^```/!p}' "$REPO/docs/format.md")
dtype, shape, data = elements('one.db', 4, 0, 0)
print(dtype, shape, list(memoryview(data).cast('i')) == list(range(20000)))")" "int32 [20000] True"
}

@test "every program takes it, and its views work" {
    for format in json npy perfetto flame index; do
        oplog-export --format "$format" -o "out.$format" one.db
    done
    oplog-export --format java --from 1 --to 1 one.db | grep -q matmul
    assert_equal "$(oplog-compare --json one.db untouched.db | jq -c '[.cause, .first_bits, .streams[0].a.ops]')" \
        '[null,null,7]'
    for reader in "sqlite3 -readonly one.db" "oplog one.db sql"; do
        assert_contains "$($reader 'SELECT sourceCodeLine FROM OpLogEvent WHERE id = 1')" "square.mmul("
        assert_contains "$($reader 'SELECT line FROM SourceCodeLine WHERE lineNumber = 10')" "class Specimen"
    done
    cp one.db indexed.db
    oplog-index indexed.db "$REPO/tests/java/programs/Counter.java"
    assert_equal "$(ops indexed length)" 7
}

@test "it has no scopes, and says so as a new log would" {
    assert_equal "$(ops one 'map(.scope | [.layer, .phase, .iteration, .test]) | unique')" '[[null,null,null,null]]'
    assert_equal "$(oplog one.db sql --json 'SELECT id FROM OpScope WHERE coalesce(layer, iteration, test) IS NULL' |
        jq length)" 7
    assert_equal "$(oplog one.db ls layers 2>&1)" "oplog: 7 ops had no layer"
}

@test "with its ops gone it takes a new recording, which compares and merges with it" {
    need_root
    mkdir mixed classes
    cp one.db mixed/old.db
    cp one.db mixed/new.db
    sqlite3 mixed/new.db 'DELETE FROM op'
    javac -J-XX:TieredStopAtLevel=1 -proc:none -cp "$CLASS_PATH" -d classes "$REPO/tests/logs/Specimen.java"
    ulimit -c 0
    record mixed/new -- -cp "$CLASS_PATH:classes" Specimen
    rm mixed/new.{out,err,status}
    assert_equal "$(sql mixed/new 'PRAGMA user_version; SELECT count(*) FROM OpScope' | xargs)" "2 7"
    assert_equal "$(ops mixed/new '.[0].site.text')" "$(ops one '.[0].site.text')"
    assert_equal "$(oplog-compare --json one.db mixed/new.db | jq -c '[.cause, .first_bits]')" '[null,null]'
    assert_equal "$(oplog mixed ls --json | jq -c 'map(.op)')" "$(ops one 'map(.op) | . + .')"
}
