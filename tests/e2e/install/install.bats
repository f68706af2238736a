#!/usr/bin/env bats
# make install, the man pages and the completions. tests/package has the Debian package.

load ../lib/common

NAMES=(oplog oplog-bpf oplog-index oplog-export oplog-compare oplog-replay)

in_tree() {
    MAKEFLAGS='' make -s -C "$REPO" BUILD="${PROGRAMS#"$(realpath "$REPO")/"}" "$@"
}

setup_file() {
    in_tree install DESTDIR="$BATS_FILE_TMPDIR/a root" PREFIX=/opt
}

setup() {
    cd "$BATS_FILE_TMPDIR/a root/opt" || return
    PATH=$PWD/bin:$PATH
}

# bash_offers WORD...: what Tab offers for the last.
bash_offers() {
    # shellcheck disable=SC2016 # the inner shell expands them
    bash -c 'source "share/bash-completion/completions/$1"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _oplog "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' - "$@"
}

@test "each program's man page has all its options, formats and commands" {
    for name in "${NAMES[@]}"; do
        page=$(sed 's/\\f[BIPR]//g; s/\\//g' "share/man/man1/$name.1")
        words=$(bash_offers "$name" --)
        assert_contains "$words" --version
        [[ $name != oplog-export ]] || words+=" $(bash_offers "$name" --format '')"
        [[ $name != oplog ]] || words+=" $(oplog help --json | jq -r '.[].command')"
        for word in $words; do
            grep -qwF -- "$word" <<<"$page" || { echo "$name.1 lacks $word" && return 1; }
        done
    done
}

@test "bash completes options, their values and the shell's commands" {
    assert_equal "$(bash_offers oplog-bpf --tr)" --trace-calls
    assert_equal "$(bash_offers oplog-bpf --values s)" summary
    assert_equal "$(bash_offers oplog-export --format = j)" "json jsonl java"
    assert_equal "$(bash_offers oplog run.db desc)" describe
    assert_equal "$(bash_offers oplog run.db ls --sl)" --slower
    assert_equal "$(bash_offers oplog sha)" share
}

@test "so does zsh" {
    command -v zsh >/dev/null || skip "needs zsh"
    "${TIME_LIMIT[@]}" "$PYTHON" -B - <<'END'
import os
from terminal import Terminal
with Terminal(["zsh", "-f"], PS1="oplog> ", ZDOTDIR=os.environ["BATS_TEST_TMPDIR"]) as zsh:
    zsh.prompt()
    zsh.run("fpath+=(\"$PWD/share/zsh/site-functions\"); autoload compinit; compinit -u -D")
    for typed, completed in [("oplog-bpf --tr", "--trace-calls="), ("oplog-bpf --values s", "summary"),
                             ("oplog-export --format pe", "perfetto"), ("oplog run.db desc", "describe"),
                             ("oplog run.db ls --sl", "--slower="), ("oplog-compare sha", "share")]:
        zsh.type(typed + "\t\x01echo got \n")
        zsh.expect("\ngot ")
        assert zsh.expect("\r").split()[-1].rstrip("/").rstrip("=") == completed.rstrip("="), typed
        zsh.prompt()
END
}

@test "every link in the installed docs leads to a file, and to a heading in it" {
    cd share/doc/oplog
    while IFS=: read -r page link; do
        file=$(dirname "$page")/${link%%#*}
        [[ $link != '#'* ]] || file=$page
        [[ -e $file ]] || { echo "$page: no $link" && return 1; }
        [[ $link != *'#'* ]] || sed -n 's/^#* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9\n-' |
            grep -qxF "${link#*#}" || { echo "$page: no $link" && return 1; }
    done < <(grep -oP '\]\(\K[^)]+' README.md docs/*.md)
}

@test "make uninstall leaves no file" {
    cd "$BATS_FILE_TMPDIR"
    in_tree uninstall DESTDIR="$PWD/a root" PREFIX=/opt
    assert_empty "$(find "a root" ! -type d -o -name oplog)"
}
