#!/usr/bin/env bats
# The log as a file, and what it says of the run.

load ../lib/common

# Every secret holds "hunter", which in some of them is all that it is.
record_counter() {
    UNRELATED=hunter1 MKL_LICENSE_KEY=hunter JAVA_TOOL_OPTIONS=-Dtool=hunter2 \
        capture counter oplog-bpf -o counter.db -- env '_JAVA_OPTIONS=-Xss2m -Dlate=hunter3' \
        "${JVM[@]}" -Ddb.pass=hunter -Dmy.colour=green '-Djson={"password":"hunter"}' \
        '-Dheader=Authorization: Bearer hunter' -Ddb=jdbc:oracle:thin:u/hunter@db \
        -Durl=https://u:a/hunter@host '-XX:OnError=notify hunter' Counter
}

setup_file() {
    prepare record_counter
}

@test "a closed log is one private file that names its format" {
    assert_equal "$(echo counter.db*)" counter.db
    assert_equal "$(stat -c '%a %u' counter.db)" "600 $EUID"
    assert_equal "$(sql counter 'SELECT * FROM pragma_application_id, pragma_user_version')" \
        "$((0x4f504c47))|2"
    assert_equal "$(sql counter 'PRAGMA integrity_check; PRAGMA foreign_key_check')" ok
    assert_equal "$(sql counter 'SELECT ending, exit_status FROM run')" "finished|0"
}

@test "OpLogEvent works in plain sqlite3" {
    assert_equal "$(sql counter "
        SELECT opName, inputs ->> '\$[0].shape', inputs ->> '\$[0].max', outputs ->> '\$[0].mean'
        FROM OpLogEvent WHERE id = 5")" "reduce_sum|[1000]|-2.0|-2000.0"
    assert_equal "$(sql counter 'SELECT stackTrace FROM OpLogEvent WHERE id = 5' | tail -n 2)" \
        "Counter\$Library.round(Counter.java:$(line_of Counter 'array.addi(1)'))
Counter.main(Counter.java:$(line_of Counter 'Library.round('))"
}

@test "the log names the release, the JDK and the thread settings" {
    assert_contains "$(sql counter 'SELECT release FROM process')" "$RELEASE"
    version=$("$JAVA" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.version = //p')
    assert_contains "$(sql counter 'SELECT jdk FROM process')" "$version"
    assert_equal "$(sql counter "SELECT value FROM environment WHERE name = 'OMP_NUM_THREADS'")" 1
}

@test "secrets and unrelated variables are nowhere in the file" {
    assert_complete counter
    run -1 grep -c hunter counter.db
    for command in "$(sql counter 'SELECT command FROM process')" \
        "$(sql counter "SELECT value FROM environment WHERE name = 'command'")"; do
        assert_contains "$command" "-cp '$CLASS_PATH' -XX:TieredStopAtLevel=1"
        assert_contains "$command" "'-Ddb.pass=***' -Dmy.colour=green '-Djson=***'"
        assert_contains "$command" "'-XX:OnError=***' Counter"
    done
}

@test "--keep-command stores commands as they are, and a comparison says what it cannot see" {
    record kept --keep-command -- -Ddb.pass=hunter -Dmy.colour=red Counter
    assert_contains "$(sql kept 'SELECT command FROM process')" " -Ddb.pass=hunter "
    run -0 oplog-compare --json counter.db kept.db
    assert_equal "$(jq -c '.environment[] | select(.name == "command") |
        [(.a, .b) | scan("colour=[a-z]*|hunter")]' <<<"$output")" '["colour=green","hunter","colour=red"]'
    assert_equal "$(jq -c .masked <<<"$output")" '["command","MKL_LICENSE_KEY"]'
    run -0 oplog-compare counter.db counter.db
    assert_contains "$output" "command may differ where it is stored as ***"
    assert_equal "$(oplog-compare --json kept.db kept.db | jq -c .masked)" '[]'
}

@test "an existing log is kept as .old" {
    cp counter.db again.db
    record again -- Prompted <<<5
    cmp counter.db again.db.old
    assert_equal "$(ops again 'map(.outputs[0].values)')" '[[5]]'
}

@test "a log can be read while it is written" {
    has_the_op() {
        [[ $(ops live 'map(.outputs[0].values)') == '[[7]]' ]]
    }
    start live oplog-bpf -o live.db -- "${JVM[@]}" Prompted
    tell live 7
    await live.out "total 7"
    eventually has_the_op
    assert_equal "$(sql live 'SELECT ending IS NULL FROM run')" 1
    finish live
    assert_complete live
}

@test "one thread's ops follow each other in time, and use no more CPU than wall time" {
    assert_equal "$(ops counter 'map(0 < .cpu_ns and .cpu_ns <= .duration_ns) | unique')" '[true]'
    assert_equal "$(ops counter '[.[:-1], .[1:]] | transpose |
        map(.[0].start_ns + .[0].duration_ns <= .[1].start_ns) | unique')" '[true]'
}

@test "CPU time leaves out the time for which the thread was switched out" {
    core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    capture shared oplog-bpf -o shared.db --values none -- taskset -c "$core" "${JVM[@]}" SharedCore
    assert_exit shared 0
    read -r java_wall java_cpu <shared.out
    read -r wall cpu < <(ops shared 'last | "\(.duration_ns) \(.cpu_ns)"')
    echo "Java: wall $java_wall, CPU $java_cpu; the log: wall $wall, CPU $cpu"
    ((java_wall / 2 < wall && wall <= java_wall))
    # Java's share of the core is about a half, so this tells CPU time from wall time.
    ((java_cpu / 2 < cpu && cpu < (java_cpu + java_wall) / 2))
}
