#!/usr/bin/env bats
# Off-heap memory: leaks, stale arrays and races.

load ../lib/common
load ../lib/machine

ulimit -c 0

MIB=$((1 << 20))

record_run() {
    local with=(--values none --memory --)
    case $1 in
    reverse) record "$1" --values none -- LeakInsideReverse ;;
    race) record "$1" --values none -- RaceOnWeights ;;
    limit) record "$1" "${with[@]}" -Xmx200m -Dorg.bytedeco.javacpp.maxphysicalbytes=450m WorkspacePerThread leak ;;
    crash) record "$1" "${with[@]}" "-XX:ErrorFile=$PWD/hs_err.log" ClosedUnderAlias large ;;
    # Freed memory that malloc gives back to the kernel would crash Java's own read of it.
    kept | detached) MALLOC_MMAP_THRESHOLD_=$((32 * MIB)) record "$1" "${with[@]}" KeptAsyncBatches "$1" ;;
    sound) record "$1" --values summary --memory -- -XX:+UseSerialGC -Xms256m -Xmn8m Lookalikes ;;
    beta6 | beta7 | M2.1) use "$1" && record "$1" "${with[@]}" Mlp ;;
    *) record "$1" "${with[@]}" "$1" ;;
    esac
}

setup_file() {
    prepare in_pairs record_run limit reverse race crash kept detached sound beta6 beta7 M2.1 \
        LeakKeptRows LeakPerShape ThreadPerRequest CloseKeepsMemory StaleCycle ClosedUnderAlias
}

# found NAME KIND: "OP: MESSAGE" for each such warning.
found() {
    oplog "$1.db" warning check --json --kind "$2" 2>/dev/null | jq -r '.[] | "\(.op.op): \(.message)"'
}

# memory NAME FILTER
memory() {
    oplog "$1.db" memory --json | jq -r ".processes[0] | $2"
}

# at PROGRAM TEXT: how a warning names that line.
at() {
    echo "at $1.main($1.java:$(line_of "$1" "$2"))"
}

@test "an op that leaves references behind is a leak, with no option" {
    assert_contains "$(found reverse leak)" "reverse: reverse leaves 256 references to the buffer of its output 0"
    assert_equal "$(found reverse leak | wc -l)" 1
    capture refused oplog reverse.db memory
    assert_refused refused oplog "record it with oplog-bpf --memory"
}

@test "kept rows are a leak at their line, of as many bytes as their arrays have" {
    assert_complete LeakKeptRows
    assert_contains "$(found LeakKeptRows leak)" "$(at LeakKeptRows '<- here')"
    assert_equal "$(memory LeakKeptRows '.lines[] | select(.state == "leak") | "\(.line.line) \(.kind) \(.end_bytes / 1024 | floor)"')" \
        "$(line_of LeakKeptRows '<- here') array $((150 * 512 * 512 * 4 / 1024))"
    assert_equal "$(memory LeakKeptRows '.end | .resident_bytes - .live_bytes == .unexplained_bytes')" true
}

@test "libnd4j's cache of offsets is a leak, and counts once" {
    assert_contains "$(found LeakPerShape leak)" "$(at LeakPerShape '<- here') are never freed"
    assert_equal "$(memory LeakPerShape ".end.live_bytes / $MIB | floor")" $((300 * 40150 * 8 / MIB))
}

@test "memory that only waits for a collection is no leak" {
    for name in ThreadPerRequest CloseKeepsMemory; do
        assert_equal "$(oplog $name.db warning check --json 2>/dev/null)" "[]"
        assert_equal "$(memory $name ".lines[0] | .peak_bytes > 50 * $MIB and .end_bytes < .peak_bytes / 4")" true
    done
}

@test "a JVM that dies of JavaCPP's limit has its workspaces first, at their line" {
    assert_contains "$(<limit.err)" "Physical memory usage is too high"
    assert_equal "$(memory limit '"\(.limit_ns > 0) \(.lines[0] | "\(.kind) \(.line.line) \(.state)")"')" \
        "true workspace $(line_of WorkspacePerThread '<- here') leak"
}

@test "a stale array is named with the lines that made it, freed it and used it" {
    assert_contains "$(found ClosedUnderAlias stale)" "it was made $(at ClosedUnderAlias 'INDArray wrapper'), and its memory was freed $(at ClosedUnderAlias 'owner.close'), before its use $(at ClosedUnderAlias '<- here')"
    assert_contains "$(found crash crash)" "its memory was freed $(at ClosedUnderAlias 'owner.close')"
    assert_contains "$(found StaleCycle stale)" "pullRows: input 0 is stale"
    assert_contains "$(found StaleCycle stale)" "handed out again"
}

@test "prefetched batches that are kept go stale, unless they are detached" {
    assert_contains "$(found kept stale)" "matmul: input 0 is Java's copy of a stale array"
    assert_contains "$(found kept stale)" "subtract: input 1 is stale"
    assert_contains "$(oplog kept.db memory)" ADSI
    assert_contains "$(<detached.out)" "overwritten batches 0 of 100"
    assert_equal "$(oplog detached.db warning check --json 2>/dev/null)" "[]"
}

@test "each of Java's copies of a stale array is seen, and no other, on JDK 8 and while objects move" {
    use_jdk 8
    record copies --values none --memory -- -Xmn4m -XX:+UseSerialGC -XX:+NeverTenure StaleCopies 3000
    assert_complete copies
    assert_equal "$(sql copies 'SELECT op_name.name, count(*), min(copied) FROM stale JOIN op ON op.id = op
                                JOIN op_name ON op_name.id = op.name GROUP BY 1')" "add_scalar|3000|1"
}

@test "with a perf map, allocations still have their callers, and the recorder says what it cannot see" {
    use_jdk 17
    record mapped --values none --memory --perf-map -- -XX:+PreserveFramePointer StaleCycle
    assert_contains "$(found mapped stale)" "pullRows: input 0 is stale"
    assert_equal "$(sql mapped "SELECT count(*) > 0, count(*) - count(stack) FROM allocation")" "1|0"
    assert_contains "$(<mapped.err)" "if Java copies it before an op uses it"
}

@test "a race names both lines, once" {
    assert_equal "$(found race race | wc -l)" 1
    assert_contains "$(found race race)" "RaceOnWeights.java:$(line_of RaceOnWeights '<- here')) while"
    assert_contains "$(found race race)" "on thread main $(at RaceOnWeights 'net.output')"
}

@test "an alias in an open workspace, scatters into other rows, and dead old arrays raise nothing" {
    assert_contains "$(<sound.out)" "sums 100.0 100.0"
    assert_equal "$(oplog sound.db warning check --json 2>/dev/null)" "[]"
    assert_equal "$(memory sound ".lines[0] | \"\(.state) \(.end_bytes > 8 * $MIB)\"")" "waiting true"
}

@test "training raises nothing, and beta6 says that its memory cannot be followed" {
    for release in beta6 beta7 M2.1; do
        assert_complete $release
        assert_equal "$(oplog $release.db warning check --json 2>/dev/null)" "[]"
    done
    assert_equal "$(memory beta7 '.peak.kinds.workspace > 0')" true
    assert_contains "$(<beta6.err)" "whose memory cannot be followed"
    assert_equal "$(sql beta6 'SELECT count(*) > 1000 FROM op')" 1
}

@test "the comparison, the timeline and the flame graph show the same bytes" {
    local bytes line
    bytes=$(memory LeakKeptRows '.lines[0].peak_bytes') line=$(line_of LeakKeptRows '<- here')
    assert_equal "$(oplog-compare --json StaleCycle.db LeakKeptRows.db |
        jq -r '.memory[0] | "\(.kind) \(.a_bytes < 1000) \(.b_bytes)"')" "array true $bytes"
    assert_contains "$(oplog-compare LeakKeptRows.db LeakKeptRows.db)" "LeakKeptRows.java:$line"
    assert_equal "$(oplog-export --format perfetto LeakKeptRows.db |
        jq '[.traceEvents[] | select(.name == "live bytes").args | add] | max')" \
        "$(memory LeakKeptRows .peak.live_bytes)"
    assert_equal "$(oplog-export --format flame --weight end LeakKeptRows.db | awk '{ sum += $NF } END { print sum }')" \
        "$(memory LeakKeptRows .end.live_bytes)"
}

@test "attached to a running JVM, it follows what is allocated from then on" {
    start server "${JVM[@]}" Prompted
    await server.out user
    attach attached server --memory
    tell server "1 2 3"
    await server.out "total 6"
    finish server
    finish attached
    assert_exit server 0
    assert_equal "$(memory attached '[.lines[].line.line] | unique | join(" ")')" "$(line_of Prompted total.addi)"
    assert_contains "$(oplog attached.db memory 2>&1)" "before the recorder attached"
}
