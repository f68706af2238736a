#!/usr/bin/env bats
# The published libnd4jcuda.so of M2.1, in a JVM that sees no GPU.

load ../e2e/lib/common

# It links to these two, but calls neither without a GPU, so empty libraries stand in for them.
make_stand_ins() {
    local name
    for name in libcublas.so.11 libcusolver.so.11; do
        cc -shared -o "$name" "-Wl,-soname,$name,--version-script="<(echo "$name {};") -x c /dev/null
    done
}

record_and_check() {
    local jar jars=".:$ALL_JARS/cuda/*"
    for jar in "$ALL_JARS"/M2.1/*.jar; do
        [[ ${jar##*/} == nd4j-native-1* ]] || jars+=:$jar
    done
    make_stand_ins
    javac -proc:none -cp "$jars" -d . "$BATS_TEST_DIRNAME/NoGpu.java"
    JVM=(env LD_LIBRARY_PATH="$PWD" CUDA_VISIBLE_DEVICES=
        "$JAVA" "-Dorg.bytedeco.javacpp.cachedir=$PWD/cache" -cp "$jars")
    record launched -- NoGpu

    start jvm "${JVM[@]}" NoGpu wait
    await jvm.out devices
    capture check oplog-bpf --check -p "${PIDS[jvm]}"
    attach attached jvm
    finish jvm
    finish attached
}

setup_file() {
    prepare record_and_check
}

# assert_calls NAME
assert_calls() {
    assert_exit "$1" 0
    assert_complete "$1"
    assert_library "$1" M2.1 cuda-11.6
    assert_equal "$(ops "$1" 'map("\(.op) \(.caller.line)")[]')" "execAggregateBatch $(line execAggregateBatch)
add $(line execCustomOp2)
inspectArray $(line inspectArray)"
    assert_equal "$(ops "$1" '[.[0].status, .[1].args.i, (.[2].inputs[0] | .dtype, .shape, .missing)]')" \
        '["ok",[3,4],"float32",[2,3],"on_device"]'
}

line() {
    grep -nF "ops.$1" "$BATS_TEST_DIRNAME/NoGpu.java" | cut -d: -f1
}

@test "it is recognised, and passes the check of offsets" {
    assert_contains "$(<jvm.out)" "devices 0"
    assert_exit check 0
    assert_contains "$(<check.out)" "1.0.0-M2.1, cuda-11.6 build"
}

@test "launched, it takes its probes: calls have their names, lines, arguments and shapes" {
    assert_calls launched
}

@test "and so it does when attached to" {
    assert_calls attached
}
