#!/usr/bin/env bats
# In each run the loops over layers are interpreted, then compiled by C1 and by C2, and at last
# deoptimised, while G1 moves the models.

load ../e2e/lib/common
load ../e2e/lib/machine
load ../e2e/record/scopes

# shellcheck disable=SC2034 # common.bash uses it
TIME_LIMIT=(timeout --foreground --kill-after=5 600)

# assert_releases JDK RELEASE...
assert_releases() {
    local release turns
    use_jdk "$1"
    hurry "$1" "${ALL_LOOPS[@]}"
    for release in "${@:2}"; do
        echo "$release"
        use "$release" "$JDK_BIN/java"
        # With OMP_NUM_THREADS=1, the betas can crash if two threads run ops at once.
        [[ $release == beta* ]] && turns=(-Dturns) || turns=()
        assert_models it "$ALL_MODELS" 14 "${HURRIED[@]}" "${MOVING_G1[@]}" -Dcollect=1 "${turns[@]}"
        assert_collections it 56
        assert_compiled "${LIST_LOOPS[@]}" "$GRAPH.calcBackpropGradients" "$SAMEDIFF/internal/AbstractSession.output"
        assert_deoptimised_in_loop
        echo "# JDK $1, $release: $(sql it 'SELECT count(scope) FROM op') ops agree" >&3
        rm it.db
    done
}

# assert_options JDK JVM_OPTION...
assert_options() {
    use_jdk "$1"
    hurry "$1" "${LIST_LOOPS[@]}"
    assert_models "options$BATS_TEST_NUMBER" deopt,graph,samediff 16 "${HURRIED[@]}" -Xmn16m -Dcollect=1 "${@:2}"
}

@test "JDK 8, on the releases that it can run" {
    assert_releases 8 beta6 beta7 M1.1
}

@test "JDK 11" {
    assert_releases 11 "${RELEASES[@]}"
}

@test "JDK 17" {
    assert_releases 17 "${RELEASES[@]}"
}

@test "JDK 21" {
    assert_releases 21 "${RELEASES[@]}"
}

@test "JDK 24" {
    assert_releases 24 "${RELEASES[@]}"
}

@test "JDK 25" {
    assert_releases 25 "${RELEASES[@]}"
}

@test "Serial, with nothing compressed" {
    assert_options 17 -XX:+UseSerialGC -XX:-UseCompressedOops -XX:-UseCompressedClassPointers -XX:-CompactStrings
}

@test "Parallel, with a base for compressed references" {
    assert_options 21 -XX:+UseParallelGC -XX:HeapBaseMinAddress=64g
}

@test "compact object headers" {
    assert_options 25 -XX:+UseCompactObjectHeaders
}

@test "Shenandoah" {
    use_jdk 17
    hurry 17 "${LIST_LOOPS[@]}"
    NAMELESS=1 assert_models shenandoah graph,list,samediff 16 "${HURRIED[@]}" -XX:+UseShenandoahGC
    assert_equal "$(grep -c 'uses Shenandoah' shenandoah.err)" 1
}
