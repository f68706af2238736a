"""One run."""

import json
import os
import pathlib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, Optional

import numpy
import numpy.typing

from .programs import Error, Json, Path, answer_of, as_options, lines_of

SUMMARY_NUMBERS = ("min", "max", "mean", "l2")
SUMMARY_FIELDS = ("dtype", "shape", "nan", "inf", *SUMMARY_NUMBERS)
OP_FIELDS = ("id", "op", "status", "error", "pid", "tid", "thread", "start_ns", "duration_ns",
             "cpu_ns")
SCOPE_FIELDS = ("layer", "layer_type", "phase", "iteration", "variable", "test")


def record_of(op: Json) -> Json:
    """A flat record, whose summary is that of the op's first output."""
    line = op["caller"] or op["site"] or {}
    scope = op["scope"] or {}
    output = next(iter(op["outputs"]), None) or {}
    record: Json = {name: op.get(name) for name in OP_FIELDS}
    record.update({name: scope.get(name) for name in SCOPE_FIELDS})
    record.update(file=line.get("file"), line=line.get("line"))
    record.update({name: output.get(name) for name in SUMMARY_FIELDS})
    # JSON has no infinity, so that comes as a string.
    record.update({name: float(record[name]) for name in SUMMARY_NUMBERS
                   if record[name] is not None})
    return record


@dataclass(frozen=True)
class RunWarning:
    """What `oplog LOG warning check` finds. `op` is a record, or None if it is about no op."""

    kind: str
    message: str
    repeats: int
    op: Optional[Json]


@dataclass(frozen=True)
class Log:
    """A log, or a folder of logs. Filters are the programs' own: layer="head", iteration=3."""

    path: str

    def ops(self, **filters: object) -> list[Json]:
        """Flat records, for pandas.DataFrame()."""
        return [record_of(op) for op in self.details(**filters)]

    def details(self, **filters: object) -> Iterator[Json]:
        """All that is known of each op but its values: arguments, every array, the stack."""
        options = ["--format=jsonl", "--no-values", *as_options(filters)]
        return (json.loads(line) for line in lines_of(["oplog-export", *options, self.path]))

    def array(self, op: int, side: Literal["input", "output"] = "output",
              position: int = 0) -> numpy.typing.NDArray[Any]:
        """An array of the op with that id. bfloat16 comes as float32."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = pathlib.Path(scratch, "arrays")
            options = as_options({"format": "npy", "from": op, "to": op, "output": folder})
            list(lines_of(["oplog-export", *options, self.path], quietly=True))
            for file in folder.iterdir():
                if file.name.endswith(f"-{side}{position}.npy"):
                    return numpy.asarray(numpy.load(file))
        raise Error(f"{self.path} has no values for {side} {position} of op {op}")

    def warnings(self, **filters: object) -> list[RunWarning]:
        found = answer_of(["oplog", self.path, "warning", "check", "--json", *as_options(filters)])
        return [RunWarning(each["kind"], each["message"], each["repeats"],
                           each["op"] and record_of(each["op"])) for each in found]

    def info(self) -> Json:
        """As `oplog LOG info --json` prints it."""
        return dict(answer_of(["oplog", self.path, "info", "--json"]))

    def memory(self) -> list[Json]:
        """The processes of `oplog LOG memory --json`."""
        return list(answer_of(["oplog", self.path, "memory", "--json"])["processes"])

    def __fspath__(self) -> str:
        return self.path


def open(path: Path) -> Log:
    """Raises Error if it is no log."""
    log = Log(os.path.abspath(path))
    list(lines_of(["oplog-export", "--format=jsonl", "--no-values", "--to=0", log.path],
                  quietly=True))
    return log
