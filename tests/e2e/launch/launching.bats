#!/usr/bin/env bats
# Starting a command under oplog-bpf.

load ../lib/common

@test "with a cold JavaCPP cache the first op is there" {
    record cold -- "-Dorg.bytedeco.javacpp.cachedir=$BATS_TEST_TMPDIR/cache" Counter
    [[ $(find "$BATS_TEST_TMPDIR/cache" -name libnd4jcpu.so) ]]
    assert_complete cold
    assert_equal "$(ops cold '[length, (first | .id, .op, (.inputs[0].values | unique))]')" \
        '[12,0,"add_scalar",[0]]'
}

@test "the recorder speaks only on standard error, from recording to its summary" {
    record quiet -- Prompted 7 <<<3
    assert_exit quiet 7
    assert_equal "$(tail -n +2 quiet.out)" "total 3"
    assert_contains "$(grep '^oplog-bpf: ' quiet.err | head -n 1)" recording
    assert_empty "$(grep -v -e '^oplog-bpf: ' -e '^SLF4J' quiet.err)"
    assert_equal "$(sql quiet 'SELECT exit_status FROM run')" 7
}

@test "a command killed by signal N gives 128 + N" {
    capture killed oplog-bpf -o killed.db -- sh -c 'kill -TERM $$'
    assert_exit killed $((128 + $(kill -l TERM)))
}

@test "a program that never loads libnd4j is told so" {
    record empty -- -version
    assert_exit empty 0
    assert_contains "$(<empty.err)" "never loaded libnd4j"
}

@test "a command that cannot exec says so once, and does not push out the last good log" {
    record good -- Counter
    printf '#!/no/such/shell\n' >broken
    chmod +x broken
    for _ in 1 2; do capture broken oplog-bpf -o good.db -- ./broken; done
    assert_exit broken 2
    assert_equal "$(grep -vc 'recording into' broken.err)" 1
    assert_equal "$(sqlite3 -readonly good.db.old 'SELECT count(*) FROM op')" 12
}

@test "a file that is not a log is never moved aside" {
    echo notes >notes.txt
    capture notes oplog-bpf -o notes.txt -- true
    assert_refused notes oplog-bpf "is not a log"
    assert_equal "$(cat notes.txt*)" notes
}

@test "a closed standard error costs no op" {
    "${TIME_LIMIT[@]}" oplog-bpf -o mute.db -- "${JVM[@]}" Counter 2>&-
    assert_equal "$(sql mute 'SELECT count(*), ending FROM op, run')" "12|finished"
}

@test "a JVM that comes and goes while the recorder is stopped counts as a loss" {
    start shell sh -c 'read -r _ && "$@" && echo ran && read -r _' - "${JVM[@]}" Counter
    attach asleep shell
    recorder=$(pgrep --parent "${PIDS[asleep]}" || echo "${PIDS[asleep]}")
    "${AS_ROOT[@]}" kill -STOP "$recorder"
    tell shell go
    await shell.out ran
    "${AS_ROOT[@]}" kill -CONT "$recorder"
    finish shell
    finish asleep
    assert_equal "$(sql asleep 'SELECT kind FROM loss')" process
    run -3 oplog-compare asleep.db asleep.db
}

@test "a log that is being read as the recording ends is whole, and says where" {
    start jvm "${JVM[@]}" Prompted
    await jvm.out user
    attach held jvm
    start reader sqlite3 -readonly held.db
    tell reader "BEGIN; SELECT 'reading' FROM run;"
    await reader.out reading
    tell jvm 5
    finish jvm
    finish held
    assert_contains "$(<held.err)" held.db-wal
    assert_equal "$(ops held 'map(.op)')" '["add_scalar"]'
}
