"""Records the benchmark's programs, and keeps the logs and what the programs printed."""
import concurrent.futures
import contextlib
import dataclasses
import hashlib
import json
import math
import os
import pathlib
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time

SOURCES = pathlib.Path(__file__).parent / "java"
SHARED_SOURCES = ("Edit", "Data")
LEVELS = ("full", "summary")
JOBS = 2
TIME_LIMIT = ("timeout", "--kill-after=5", "300")
# Variants that are not arguments of the program.
AGAIN, THREADS, MOVED = "again", "threads", "moved"


@dataclasses.dataclass(frozen=True)
class Run:
    program: str
    release: str
    variant: str = ""

    def __str__(self) -> str:
        return f"{self.program}-{self.release}-{self.variant or 'base'}"

    def base(self) -> "Run":
        return Run(self.program, self.release)

    def log(self, folder: pathlib.Path, level: str) -> pathlib.Path:
        return folder / f"{self}.{level}.db"

    def notes(self, folder: pathlib.Path) -> pathlib.Path:
        return folder / f"{self}.json"

    def digest(self) -> str:
        files = (SOURCES / f"{name}.java" for name in (self.program, *SHARED_SOURCES))
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@dataclasses.dataclass
class Result:
    """What a run told of itself."""
    digest: str
    status: int
    printed: str
    steps_us: list[int]  # when step 1 began, step 2, and so on


def difference(a: Result, b: Result) -> float:
    """The largest between two printed numbers, relative to the larger of them or to the root
    mean square of their line. It is infinite if the runs printed other things or ended otherwise.
    """
    lines_a, lines_b = ([line.split() for line in r.printed.splitlines()] for r in (a, b))
    if a.status != b.status or [(w[0], len(w)) for w in lines_a] != [(w[0], len(w))
                                                                     for w in lines_b]:
        return math.inf
    worst = 0.0
    for words_a, words_b in zip(lines_a, lines_b):
        xs, ys = ([float(word) for word in words[1:]] for words in (words_a, words_b))
        if not all(map(math.isfinite, xs + ys)):
            return math.inf
        typical = math.hypot(*xs) / math.sqrt(len(xs))
        worst = max([worst] + [abs(x - y) / max(abs(x), abs(y), typical)
                               for x, y in zip(xs, ys) if x != y])
    return worst


def kept_result(run: Run, folder: pathlib.Path) -> Result | None:
    if not all(p.exists() for p in (run.notes(folder), *(run.log(folder, v) for v in LEVELS))):
        return None
    result = Result(**json.loads(run.notes(folder).read_text()))
    return result if result.digest == run.digest() else None


def drop_values(full: pathlib.Path, summary: pathlib.Path) -> None:
    """Makes the log that --values summary would have written of the same run."""
    shutil.copy(full, summary)
    with contextlib.closing(sqlite3.connect(summary)) as log:
        log.executescript("""UPDATE content SET place = NULL;
                             DELETE FROM chunk;
                             UPDATE environment SET value = 'summary' WHERE name = '--values';
                             VACUUM;""")


@dataclasses.dataclass
class Recorder:
    programs: pathlib.Path
    jars: pathlib.Path
    folder: pathlib.Path
    scratch: pathlib.Path

    def classes(self, release: str, moved: bool) -> pathlib.Path:
        return self.scratch / (f"{release}-moved" if moved else release)

    def compile(self, release: str, moved: bool) -> None:
        classes = self.classes(release, moved)
        classes.mkdir()
        for source in SOURCES.glob("*.java"):
            text = source.read_text()
            (classes / source.name).write_text(text.replace(";\n", ";\n\n") if moved else text)
        command = ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn",
                   "-cp", f"{self.jars / release}/*", *map(str, classes.glob("*.java"))]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"the programs do not compile for {release}:\n{done.stderr}")

    def record(self, run: Run) -> None:
        run.notes(self.folder).unlink(missing_ok=True)
        log = run.log(self.folder, "full")
        log.unlink(missing_ok=True)
        threads = "2" if run.variant == THREADS else "1"
        arguments = [] if run.variant in ("", AGAIN, THREADS, MOVED) else [run.variant]
        classes = self.classes(run.release, run.variant == MOVED)
        done = subprocess.run(
            [*TIME_LIMIT, str(self.programs / "oplog-bpf"), "-o", str(log), "--",
             "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC",
             "-cp", f"{classes}:{self.jars / run.release}/*", run.program, *arguments],
            env={**os.environ, "OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": threads},
            stdin=subprocess.DEVNULL, capture_output=True, text=True)
        throws = run.variant.startswith("throw")
        if (done.returncode != int(throws) or throws != ("no more data" in done.stderr)
                or "nothing lost" not in done.stderr):
            print(f"{run} ended with status {done.returncode}:\n{done.stderr}", file=sys.stderr)
            return
        drop_values(log, run.log(self.folder, "summary"))
        steps = [int(ms) * 1000 for ms in re.findall(r"^step begins (\d+)$", done.stderr, re.M)]
        # Some releases print lines of their own.
        printed = "\n".join(re.findall(r"^result (.*)$", done.stdout, re.M))
        result = Result(run.digest(), done.returncode, printed, steps)
        run.notes(self.folder).write_text(json.dumps(dataclasses.asdict(result)))


def obtain(runs: list[Run], programs: pathlib.Path, jars: pathlib.Path,
           folder: pathlib.Path) -> dict[Run, Result]:
    """Records the runs that the folder lacks, or has of other sources. Some releases crash on
    some processors, and their runs are left out.
    """
    missing = [run for run in runs if not kept_result(run, folder)]
    if missing:
        print(f"recording {len(missing)} runs into {folder}", file=sys.stderr)
        start = time.monotonic()
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch, \
                concurrent.futures.ThreadPoolExecutor(JOBS) as pool:
            recorder = Recorder(programs, jars, folder, pathlib.Path(scratch))
            builds = {(run.release, run.variant == MOVED) for run in missing}
            list(pool.map(recorder.compile, *zip(*builds)))
            list(pool.map(recorder.record, missing))
        print(f"recorded in {time.monotonic() - start:.0f} s", file=sys.stderr)
    results = {run: result for run in runs if (result := kept_result(run, folder))}
    for run in runs:
        if run not in results:
            print(f"left out: {run} failed")
    return results
