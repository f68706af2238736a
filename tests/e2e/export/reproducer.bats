#!/usr/bin/env bats
# oplog-export --format java: its programs are compiled, and run on real releases.

load ../lib/common

SUPPORT=$REPO/reports/export/java
QUICK=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
# The budget leaves out only the arrays of Awkward's last two ops.
KEPT='.[:-2]'
LAST_OF_EACH='group_by(.entry)[][-1] | select(.entry != "execCustomOp2")'
# shellcheck disable=SC1003 # the backslash ends a Java comment's line, and escapes nothing here
HOSTILE='*/ "); \u000a \\u000a } größe 😀 \'

# compile RELEASE FOLDER FILE...: ND4J's own manifests name jars that do not exist.
compile() {
    capture "$2" javac "${QUICK[@]/#/-J}" --release 8 -encoding US-ASCII -proc:none -Werror \
        -Xlint:all,-path,-options -cp "$ALL_JARS/$1/*" -d "$2" "${@:3}"
}

# part CLASS LOG OPTION...: a reproducer as parts/CLASS.java, without the classes that all share.
part() {
    oplog-export --format java "${@:3}" "$2.db" 2>/dev/null |
        sed -e '/^\/\/ The classes that run it/,/^final class Values/{/^final class Values/!d}' \
            -e "s/\bReproducer\b/$1/; s/\bValues\b/$1Values/" >"parts/$1.java"
}

# variant CLASS FROM SED_SCRIPT
variant() {
    sed -e "s/class $2 /class $1 /; s/$2::/$1::/" -e "$3" "parts/$2.java" >"parts/$1.java"
}

# edited NAME SQL: a copy of legacy.db.
edited() {
    cp legacy.db "$1.db"
    sqlite3 "$1.db" "$2"
}

awkward_ids() {
    sql awkward "SELECT op.id FROM op JOIN op_name n ON n.id = op.name WHERE $1 ORDER BY 1"
}

record_program() {
    case $1 in
    awkward) use M2.1 && record awkward --budget 1M --keep first -- "${QUICK[@]}" witness.Awkward awkward.seen ;;
    scenes) use beta7 && record scenes --source "$REPO/tests/java" -- "${QUICK[@]}" Reproducible ;;
    legacy) use beta6 && record_once legacy witness.Legacy it.seen ;;
    esac
}

export_all() {
    mkdir parts
    for name in "${SCENES[@]}"; do part "$name" scenes --op "$name"; done
    for id in $(ops awkward "${KEPT}[].id"); do
        part "Op$id" awkward --from "$id" --to "$id"
        AWKWARD+=("Op$id")
    done
    mapfile -t LATER < <(ops awkward "$KEPT | $LAST_OF_EACH"' | "Op\(.id)"')
    while read -r entry id; do
        part "$entry" legacy --from "$id" --to "$id"
        LEGACY+=("$entry")
    done < <(ops legacy "$LAST_OF_EACH"' | "\(.entry) \(.id)"')
    # ND4J calls neither of these. On whole arrays they do what their twins do.
    for entry in execReduce3 execSummaryStats; do
        edited "$entry" "UPDATE op_name SET entry = '$entry' WHERE entry = '${entry}Scalar'"
        id=$(ops "$entry" "map(select(.entry == \"$entry\"))[-1].id")
        part "$entry" "$entry" --from "$id" --to "$id"
        LEGACY+=("$entry")
    done
    variant ascending sort 's/flag(true)/flag(false)/'
    edited unfinished 'UPDATE op SET status = 3; DELETE FROM operand WHERE output'
    part unfinished unfinished --op sortTad
    variant rounded subtract 's/"3, 4"/"3.0000002, 4"/'
    variant changed subtract 's/"3, 4"/"3, 4.05"/'
    variant reshaped unique 's/"5, 5, 6"/"5, 6, 7"/'
    variant mended matrix_inverse 's/"0, 0, 0, 0"/"1, 0, 0, 1"/'
    variant unknown subtract 's/"subtract"/"no_such_op"/'

    cp scenes.db hostile.db
    sqlite3 hostile.db "UPDATE op SET error = '$HOSTILE' || char(10, 13, 27) || x'ff' WHERE status = 1;
        UPDATE frame SET method = '$HOSTILE' || char(10) || '}'; UPDATE source_line SET text = '$HOSTILE'"
    part hostile hostile --op matrix_inverse

    oplog-export --format java --op roll -o "any name.java" scenes.db
    oplog-export --format java --op gather -o Crash.java scenes.db
    oplog-export --format java --op random_poisson scenes.db | sed 's/values("2")/values("200")/' >Hang.java
}

# Every release compiles a whole file or the parts, and runs what only it can show.
try_release() {
    use "$1"
    local batch=("${QUICK[@]}" -cp "batch:$CLASS_PATH" Reproducers)
    case $1 in
    beta6)
        compile beta6 roll "any name.java"
        capture roll-beta6 "$JAVA" "${QUICK[@]}" -cp "roll:$JARS/*" Reproducer
        capture beta6 "$JAVA" "${batch[@]}" space_to_depth random_exponential subtract "${LEGACY[@]}" \
            "${LATER[@]}"
        capture no-backend "$JAVA" "${QUICK[@]}" -cp "roll:$JARS/nd4j-api-1.0.0-beta6.jar" Reproducer
        ;;
    beta7)
        record beta7 -- "${batch[@]}" "${SCENES[@]}" rounded{,:rtol=0} changed{,:rtol=0.02,:atol=0.04} \
            reshaped mended unknown hostile "${LEGACY[@]}" ascending unfinished
        # $JAVA may be Java 8, which runs no source files.
        capture roll-beta7 java "${QUICK[@]}" -cp "$JARS/*" "any name.java"
        ;;
    M1.1)
        compile M1.1 hang Hang.java
        capture hung "$JAVA" "${QUICK[@]}" -Dtimeout=0.5 -cp "hang:$JARS/*" Reproducer
        capture M1.1-legacy "$JAVA" "${batch[@]}" "${LEGACY[@]}"
        ;;
    M2)
        compile M2 crash Crash.java
        capture crashed "$JAVA" "${QUICK[@]}" -cp "crash:$JARS/*" Reproducer
        ;;
    M2.1) record M2.1 -- "${batch[@]}" "${LEGACY[@]}" "${AWKWARD[@]}" ;;
    esac
}

try_all() {
    SCENES=(space_to_depth random_exponential identity square subtract unique ones_as matrix_inverse matmul)
    AWKWARD=() LEGACY=()
    ulimit -c 0
    in_pairs record_program awkward scenes legacy
    export_all
    compile M2.1 batch parts/*.java "$SUPPORT"/*.java
    in_pairs try_release beta7 beta6 M1.1 M2 M2.1
}

setup_file() {
    prepare try_all
}

# said RUN WORD: what one reproducer of a batch printed once its op had begun.
said() {
    awk -v word="$2" '/^== /{ on = $2 == word; next } on && !/^Running /' "$1.out"
}

@test "reproducers compile for Java 8 without a warning, under any name" {
    for folder in roll hang crash batch; do
        assert_exit "$folder" 0
        assert_empty "$(<"$folder.err")"
    done
}

@test "roll matches on beta7 and not on beta6" {
    assert_exit roll-beta7 0
    assert_equal "$(<roll-beta7.out)" "Running roll on ND4J 1.0.0-beta7
output 0: identical bits
MATCH: the result is identical, bit for bit"
    assert_exit roll-beta6 1
    assert_contains "$(<roll-beta6.out)" "5 of 5 elements differ, first [0]: recorded 40.0, now 10.0"
}

@test "the header says what ran, from which line, and how to run it again" {
    local header
    header=$(sed '/^$/q' "any name.java")
    assert_contains "$header" "RollAlongAxis.main(RollAlongAxis.java:$(line_of RollAlongAxis '// <- here'))"
    assert_contains "$header" "Nd4j.exec(roll); // <- here"
    assert_contains "$header" "release  1.0.0-beta7"
    assert_contains "$header" "OMP_NUM_THREADS=1 "
    assert_contains "$header" "java -cp 'jars/*' 'any name.java'"
    assert_contains "$(<"any name.java")" '.values("10, 20, 30, 40, 50")'
}

@test "space_to_depth and seeded draws match on beta7 and not on beta6, where others do" {
    for name in space_to_depth random_exponential; do
        assert_contains "$(said beta7 "$name")" "MATCH: the result is identical"
        assert_contains "$(said beta6 "$name")" "MISMATCH: the result has changed"
    done
    assert_contains "$(said beta6 space_to_depth)" "first [0, 1, 0, 0]: recorded 8.0, now 4.0"
    assert_contains "$(said beta6 subtract)" "MATCH: the result is identical"
}

@test "awkward ops match, and libnd4j is handed the arrays and arguments that it first had" {
    local count same='{op, entry, status, args, arrays: (.inputs + .outputs | map(
        select(.unread | not) | {dtype, shape, strides, order, length, hash}))}'
    count=$(ops awkward "$KEPT | length")
    ((count > 200))
    assert_equal "$(sed -n '/^== Op/,$p' M2.1.out | grep -c '^MATCH: ')" "$count"
    assert_equal "$(ops M2.1 ".[-$count:][] | $same")" "$(ops awkward "${KEPT}[] | $same")"
}

@test "every legacy entry point and sort, recorded on beta6, matches there and on later releases" {
    local entries entry run
    entries=$(grep -oP '^ +\{"\Kexec\w+' "$REPO/nd4j/entries.c")
    assert_equal "$(wc -l <<<"$entries")" 33
    for entry in $entries sort sortTad; do
        assert_contains "$(<"parts/$entry.java")" "call.entry(\"$entry\""
        assert_contains "$entry $(said beta6 "$entry")" $'\nMATCH: the result is identical'
        for run in beta7 M1.1-legacy M2.1; do
            assert_contains "$entry $run $(said "$run" "$entry")" $'\nMATCH: the '
        done
    done
    assert_contains "$(said beta7 ascending)" "MISMATCH: the result has changed"
}

@test "legacy ops that were recorded on M2.1 match on beta6" {
    assert_equal "$(sed -n '/^== Op/,$p' beta6.out | grep -c '^MATCH: the ')" 31
}

@test "a legacy op that never returned is refused, and a sort, which works in place, is not" {
    edited crashed 'UPDATE op SET status = 2; DELETE FROM operand WHERE output'
    capture refused oplog-export --format java --op tanh -o Tanh.java crashed.db
    assert_refused refused oplog-export "it crashed, so the log lacks the type, shape and strides of its output"
    [[ ! -e Tanh.java ]]
    assert_equal "$(said beta7 unfinished | tail -n 1)" "MISMATCH: the op returned, but did not return when recorded"
}

@test "a legacy op that the log does not describe whole is refused" {
    local name change reason
    while IFS='|' read -r name change reason; do
        edited damaged "$change"
        capture damaged oplog-export --format java --op "$name" damaged.db
        assert_refused damaged oplog-export "$reason"
    done <<'END'
fmod|DELETE FROM operand WHERE position = 1|it has 1 inputs, and execPairwiseTransform takes 2
fmod|DELETE FROM operand WHERE output|it has 0 outputs
broadcastadd|UPDATE op SET arguments = NULL|lacks its argument dimensions
var|UPDATE op SET arguments = NULL|lacks its argument bias_corrected
dropout_inverted|UPDATE op SET rng_root = NULL, rng_node = NULL|random generator
tanh|UPDATE op_name SET entry = 'execRandom2'|execRandom2 has no op of that name
tanh|UPDATE op_name SET entry = 'pullRows'|ran through pullRows
END
}

@test "NaN payloads, -0.0 and a stride of 0 arrive, and an unread input needs no values" {
    for name in identity square ones_as; do
        assert_contains "$(said beta7 "$name")" "MATCH: the result is identical"
    done
    assert_contains "$(<parts/identity.java)" '"NaN:0x7fc12345, NaN:0xffc00001, -0.0"'
    assert_equal "$(ops beta7 'map(select(.op == "square"))[0] | [.inputs[0].strides, .outputs[0].values]')" \
        '[[0,1],[1,4,9,1,4,9]]'
    assert_contains "$(<parts/ones_as.java)" "its values do not matter"
}

@test "rounding is told from a changed result, and the tolerance can be set" {
    assert_contains "$(said beta7 rounded)" "MATCH: the bits differ, but within the tolerance"
    assert_contains "$(said beta7 rounded:rtol=0)" "MISMATCH"
    # 0.05 / hypot(3, 4.05)
    assert_contains "$(said beta7 changed)" "first [1]: recorded 4.05, now 4.0; relative L2 error 9.92e-03"
    assert_contains "$(said beta7 changed)" "MISMATCH: the result has changed"
    assert_contains "$(said beta7 changed:rtol=0.02)" "within the tolerance"
    assert_contains "$(said beta7 changed:atol=0.04)" "within the tolerance"
}

@test "another shape, and an op that the release lacks, are mismatches in words" {
    assert_contains "$(said beta7 reshaped)" "MISMATCH: output 0 had the shape [2], and now has [3]"
    assert_equal "$(said beta7 unknown)" "MISMATCH: this release has no op no_such_op"
}

@test "a failure, in an op or in its shapes, matches if it fails again" {
    assert_equal "$(ops scenes 'map(select(.op == "matmul"))[0].entry')" calculateOutputShapes2
    for name in matrix_inverse matmul; do
        assert_contains "$(said beta7 "$name")" "MATCH: the op failed again"
    done
    assert_contains "$(said beta7 mended)" "MISMATCH: the op returned, but failed when recorded"
}

@test "a crash and a hang get a verdict" {
    assert_exit crashed 0
    assert_equal "$(tail -n 1 crashed.out)" "MATCH: the op crashed again"
    assert_exit hung 1
    assert_equal "$(tail -n 1 hung.out)" "MISMATCH: the op did not return, but returned when recorded"
}

@test "a class path without a backend gets no verdict" {
    assert_exit no-backend 2
    assert_contains "$(<no-backend.out)" "NO VERDICT"
}

@test "text from the log stays text" {
    assert_contains "$(said beta7 hostile)" "recorded: failed: $HOSTILE"'\n\u000d\u001b'
}

@test "of several ops it takes the first and says so" {
    capture several oplog-export --format java --op identity awkward.db
    read -r first second _ < <(awkward_ids "n.name = 'identity'" | xargs)
    assert_exit several 0
    assert_contains "$(<several.err)" "the first, op $first (identity)"
    assert_contains "$(<several.err)" "--from $second --to $second"
}
