"""Breakpoints at the shell's console. Usage: drive_breakpoints.py LINE_OF_COUNTERS_OPS JVM..."""
import glob
import os
import re
import shlex
import signal
import sys
import time

from terminal import SECONDS, Terminal

line, jvm = sys.argv[1], shlex.join(sys.argv[2:])


def read(path):
    with open(path) as file:
        return file.read()


def eventually(holds):
    deadline = time.monotonic() + SECONDS
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def stopped_threads(pid):
    return [task for task in glob.glob(f"/proc/{pid}/task/*")
            if "tracing stop" in read(f"{task}/status")]


def counter(shell):
    """Round r of Counter adds 1 to floats that hold r, negates them, and sums that."""
    assert "pending" in shell.run(f"break Counter.java:{line}")
    assert "Breakpoint 1, before op 0 add_scalar" in shell.run(f"run -o counter.db {jvm} Counter")
    assert re.search(rf"\n\tat Counter\$Library\.round\(Counter\.java:{line}\)\r\n"
                     r"\tat Counter\.main\(Counter\.java:\d+\)\r\n", shell.run("where"))
    assert "Breakpoint 1, before op 1 neg" in shell.run("continue")
    assert "[1. 1. 1. " in shell.run("print")
    assert "pending" not in shell.run("break op neg")
    assert re.search(r"1 +Counter.java:\d+ +disabled +2 ", shell.run("disable 1"))
    assert "Breakpoint 2, before op 4 neg" in shell.run("continue")
    assert "Stopped, before op 5 reduce_sum" in shell.run("step")
    assert "[-2. -2.]" in shell.run("print in0[:2]")
    assert "disabled" not in shell.run("enable 1")
    assert "Breakpoint 1, before op 6 add_scalar" in shell.run("continue")
    assert "Counter" not in shell.run("delete 1")
    assert "Breakpoint 2, before op 7 neg" in shell.run("continue")
    assert "No breakpoints" in shell.run("delete")
    ending = shell.run("continue")
    assert "nothing lost" in ending and "ended with status 0" in ending and "12 ops" in ending


def killed(shell):
    """Load adds 1 to its zeros 30,000 times, and checks the result."""
    script = f"echo steps add 1 1 4 30000 | {jvm} Load >load.out; echo $? >load.status"
    shell.run("break op add_scalar")
    assert "before op 0" in shell.run("run -o load.db --values none sh -c " + shlex.quote(script))
    shell.run("ignore 3 1000000")
    shell.type("continue\n")
    shell.expect("\n")
    time.sleep(0.1)
    shell.type("\x03")
    assert "Stopped, before op" in shell.prompt()
    pid = re.search(r"of pid (\d+)", shell.run("describe"))[1]
    eventually(lambda: stopped_threads(pid))
    thread, = stopped_threads(pid)
    before = read(f"{thread}/schedstat")
    time.sleep(0.3)
    assert read(f"{thread}/schedstat") == before and "done" not in read("load.out")
    os.kill(shell.pid, signal.SIGKILL)
    eventually(lambda: os.path.exists("load.status") and read("load.status"))
    assert read("load.status") == "0\n" and "steps done ops 30000 wrong 0" in read("load.out")


with Terminal(["oplog"], rows=500, XDG_STATE_HOME=os.path.abspath("state")) as console:
    console.prompt()
    counter(console)
    killed(console)
