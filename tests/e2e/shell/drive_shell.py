"""One scene at the shell's console, on a log of Explored. Usage: drive_shell.py SCENE LOG"""
import os
import re
import sys
import termios

from terminal import Terminal

UP, CTRL_C, CTRL_D, CTRL_U = "\033[A", "\x03", "\x04", "\x15"
ENDLESS = "sql WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


def console(log, **options):
    return Terminal(["oplog", log], XDG_STATE_HOME=os.path.abspath("state"), **options)


def completion(log):
    with console(log, rows=500) as shell:
        assert re.search(r": [\d,]+ ops, \d+ sites, [\d,]+ arrays, \d+ warnings", shell.prompt())
        assert "matmul: 3 ops" in shell.run("desc\tmatm\t")
        assert shell.run("ls nam\t--cla\tExplored$L\t").count("matmul") == 1
        assert "no op matches" in shell.run("ls --stat\tcr\t")
        assert "// top" in shell.run("list Explo\t")
        assert "current" in shell.run("load " + log[:-1] + "\t")
        shell.type("ls --s\t")
        assert re.search("--shape +--slower +--sort +--status", shell.expect("oplog> "))
        shell.type(CTRL_U + CTRL_D)
        assert shell.wait() == 0


def history(log):
    with console(log) as shell:
        shell.prompt()
        shell.run("sql SELECT 6 * 7")
        shell.run("sql SELECT 5 * 5")
        assert "42" in shell.run(UP + UP)
        shell.type("exit\n")
        assert shell.wait() == 0
    with console(log) as shell:
        shell.prompt()
        assert "25" in shell.run(UP * 3)
    assert os.stat("state/oplog/history").st_mode & 0o077 == 0


def interrupt(log):
    for pager in "cat", "less":
        with console(log, PAGER=pager) as shell:
            shell.prompt()
            shell.type("ls\n")
            shell.expect("add_scalar")
            shell.type(CTRL_C)
            assert "neg" not in shell.prompt()
            shell.type(ENDLESS.format("count(*)") + "\n")
            shell.expect("\n")
            while not termios.tcgetattr(shell.fd)[3] & termios.ICANON:
                pass
            shell.type(CTRL_C)
            assert "Interrupted" in shell.prompt()
            shell.type("half a li")
            shell.expect("a li")
            shell.await_idle()
            shell.type(CTRL_C)
            shell.prompt()
            assert "42" in shell.run("sql SELECT 6 * 7")


def pager(log):
    with console(log, PAGER="sed s/^/paged/") as shell:
        shell.prompt()
        assert "paged" not in shell.run("ls --limit 5")
        assert shell.run("ls --limit 100").count("paged") == 101
    with console(log, PAGER="less") as shell:
        shell.prompt()
        shell.type(ENDLESS.format("i") + "\n")
        shell.expect("\n:")
        shell.type("q")
        assert "Interrupted" not in shell.prompt()
        assert "42" in shell.run("sql SELECT 6 * 7")


def hostile(log):
    """The log's every text holds control characters."""
    commands = ["info", "ls -n 30", "ls -g -n 9", "ls names", "ls sites", "ls threads", "ls tables",
                "describe 0 -v", "describe *", "print 0", "tree 0", "tree --calls -v -m 50",
                "list Explored", "warning", "sql SELECT * FROM OpLogEvent LIMIT 1", "describe x"]
    with console(log, rows=5000, NO_COLOR="1") as shell:
        shell.prompt()
        for command in commands:
            assert "\\u001b" in shell.run(command) or command == "describe x", command
            shell.run(command + " --json")
        for option in "--op", "--class", "--thread":
            shell.run(f"ls -n 0 {option} \t\t{CTRL_U}")
        assert not re.search("\033]|\033\\[31m|[\x0e\x9b]", shell.seen)


def colours(log):
    for no_colour in "", "1":
        with Terminal(["oplog", log, "describe", "0"], rows=99, NO_COLOR=no_colour) as shell:
            assert shell.wait() == 0
            assert ("\033[36madd_scalar" in shell.seen) == ("\033" in shell.seen) != bool(no_colour)


globals()[sys.argv[1]](sys.argv[2])
