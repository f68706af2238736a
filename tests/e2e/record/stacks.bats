#!/usr/bin/env bats
# On every JDK, an op's stack is the one that Throwable shows on the op's own line.
# Starts early: it is among the longest.

export PLAIN_JVM=1
load ../lib/common
load ../lib/machine

setup() {
    need_root
    cd "$BATS_TEST_TMPDIR" || return
}

# multiples STEP LIMIT: how many multiples of STEP lie in [0, LIMIT).
multiples() {
    echo $((($2 + $1 - 1) / $1))
}

expected_report() {
    local hot
    hot=$(multiples 101 20000)
    printf '%s: %d whole, 0 cut\n' \
        interpreter 1 \
        compiled "$hot" \
        osr $(($(multiples 2003 300000) + $(multiples 3001 300000))) \
        reflection $((30 + hot)) \
        lambdas $((2 * hot)) \
        handles $((2 * hot)) \
        clinit 3 \
        deopt $((hot + 10)) \
        code-reuse $((16 * 10)) \
        unloading 16
    (($1 < 21)) || printf '%s\n' "virtual: $hot whole, 0 cut" "yielded: 0 whole, $((20 * 7)) cut"
    echo "surplus: 0 ops"
}

# assert_scenes VERSION JVM_OPTION...
assert_scenes() {
    record scenes -- "${@:2}" stacks.Scenes trail
    assert_exit scenes 0
    assert_complete scenes
    assert_equal "$("$PYTHON" "$BATS_TEST_DIRNAME/check_trail.py" trail \
        <(oplog-export --format jsonl scenes.db))" "$(expected_report "$1")"
}

# With -Xbatch a thread waits for its compilations, so the scenes cannot end before compiled code
# runs. Compiling little keeps that quick, and leaves the code cache's holes to the twins.
write_compiler_commands() {
    cat >commands <<'COMMANDS'
quiet
compileonly stacks/*.*
compileonly org/nd4j/linalg/cpu/nativecpu/ops/*.*
compileonly java/lang/invoke/LambdaForm*.*
compileonly java/lang/reflect/Method.invoke
compileonly *Accessor*.invoke*
exclude stacks/Churn.drive
dontinline stacks/Deopt.callsHandle
dontinline stacks/Deopt.callee
COMMANDS
}

assert_jit_did() {
    local facts fact
    facts=$("$PYTHON" "$BATS_TEST_DIRNAME/jit_facts.py" compilation.log)
    for fact; do
        grep -qxF "$fact" <<<"$facts" || { printf 'not seen: %s\n%s\n' "$fact" "$facts" && return 1; }
    done
}

# assert_steered_scenes VERSION JVM_OPTION...: the JVM's logs show that each hazard really arose.
assert_steered_scenes() {
    write_compiler_commands
    # Without a space for classes alone, a class's Methods lie at a fixed distance from it.
    assert_scenes "$@" -Xbatch -XX:CompileCommandFile=commands -XX:ReservedCodeCacheSize=8m \
        -XX:+UseSerialGC -XX:-UseCompressedClassPointers \
        -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=compilation.log
    assert_jit_did {c1,c2}\ Tiers.outer "c2 Tiers.outer inlines "{middle,inner} \
        {c1,c2}" osr Tiers.loop" "c2 Indirect."{reflect,invoke,initialiseAtLast} \
        "c2 Deopt.callsDirectly inlines inlined" \
        "deoptimised on the stack: Deopt."{callsDirectly,callsHandle} \
        "a twin has the code address of another"
    # Two unloaded twins had one address.
    [[ $(grep -oP 'nloading class stacks.Twin[56]\d \K0x\w+' scenes.out | sort | uniq -d) ]]
    # From JDK 18 on, reflection uses method handles.
    (($1 > 17)) || grep -q '^reflection.*GeneratedMethodAccessor' trail
}

@test "JDK 8: every tier, deoptimisation, unloading and code-cache reuse" {
    use_jdk 8
    assert_steered_scenes 8 -XX:+TraceClassUnloading
}

@test "JDK 11: every tier, deoptimisation, unloading and code-cache reuse" {
    use_jdk 11
    assert_steered_scenes 11 -Xlog:class+unload -XX:StartAggressiveSweepingAt=100
}

@test "JDK 17: every tier, deoptimisation, unloading and code-cache reuse" {
    use_jdk 17
    assert_steered_scenes 17 -Xlog:class+unload -XX:StartAggressiveSweepingAt=100
}

@test "JDK 21: every tier, deoptimisation, unloading, code-cache reuse and virtual threads" {
    use_jdk 21
    assert_steered_scenes 21 -Xlog:class+unload
}

@test "JDK 23: every tier, deoptimisation, unloading, code-cache reuse and virtual threads" {
    use_jdk 23
    assert_steered_scenes 23 -Xlog:class+unload
}

@test "JDK 24: every tier, deoptimisation, unloading, code-cache reuse and virtual threads" {
    use_jdk 24
    assert_steered_scenes 24 -Xlog:class+unload
}

@test "JDK 25: every tier, deoptimisation, unloading, code-cache reuse and virtual threads" {
    use_jdk 25
    assert_steered_scenes 25 -Xlog:class+unload
}

@test "JDK 25, with the names that its tables have in JDK 26" {
    use_jdk 25
    cc -shared -fPIC -o as_jdk_26.so "$BATS_TEST_DIRNAME/as_jdk_26.c"
    record it -- "-agentpath:$PWD/as_jdk_26.so" Counter
    assert_counter it
}

@test "JDK 8 with no options" {
    use_jdk 8
    assert_scenes 8
}

@test "JDK 11 with no options" {
    use_jdk 11
    assert_scenes 11
}

@test "JDK 17 with no options" {
    use_jdk 17
    assert_scenes 17
}

@test "JDK 21 with no options" {
    use_jdk 21
    assert_scenes 21
}

@test "JDK 25 with an AOT cache" {
    use_jdk 25
    # The cache takes classes only from jars.
    "$JDK_BIN/jar" -cf scenes.jar -C "$CLASSES" stacks
    JVM=("$JDK_BIN/java" -cp "scenes.jar:$JARS/*")
    capture training "${JVM[@]}" -XX:AOTCacheOutput=scenes.aot stacks.Scenes training.trail
    assert_exit training 0
    assert_scenes 25 -XX:AOTMode=on -XX:AOTCache=scenes.aot -Xlog:class+load:file=loaded.log
    grep -qF 'stacks.Tiers source: shared objects file' loaded.log
}
