#!/usr/bin/env bats
# Libraries that ND4J did not publish, made by altering copies of M2.1's own.

load ../lib/common

UNKNOWN_LAYOUT="layout that oplog does not know"

# unpack FOLDER
unpack() {
    "$PYTHON" - "$ALL_JARS"/M2.1/nd4j-native-1.0.0-M2.1-linux-x86_64.jar "$1" <<'END'
import os, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as jar:
    for member in jar.infolist():
        if ".so" in member.filename:
            member.filename = os.path.basename(member.filename)
            jar.extract(member, sys.argv[2])
END
}

# patch_bytes FILE OFFSET OLD NEW: replaces bytes, which are given in hexadecimal.
patch_bytes() {
    "$PYTHON" - "$@" <<'END'
import sys
offset, old, new = int(sys.argv[2]), bytes.fromhex(sys.argv[3]), bytes.fromhex(sys.argv[4])
with open(sys.argv[1], "r+b") as file:
    file.seek(offset)
    assert file.read(len(old)) == old, "the library has other bytes there"
    file.seek(offset)
    file.write(new)
END
}

make_libraries() {
    local note accessor
    unpack self-built
    # The id follows the note's header and name, of 16 bytes.
    note=$(objdump -h self-built/libnd4jcpu.so | awk '$2 == ".note.gnu.build-id" { print $6 }')
    patch_bytes self-built/libnd4jcpu.so $((16#$note + 16)) 6539ce80 0123abcd

    # `mov 8(%rdi), %rax; ret` comes to read from 16. In this library an address is a file offset.
    cp -r self-built moved
    accessor=$(nm -D moved/libnd4jcpu.so | awk '$3 == "getRandomGeneratorRootState" { print $1 }')
    patch_bytes moved/libnd4jcpu.so $((16#$accessor)) 488b4708c3 488b4710c3

    # The kernel names a mapping after the file, not after the link that led to it.
    cp -rl self-built cuda
    mv cuda/libnd4jcpu.so cuda/libnd4jcuda.so
    ln -s libnd4jcuda.so cuda/libnd4jcpu.so
}

use_library() {
    use M2.1
    JVM+=(-Dorg.bytedeco.javacpp.pathsFirst=true "-Djava.library.path=$PWD/$1")
}

witness() {
    use_library "$1"
    record "$1" -- witness.Awkward "$1.seen"
    if [[ $1 == cuda ]]; then judge "$1" --on-device; else judge "$1"; fi
}

setup_file() {
    prepare make_libraries
    prepare in_pairs witness self-built cuda
}

@test "a self-built library of a known layout is recorded, and its build is unknown" {
    assert_awkward self-built
    assert_complete self-built
    assert_library self-built M2.1 unknown
    assert_contains "$(sql self-built "SELECT value FROM environment WHERE name = 'build id'")" 0123abcd
}

@test "libnd4jcuda.so has its ops, shapes, arguments and stacks recorded, and its values are on the device" {
    assert_awkward cuda
}

@test "a library with a moved field is refused by name, and its JVM runs on" {
    use_library moved
    record moved -- Prompted 7 <<<"2 3"
    assert_exit moved 7
    assert_equal "$(tail -n 1 moved.out)" "total 5"
    refusal=$(grep -m 1 -F "$UNKNOWN_LAYOUT" moved.err)
    assert_contains "$refusal" libnd4jcpu.so
    assert_contains "$refusal" "getRandomGeneratorRootState reads offset 16, not 8"
    assert_equal "$(sql moved 'SELECT count(*) FROM op')" 0
    assert_contains "$(sql moved "SELECT message FROM loss WHERE kind = 'process'")" "$UNKNOWN_LAYOUT"
}

# map_library FILE: starts a process that has it mapped. `verdict` is what --check says of it.
map_library() {
    start holder "$PYTHON" -c 'if True:
        import mmap, sys
        with open(sys.argv[1]) as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ):
            print("mapped", flush=True)
            sys.stdin.read()' "$1"
    await holder.out mapped
}

verdict() {
    "${TIME_LIMIT[@]}" oplog-bpf --check -p "${PIDS[holder]}" | grep -E '^\w+ +libnd4j'
}

# assert_noticed SYMBOL BYTES_IN OLD NEW: a copy is refused if that displacement, in hex, changes.
assert_noticed() {
    local at=$((16#$(awk -v name="$1" '$3 == name { print $1 }' symbols) + $2))
    patch_bytes libnd4jcpu.so "$at" "$3" "$4"
    assert_contains "$(verdict)" "$1 reads offset $((16#$4)), not $((16#$3))"
    patch_bytes libnd4jcpu.so "$at" "$4" "$3"
}

@test "a moved field of an NDArray is noticed too, as is the second word of a generator" {
    cd "$BATS_TEST_TMPDIR"
    cp "$BATS_FILE_TMPDIR/self-built/libnd4jcpu.so" .
    nm -D libnd4jcpu.so >symbols
    map_library libnd4jcpu.so
    assert_noticed _ZNK2sd7NDArray6sizeAtEi 3 20 28
    assert_noticed _ZNK2sd7NDArray16bufferWithOffsetEx 15 08 10
    assert_noticed _ZNK2sd7NDArray16bufferWithOffsetEx 45 18 20
    assert_noticed getRandomGeneratorNodeState 3 10 18
    # `mov (%rdi), %rdi` becomes `mov 8(%rdi), %rdi`, over the start of the next instruction.
    patch_bytes libnd4jcpu.so $((16#$(awk '$3 == "_ZNK2sd17InteropDataBuffer7primaryEv" { print $1 }' symbols) + 6)) 3fe8 7f08
    assert_contains "$(verdict)" "InteropDataBuffer7primaryEv reads offset 8, not 0"
}

@test "a build whose id is not listed is named after the jar of its release" {
    cd "$BATS_TEST_TMPDIR"
    mkdir folder
    ln "$BATS_FILE_TMPDIR/self-built/libnd4jcpu.so" folder
    map_library folder/libnd4jcpu.so
    last=folder
    while read -r jar build; do
        mv "$last" "$jar" && last=$jar
        assert_contains "$(verdict </dev/null)" "1.0.0-M2.1, $build build"
    done <<END
nd4j-native-1.0.0-M2.1-linux-x86_64-onednn-avx512.jar onednn-avx512
nd4j-native-1.0.0-M2.1-linux-x86_64.jar plain
nd4j-cuda-11.4-1.0.0-M2.1-linux-x86_64.jar cuda-11.4
nd4j-native-1.0.0-SNAPSHOT-linux-x86_64.jar unknown
END
}

@test "attaching to a JVM with a refused library is an error, and the JVM runs on" {
    use_library moved
    start jvm "${JVM[@]}" Prompted
    tell jvm 2
    await jvm.out "total 2"
    capture attached "${AS_ROOT[@]}" "$PROGRAMS/oplog-bpf" -o attached.db -p "${PIDS[jvm]}"
    assert_refused attached oplog-bpf "$UNKNOWN_LAYOUT"
    tell jvm 3
    finish jvm
    assert_exit jvm 0
    assert_equal "$(tail -n 1 jvm.out)" "total 5"
}

@test "libraries that are deleted while mapped are not taken for new ones" {
    use M2.1
    start user "${JVM[@]}" "-Dorg.bytedeco.javacpp.cachedir=$BATS_TEST_TMPDIR/cache" Factorise
    tell user j2pkcs11
    await user.out "done j2pkcs11"
    attach deleted user
    recorder=$(pgrep --parent "${PIDS[deleted]}" || echo "${PIDS[deleted]}")
    links=$("${AS_ROOT[@]}" ls "/proc/$recorder/fd" | wc -l)
    rm -r "$BATS_TEST_TMPDIR/cache"
    tell user prefs
    await user.out "done prefs"
    assert_equal "$("${AS_ROOT[@]}" ls "/proc/$recorder/fd" | wc -l)" "$links"
    finish user
    finish deleted
    assert_complete deleted
    assert_equal "$(ops deleted 'map(select(.op == "LAPACKE_spotrf")) | length')" 1
}

@test "a call into a BLAS of an unknown name is counted as lost" {
    use M2.1
    cache=("-Dorg.bytedeco.javacpp.cachedir=$BATS_TEST_TMPDIR/cache")
    record known -- "${cache[@]}" Factorise <<<j2pkcs11
    assert_complete known
    blas=$(find "$BATS_TEST_TMPDIR/cache" -type f -name libopenblas.so.0)
    cp "$blas" "${blas%/*}/libother.so"
    capture other oplog-bpf -o other.db -- \
        env "LD_PRELOAD=${blas%/*}/libother.so" "${JVM[@]}" "${cache[@]}" Factorise <<<j2pkcs11
    assert_exit other 0
    assert_equal "$(sql other 'SELECT kind, count FROM loss')" "ops|1"
}
