#!/usr/bin/env bats
# Starting a command under oplog-bpf.

load common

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
    assert_equal "$(grep -v -e '^oplog-bpf: ' -e '^SLF4J' quiet.err)" ""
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
