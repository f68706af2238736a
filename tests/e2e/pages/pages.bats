#!/usr/bin/env bats
# Both pages, driven in Chromium by drive_pages.py; and the Python package, on the same logs.

load ../lib/common

ulimit -c 0

record_run() {
    case $1 in
    summaries) record "$1" --values summary -- Mlp nanrow ;;
    crash) record "$1" -- "-XX:ErrorFile=$PWD/hs_err.log" ClosedUnderAlias large ;;
    threads) record "$1" --values summary --memory -- ThreadPerRequest ;;
    *) record_once "$1" Mlp "$1" ;;
    esac
}

setup_file() {
    prepare in_pairs record_run plain nanrow summaries crash threads
}

drive() {
    command -v chromium >/dev/null || skip "needs chromium"
    "${TIME_LIMIT[@]}" "$PYTHON" "$BATS_TEST_DIRNAME/drive_pages.py" "$1"
}

@test "the comparison's page: values, keys, clicks, Back, search, sorting and a narrow window" {
    drive comparison
}

@test "a run's page: its warning, its curves against Java's score, its layers and its ops" {
    drive run
}

@test "both pages with a crash, several threads, and summaries only" {
    drive troubles
}

@test "the page of a run is private, and is never written over a log" {
    oplog-export --format html -o private.html plain.db
    assert_equal "$(stat -c %a private.html)" 600
    capture refused oplog-export --format html -o nanrow.db plain.db
    assert_refused refused oplog-export "nanrow.db is a log"
}

@test "the Python package installs with pip, and gives ops, arrays, warnings and comparisons" {
    cp -r "$REPO/reports/python" package
    "$PYTHON" -m pip install --quiet --no-index --no-build-isolation --no-deps --target site ./package
    [[ -d site/oplog-$(oplog --version | cut -d' ' -f2).dist-info && -e site/oplog/py.typed ]]
    PYTHONPATH=site "${TIME_LIMIT[@]}" "$PYTHON" "$BATS_TEST_DIRNAME/check_package.py"
}
