#!/usr/bin/env bats
# The log holds exactly what Java saw on the older releases, and on M2.1's other builds.
# witness.bats shows it for M2.1 itself.

load ../lib/common

has_avx2() {
    grep -qw avx2 /proc/cpuinfo
}

witness() {
    [[ $1 != *-avx2 ]] || has_avx2 || return
    use "$1"
    # M1 has no classes of its own.
    [[ $1 != M1 ]] || JVM+=(-cp "$ALL_CLASSES/M1.1:$JARS/*")
    record "$1" -- witness.Awkward "$1.seen"
    judge "$1"
}

setup_file() {
    prepare in_pairs witness beta6 beta7 M1 M1.1 M2 M2.1-avx2 M2.1-onednn
}

# assert_known NAME BUILD [STRING_OPS]
assert_known() {
    assert_awkward "$1" "${@:3}"
    assert_complete "$1"
    assert_library "$1" "${1%%-*}" "$2"
}

@test "known values on beta6" {
    assert_known beta6 plain 2
}

@test "known values on beta7" {
    assert_known beta7 plain
}

@test "known values on M1" {
    assert_known M1 plain
}

@test "known values on M1.1" {
    assert_known M1.1 plain
}

@test "known values on M2" {
    assert_known M2 plain
}

@test "known values on M2.1's avx2 build" {
    has_avx2 || skip "this CPU has no AVX2"
    assert_known M2.1-avx2 avx2
}

@test "known values on M2.1's onednn build" {
    assert_known M2.1-onednn onednn
}

@test "mlp on beta6: 56 ops a step, of which 12 are cblas_sgemm" {
    use beta6
    record mlp --values summary -- Train mlp 4
    assert_exit mlp 0
    assert_complete mlp
    # A step computes the score once, so it lasts from one such op to the next. The first step
    # also sets up the updater.
    assert_equal "$(sql mlp "
        SELECT last - first, (SELECT count(*) FROM OpLogEvent
                              WHERE opName = 'cblas_sgemm' AND id BETWEEN first AND last)
        FROM (SELECT lag(id) OVER (ORDER BY id) AS first, id AS last FROM OpLogEvent
              WHERE opName = 'reduce_sum' AND stackTrace LIKE '%.computeScore(%'
                AND json_extract(outputs, '\$[0].shape') = '[]')
        WHERE first NOT NULL" | tail -n +2 | xargs)" "56|12 56|12"
}
