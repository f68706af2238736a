"""Drives a program through a real pseudo-terminal."""
import fcntl
import os
import pathlib
import pty
import re
import select
import signal
import struct
import termios
import time

PROMPT = "oplog> "
SECONDS = 30


class Terminal:
    def __init__(self, command, rows=24, **environment):
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", rows, 200, 0, 0))
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.execvpe(command[0], command, {**os.environ, "TERM": "xterm", **environment})
        self.unread = self.seen = ""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        os.close(self.fd)

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def read(self, deadline):
        """False at the end of the output."""
        ready = select.select([self.fd], [], [], max(deadline - time.monotonic(), 0))[0]
        assert ready, f"nothing more came after {self.unread[-2000:]!r}"
        try:
            text = os.read(self.fd, 4096).decode(errors="replace")
        except OSError:
            return False
        self.seen += text
        self.unread += text
        return True

    def expect(self, text):
        """Returns what came before it, without colours."""
        deadline = time.monotonic() + SECONDS
        while text not in self.unread:
            assert self.read(deadline), f"no {text!r} in {self.unread[-2000:]!r}"
        before, _, self.unread = self.unread.partition(text)
        return re.sub(r"\033\[[\d;]*m", "", before)

    def prompt(self):
        """Waits until keys are the editor's, and not the terminal's own."""
        before = self.expect(PROMPT)
        deadline = time.monotonic() + SECONDS
        while termios.tcgetattr(self.fd)[3] & termios.ICANON:
            assert time.monotonic() < deadline, "the terminal stays in line mode"
            time.sleep(0.01)
        return before

    def await_idle(self):
        """Waits until the program sleeps, as it does between any two keys that a person types."""
        deadline = time.monotonic() + SECONDS
        stat = pathlib.Path(f"/proc/{self.pid}/stat")
        while stat.read_text().rpartition(")")[2].split()[0] != "S":
            assert time.monotonic() < deadline, "the program stays busy"
            time.sleep(0.01)

    def run(self, keys):
        self.type(keys + "\n")
        self.expect("\n")
        return self.prompt()

    def wait(self):
        deadline = time.monotonic() + SECONDS
        while self.read(deadline):
            pass
        pid, self.pid = self.pid, 0
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
