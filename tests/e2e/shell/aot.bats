#!/usr/bin/env bats
# A real AOT cache of Train, on JDK 25. Expected counts are the JVM's own, or grep's.

load ../lib/common
load ../lib/machine

FILES=(aot.map training.log production.log)

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local java class_path
    java=$("$REPO/scripts/find-jdk" 25) || return 0
    "${java%/*}/jar" cf app.jar -C "$ALL_CLASSES/M2.1" .
    class_path=$(printf '%s:' "$ALL_JARS"/M2.1/*.jar)$PWD/app.jar
    capture made "$REPO/examples/make-aot-cache" "$java" "$class_path" "$PWD" \
        '-Xlog:aot=debug:file=summary.log:none Train mlp 1' 'Train lenet 1'
    # Objects have another layout, so the JVM refuses the cache.
    capture refusing "$java" -XX:AOTCache=app.aot -Xlog:class+load:file=refused.log \
        -XX:+UseCompactObjectHeaders -cp "$class_path" Counter
}

setup() {
    use_jdk 25
    cd "$BATS_FILE_TMPDIR" || return
    assert_exit made 0
}

# ask FILTER COMMAND...: a jq filter's view of the answer for all three files.
ask() {
    oplog "${FILES[@]}" "${@:2}" --json | jq --compact-output --raw-output "$1"
}

# The JVM's table has the count in the last of its three groups of columns.
summed() {
    awk -F '|' -v type="$1" '$1 ~ "^ *" type " *:" { split($3, all, " "); print all[1] }' summary.log
}

# small_map LINE...: a whole map around those lines.
small_map() {
    printf '%s\n' 'Static CDS archive map for app.aot' '- magic: 0xf00baba2' "$@" '[End of CDS archive map]'
}

@test "the counts equal the JVM's own summary, and a plain count of the files" {
    oplog "${FILES[@]}" info --json >info.json 2>info.err
    assert_empty "$(<info.err)"
    assert_equal "$(jq -r '.cache | "\(.classes) \(.methods) \(.symbols)"' info.json)" \
        "$(summed Class) $(summed Method) $(summed Symbol)"
    assert_equal "$(jq -r '.cache.types[] | "\(.count) \(.type)"' info.json)" \
        "$(LC_ALL=C grep -aoP '^0x\w+: @@ \K\w+' aot.map | LC_ALL=C sort | uniq -c | awk '{ print $1, $2 }')"
    assert_equal "$(jq -r '.production | "\(.classes.loaded) \(.classes.cached) \(.lambdas.cached)"' info.json)" \
        "$(grep -c ' source: ' production.log) $(grep -c 'source: shared' production.log) $(grep -c '[$]Lambda.*source: shared' production.log)"
    assert_equal "$(jq .skipped info.json)" "$(grep -a ^Skipping aot.map.0 | cut -d: -f1 | sort -u | wc -l)"
    assert_equal "$(jq .cache.heap_roots info.json)" "$(grep -aoP '^roots.*?: \K0x\w+' aot.map | sort -u | wc -l)"
    assert_equal "$(jq '.cache | (.compilations | add) == (.types[] | select(.type == "CompileTrainingData").count)
                        and .unowned < .methods_trained / 20' info.json)" true
}

@test "why AdamUpdater is in the cache, and why DefaultRandom and Im2col are not" {
    local adam=org.nd4j.linalg.learning
    assert_equal "$(ask '.[] | "\(.cached) \(.reason)"' describe $adam.AdamUpdater)" \
        "true training loaded it: Train > $adam.config.Adam > $adam.AdamUpdater"
    assert_equal "$(ask '[.. | .name? // empty][:3] | join(" ")' tree --reverse $adam.AdamUpdater)" \
        "$adam.AdamUpdater $adam.config.Adam Train"
    assert_equal "$(ask '[.. | .name? // empty] | join(" ")' tree Train --class $adam.AdamUpdater)" \
        "Train $adam.config.Adam $adam.AdamUpdater"
    run -0 ask '.[] | "\(.cached) \(.reason)"' describe DefaultRandom
    assert_contains "$output" "false the JVM skipped it (Unlinked class"
    assert_contains "$output" "its supertype org.apache.commons.math3.random.RandomGenerator"
    assert_contains "$output" "a class file of Java 5"
    assert_equal "$(ask '.[] | "\(.cached) \(.loaded) \(.reason)"' describe Im2col)" \
        "false true training never loaded it"
}

@test "the hex gives superclasses, symbols, and the owners of training data" {
    assert_equal "$(ask '.[].refers_to[] | select(.relation == "extends").name' describe -v java.lang.Integer)" java.lang.Number
    assert_contains "$(ask '.[].referred_by[].name' describe -v --type Symbol ms_per_step\ )" Train
    assert_equal "$(ask '.[] | "\(.run) \(.trained)"' describe Train.main)" "true false"
    assert_equal "$(ask '.[] | .trained and (.levels | length > 0)' describe 'java.lang.String.hashCode()')" true
    assert_equal "$(ask '[.[].children[].type] | unique' tree Train -t=Class,Method,Symbol,Object --level 1 -max=1000)" \
        '["Class","Method","Object","Symbol"]'
}

@test "ls chooses by type, package and use, in leyden-analyzer's spellings too" {
    local missed
    missed=$(grep -oP ' \Korg\.nd4j\.\S+(?= source: (?!shared))' production.log | LC_ALL=C sort)
    assert_equal "$(ask '.[] | select(.loaded).name' ls --type Class --class org.nd4j --use notCached)" "$missed"
    assert_equal "$(printf '%s\n' 'load productionLog production.log' 'load aotCache aot.map' \
        'ls -t=Class -pn=org -epn=org.deeplearning4j,org.slf4j,org.apache,org.tensorflow --use=notCached' |
        oplog --json | tail -n 1 | jq -r '.[] | select(.loaded).name')" "$missed"
    assert_equal "$(oplog aotCache=aot.map ls -t Method --trained --json | jq 'length > 100 and all(.trained)')" true
    capture refused oplog production.log ls --type Clas
    assert_refused refused oplog "did you mean 'Class'"
}

@test "warning lists the JVM's own, and check adds the packages, the JDK and a refused cache" {
    assert_equal "$(ask 'map(.kind) | unique' warning)" '["reverted","skipped"]'
    assert_equal "$(ask '.[] | select(.name == "org.deeplearning4j.nn" and .kind == "uncached").count' warning check)" \
        "$(grep -c ' org.deeplearning4j.nn.* source: file' production.log)"
    assert_equal "$(oplog refused.log warning check --json 2>/dev/null | jq -c 'map(.kind)')" '["refused"]'
    small_map '- jvm_ident: OpenJDK 64-Bit Server VM (25.0.3+9-LTS)' >old.map
    small_map '- jvm_ident: OpenJDK 64-Bit Server VM (25.0.4+7-LTS)' >new.map
    assert_equal "$(oplog old.map warning check --json 2>/dev/null | jq -c 'map(.kind)')" '["jdk"]'
    assert_equal "$(oplog new.map warning check --json 2>/dev/null)" "[]"
}

@test "decorations, Windows line ends and a rotated production log change nothing" {
    local plain
    plain=$(oplog production.log info --json | jq -c .production)
    sed -E 's/^(\[[^]]*\])+ //' production.log >bare.log
    sed -E 's/^/[0.149s]/; s/$/\r/; 1s/^/\xef\xbb\xbf/' production.log >windows.log
    head -n 3000 bare.log >rotated.log.0
    tail -n +3001 bare.log >rotated.log
    for log in bare windows rotated; do
        assert_equal "$(oplog $log.log info --json | jq -c .production)" "$plain"
    done
}

@test "later JDKs' named lines are taken, and long lines and control bytes are harmless" {
    small_map '0x10: @@ Class 8 app.Demo' '0x20: @@ Method 88 void app.Demo.run()' \
        '0x30: @@ CompileTrainingData 80 4 void app.Demo.run()' '0x40: @@ MethodCounters 64 void app.Demo.run()' \
        "0x50: @@ Symbol 8 "$'\e[2J\xff'"$(printf '%100000s' '')" ' root[   0]: 0x60 app.Demo' '0x60: @@ Object app.Demo' |
        sed 's/^/[info][aot,map] /' >later.map
    assert_equal "$(oplog later.map describe Demo.run --json | jq -c '.[] | [.run, .trained, .levels]')" '[true,true,[4]]'
    assert_equal "$(oplog later.map ls --type Object --json | jq '.[].heap_root')" true
    run -0 oplog later.map ls
    [[ $output == *Symbol* && $output != *$'\e'* ]]
}

@test "a cut or foreign file, and files of different runs, are named" {
    head -c 3000000 aot.map >cut.map
    capture refused oplog cut.map info
    assert_refused refused oplog "the map cut.map is cut short"
    capture refused oplog app.aot info
    assert_refused refused oplog "app.aot is not the map of an AOT cache"
    capture refused oplog production.log print 1
    assert_refused refused oplog "has no ops"
    head -c -5 production.log >cut.log
    assert_contains "$(oplog cut.log info 2>&1)" "cut.log is cut short"
    small_map '0x10: @@ Class 8 app.Demo' >other.map
    assert_contains "$(oplog other.map production.log info 2>&1)" "other.map and production.log come from different runs"
}

@test "a training log that is cut at a line's end is named, and a cut map costs no other file" {
    head -n 8000 training.log >short.log
    assert_contains "$(oplog aot.map short.log info 2>&1)" "short.log is cut short, or comes from another run"
    head -c 3000000 aot.map >part.map
    assert_equal "$(printf '%s\n' 'load part.map' info | oplog --json production.log 2>/dev/null | jq .production.classes.loaded)" \
        "$(grep -c ' source: ' production.log)"
}

@test "load reads a changed file again" {
    echo 'java.lang.Object source: shared objects file' >again.log
    start console oplog --json again.log
    tell console info
    await console.out production
    echo 'java.lang.String source: shared objects file' >>again.log
    tell console $'load again.log\ninfo'
    finish console
    assert_equal "$(jq -s -c 'map(objects | .production.classes.loaded)' console.out)" "[1,2]"
}

@test "the console has a status line, and completes classes and options" {
    XDG_STATE_HOME=$BATS_TEST_TMPDIR "${TIME_LIMIT[@]}" "$PYTHON" - <<'END'
from terminal import Terminal
with Terminal(["oplog", "production.log"], PAGER="cat") as console:
    assert "production.log (AOT cache): " in console.prompt()
    console.type("describe DefaultRand\t--js\t\n")
    console.expect('"name":"org.nd4j.linalg.api.rng.DefaultRandom"')
    assert '"cached":false' in console.prompt()
END
}
