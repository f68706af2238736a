#!/usr/bin/env bats
# Sources in a log. In tests/e2e/project, the line that runs op N ends in "// op N".
# shellcheck disable=SC2154 # stderr is set by bats

load ../lib/common

# build NAME [SED_SCRIPT]: an edited copy of the project in NAME, with the library as two jars.
build() {
    mkdir -p "$1"/{src,classes,jars}
    cp -r "$LIB"/project/{app,core} "$1/src"
    cp -r "$LIB/project/library" "$1"
    find "$1" -name '*.java' -exec sed -i "${2-}" {} + -print >"$1/files"
    javac --release 8 -Xlint:-options -proc:none -cp "$JARS/*" -d "$1/classes" "@$1/files"
    "$PYTHON" -m zipfile -c "$1/jars/lib-1.jar" "$1/classes/lib"
    "$PYTHON" -m zipfile -c "$1/lib-1-sources.jar" "$1/library/lib"
    rm -r "$1/classes/lib"
}

record_scene() {
    local project=$PWD/old
    [[ $1 != early ]] || project=$PWD/new
    local path="$project/classes:$project/jars/*:$JARS/*"
    JVM=("$JAVA" -cp "$path")
    case $1 in
    given) record given --source old/src -- app.Main ;;
    early) record early -- app.Main ;;
    variable)
        JVM=(env -C old "JAVA_TOOL_OPTIONS=-Xss2m -DsourceCodeIndexerPath='src/app'" "${JVM[@]}")
        record variable -- app.Main -DsourceCodeIndexerPath=src/core
        ;;
    troubled)
        echo "-DsourceCodeIndexerPath=unnamed # from a file" >arguments
        record troubled --source missing --source cut.jar --clear-skips --skip org. -- \
            @arguments app.Main
        ;;
    esac
}

record_scenes() {
    build old
    # Every line moves and is indented anew, and the library's adds another number.
    build new 's/^ /   /; s/^package.*/&\n/; s/addi(6)/addi(60)/'
    cp old/lib-1-sources.jar old/jars
    head -c 200 old/lib-1-sources.jar >cut.jar
    # The sources of the early log change between indexing and recording.
    mv new/src edited && cp -r old/src new/src
    capture created oplog-index early.db new/src
    stat -c %a early.db >created.mode
    rm -r new/src && mv edited new/src
    in_pairs record_scene given early variable troubled
}

setup_file() {
    prepare record_scenes
}

sites() {
    sql "$1" "SELECT ifnull(sourceCodeLine, '-') FROM OpLogEvent"
}

# marked PROJECT ID...: the lines of those ops, or "-" for a "-".
marked() {
    local id
    for id in "${@:2}"; do
        grep -rh --include='*.java' "// op $id\$" "$1" || echo -
    done | sed 's/^ *//'
}

@test "each op has its line: inner classes, lambdas, secondary classes and files of one name" {
    assert_complete given
    assert_equal "$(ops given '.[].site.text')" "$(marked old 0 1 2 3 4 5)"
    assert_equal "$(sites given)" "$(marked old 0 1 2 3 4 5)"
    assert_equal "$(sql given "SELECT line FROM SourceCodeLine WHERE className = 'Main'
                               ORDER BY lineNumber")" "$(<old/src/app/src/main/java/app/Main.java)"
}

@test "of the sources beside a jar, only what stacks name is kept, unless the user names them" {
    assert_contains "$(<given.err)" "source files: 4 added"
    local library=old/library/lib/Library.java line
    line=$(grep -n '// op 5' $library | cut -d: -f1)
    assert_equal "$(sql given "SELECT lineNumber, line FROM SourceCodeLine WHERE packageName = 'lib'")" \
        "$line|$(sed -n "${line}p" $library)"
    run -1 grep -c 'class Library' given.db

    run -0 oplog given.db list "Library.java:$line"
    assert_contains "$output" "$line  $(sed -n "${line}p" $library)"
    assert_contains "$output" "only the lines of this file that stacks name"
    assert_equal "$(oplog given.db list Library.java --json | jq -c '[.partial, .lines[].line]')" "[true,$line]"
    run -0 oplog-export --format index given.db
    assert_contains "$output" "1 file with only the lines that stacks name"
    run -0 oplog-index given.db --trace - <<<'at lib.Library.run(Library.java:1)'
    assert_contains "$output" "not kept from"

    cp given.db whole.db
    run -0 oplog-index whole.db old/jars/lib-1-sources.jar
    assert_contains "$output" "1 added, 1 refreshed, 0 unchanged, 0 removed, 0 skipped"
    assert_equal "$(oplog whole.db list Library.java --json | jq -r '.partial, .lines[].text')" \
        "false"$'\n'"$(<$library)"
}

@test "a folder of logs has the lines that each log has of a library" {
    mkdir job
    cp given.db job/1.db && cp given.db job/2.db
    sqlite3 job/1.db "UPDATE run SET started_ns = started_ns - 1000000000000; UPDATE process SET host = 'other';
        UPDATE source_line SET line = 1, text = 'other' WHERE text LIKE '%// op 5'"
    assert_equal "$(oplog job list Library.java --json | jq -r '.lines[].text' | sed 's/^ *//')" \
        "other"$'\n'"$(marked old 5)"
}

@test "two containers' sources at one path are both kept, and a refresh leaves them alone" {
    "${AS_ROOT[@]}" unshare --mount true || skip "needs a mount namespace"
    mkdir mounted
    echo 'class Host {}' >mounted/Host.java
    # shellcheck disable=SC2016 # for the inner shells
    capture two oplog-bpf -o two.db -- "${AS_ROOT[@]}" sh -c 'for module in app core; do
        unshare --mount --propagation private sh -c "mount --bind old/src/$module mounted && exec \"\$@\"" - "$@"
    done' - "$JAVA" -cp "old/classes:old/jars/*:$JARS/*" -DsourceCodeIndexerPath=mounted app.Main
    oplog-index two.db
    assert_equal "$(sites two)" "$(marked old 0 1 2 3 4 5 0 1 2 3 4 5)"
    assert_equal "$(sql two "SELECT count(*) FROM source_file WHERE class = 'Host'")" 0
    oplog-index two.db --forget "$(sql two "SELECT path FROM source_file WHERE class = 'Main'")"
    assert_equal "$(sites two | head -n 6)" "$(marked old - - - 3 4 5)"
}

@test "the JVM's own property counts, from its working folder, and its program's arguments do not" {
    assert_equal "$(sites variable)" "$(marked old 0 1 2 - - 5)"
}

@test "a log made before recording keeps its sources, refreshed; a jar's may come later" {
    assert_exit created 0
    assert_equal "$(<created.mode)" 600
    assert_contains "$(<early.err)" "0 added, 3 refreshed"
    assert_equal "$(sites early)" "$(marked new 0 1 2 3 4 -)"
    cp early.db later.db
    cp new/lib-1-sources.jar new/jars
    oplog-index later.db
    assert_equal "$(sites later)" "$(marked new 0 1 2 3 4 5)"
}

@test "no trouble with sources fails a recording, and they can be added after it" {
    assert_exit troubled 0
    assert_complete troubled
    assert_contains "$(<troubled.err)" "--source: cannot read $(pwd -P)/missing: No such file"
    assert_contains "$(<troubled.err)" "cut.jar is neither a source file nor a sound jar"
    assert_contains "$(<troubled.err)" "-DsourceCodeIndexerPath: cannot read $(pwd -P)/unnamed"
    assert_equal "$(sites troubled)" "$(marked old - - - - - 5)"
    cp troubled.db mended.db
    oplog-index mended.db old/src/app/src/main/java/app/Main.java old/src/core
    assert_equal "$(sites mended)" "$(marked old 0 1 2 3 4 5)"
}

@test "a second module with the same class is ambiguous until it is forgotten" {
    cp given.db twins.db
    mkdir twin
    sed 's/addi(4)/subi(4)/' old/src/core/code/Step.java >twin/Step.java
    run -0 oplog-index twins.db twin
    assert_contains "$output" "core.one.Step.run(Step.java:7) is ambiguous"
    assert_equal "$(sites twins)" "$(marked old 0 1 2 - 4 5)"

    oplog-export --format index twins.db >index.json
    assert_equal "$(jq -r '.index | keys_unsorted[]' index.json)" \
        "$(printf '%s\n' app.Main core.one.Step "core.one.Step ($(pwd -P)/twin/Step.java)" \
            core.two.Step lib.Library)"
    assert_equal "$(jq -r '.index["core.two.Step"][].line' index.json)" \
        "$(<old/src/core/other/Step.java)"

    oplog-index twins.db --forget twin
    assert_equal "$(sites twins)" "$(marked old 0 1 2 3 4 5)"
}

@test "skipped prefixes can be added to, replaced and restored, and sites follow" {
    assert_equal "$(oplog-index troubled.db --list-skips)" org.
    cp given.db skips.db
    oplog-index skips.db --skip lib.
    assert_equal "$(sites skips | tail -n 1)" "lib.Library.run(array); // calls the library"
    oplog-index skips.db --clear-skips
    assert_equal "$(ops skips 'map(.site.class == .stack[0].class) | unique')" "[true]"
    oplog-index skips.db --default-skips
    assert_equal "$(sites skips)" "$(marked old 0 1 2 3 4 5)"
    assert_equal "$(oplog-index skips.db --list-skips)" "$(oplog-index given.db --list-skips)"
}

@test "a JVM's stack trace gets its source lines and sites, also out of a log file" {
    run -0 oplog-index given.db --trace given.out
    assert_equal "$(grep -A 1 '<- site' <<<"$output" | grep -o '// .*')" $'// throws\n// fails'
    assert_contains "$output" "| Secondary.fail(array); // wraps"
    local plain=$output
    run -0 oplog-index given.db --trace - < <(
        sed 's/^/12:00 \x1b[31mERROR\x07 /; s/at app/at app\/\/app/; s/)$/) ~[x.jar:1]/; s/$/\r/' given.out
    )
    assert_equal "$(grep ' | ' <<<"$output")" "$(grep ' | ' <<<"$plain")"
    assert_equal "$(grep -c '<- site' <<<"$output")" 2
    assert_contains "$output" '12:00 ERROR\u0007'
}

@test "a stack trace reads the same out of JSON, syslog and Maven's colours" {
    local plain form
    plain=$(oplog-index given.db --trace given.out | grep -o -e ' | .*' -e '<- site')
    jq -Rsc '{level: "ERROR", stack_trace: ., thread: "main"}' given.out >trace.json
    jq -Rc '{log: (. + "\n"), stream: "stderr"}' given.out >trace.docker
    sed -z 's/\n/#012/g; s/\t/#011/g; s/^/Jan 31 box java[1]: /' given.out >trace.syslog
    sed -E 's/^\tat (.*)\((.*)\)/    \x1b[1mat\x1b[m \1 (\x1b[1m\2\x1b[m)/
            s/^Caused by/\x1b[1m&\x1b[m/' given.out >trace.maven
    assert_contains "$plain" "// throws"
    for form in json docker syslog maven; do
        assert_equal "$form $(oplog-index given.db --trace "trace.$form" | grep -o -e ' | .*' -e '<- site')" \
            "$form $plain"
    done
}

# differs A B: whether the cause's site and caller are said to differ in their source.
differs() {
    oplog-compare --json "$1.db" "$2.db" | jq -c '.cause | [.site_source_differs, .caller_source_differs]'
}

@test "a comparison says that the blamed line was edited, and not that one moved or is missing" {
    assert_equal "$(differs given early)" "[false,false]"
    # As if the runs had taken two branches of one file.
    cp early.db branch.db
    oplog-index branch.db old/library
    assert_equal "$(differs given branch)" "[false,false]"

    cp early.db edited.db
    oplog-index edited.db new/library
    assert_equal "$(differs given edited)" "[true,true]"
    run -1 oplog-compare --html page.html given.db edited.db
    assert_contains "$output" "B: array.addi(60); // op 5"
    assert_contains "$output" "the source of this line of lib.Library.run differs between the runs"
    assert_contains "$(<page.html)" "differs between the runs"
    assert_contains "$(<page.html)" '"partial":true'

    cp given.db outer.db
    oplog-index outer.db --skip lib.
    oplog-index edited.db --skip lib.
    assert_equal "$(differs outer edited)" "[false,true]"
    run -1 oplog-compare outer.db edited.db
    assert_contains "$output" "lib.Library.run(array); // calls the library"
}

@test "JUnit's file is a path in the repository, wherever that was when the log was made" {
    file_in() {
        (cd "$1" && oplog-compare --junit it.xml "$OLDPWD/given.db" "$OLDPWD/$2.db" >/dev/null
            sed -n 's/.* file="\([^"]*\)".*/\1/p' it.xml)
    }
    mkdir -p checkout/{.git,module} unrelated/.git
    cp -r new/library checkout
    # This log has no source for the blamed line.
    assert_equal "$(file_in checkout/module early)" library/lib/Library.java
    assert_equal "$(file_in unrelated early)" lib/Library.java
    cp -r new/library checkout/twin
    cp early.db indexed.db
    oplog-index indexed.db new/library
    assert_equal "$(file_in checkout/module indexed)" library/lib/Library.java
}

@test "what oplog-index cannot use is one line, and nothing is made or changed" {
    refused() {
        capture bad oplog-index "${@:2}"
        assert_refused bad oplog-index "$1"
    }
    cp given.db kept.db
    echo precious >notes.txt
    refused "give a log"
    refused "cannot read the log absent.db" absent.db
    refused "missing: No such file" absent.db missing
    refused "is not an oplog log" notes.txt old/src
    refused "is it cut short?" kept.db new/src cut.jar
    refused "is it a -sources.jar?" kept.db old/jars/lib-1.jar
    refused "holds no frame" kept.db --trace notes.txt
    refused "the start of a class name" kept.db --skip 'org.*'
    assert_equal "$(<notes.txt) $(echo absent.db* kept.db*)" "precious absent.db* kept.db"
    assert_equal "$(sql kept .dump)" "$(sql given .dump)"
}

@test "a refresh keeps what it cannot read, and leaves out what was forgotten" {
    cd "$BATS_TEST_TMPDIR"
    mkdir -p s/a s/b
    echo 'class A {}' | tee s/a/A.java s/b/B.java >C.java
    jar cf s/c-sources.jar C.java
    oplog-index kept.db s
    oplog-index kept.db --forget s/b
    truncate -s 20 s/c-sources.jar
    run -0 oplog-index kept.db
    assert_contains "$output" "the log keeps what it had"
    mv s away && mkdir s
    oplog-index kept.db
    assert_equal "$(sql kept 'SELECT className FROM SourceCodeLine ORDER BY 1' | xargs)" "A C"
    rmdir s && mv away s
    oplog-index kept.db s
    assert_equal "$(sql kept 'SELECT className FROM SourceCodeLine ORDER BY 1' | xargs)" "A B C"
    run -0 oplog-index kept.db --trace - <<<'E: x at A.f(A.java:1) at B.g(B.java:1)'
    assert_equal "$(grep -c '1 | class A' <<<"$output")" 2
}
