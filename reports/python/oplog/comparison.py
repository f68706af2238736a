"""Two runs."""

import os
from dataclasses import dataclass, field
from typing import Optional

from .log import record_of
from .programs import Json, Path, answer_of, as_options

PASSING_VERDICTS = ("identical", "noise", "accepted")


@dataclass(frozen=True)
class Cause:
    """`a` and `b` are the records of the blamed op in each run, or None where a run has none."""

    kind: str
    message: str
    count: int
    accepted: bool
    a: Optional[Json]
    b: Optional[Json]


@dataclass(frozen=True)
class Comparison:
    """`report` is all that `oplog-compare --json` prints."""

    verdict: str
    causes: list[Cause]
    report: Json = field(repr=False)

    @property
    def passes(self) -> bool:
        return self.verdict in PASSING_VERDICTS


def compare(a: Path, b: Path, **options: object) -> Comparison:
    """The options are those of oplog-compare: rtol=1e-2, accept="known.txt", replay=True."""
    report = answer_of(["oplog-compare", "--json", *as_options(options), os.path.abspath(a),
                        os.path.abspath(b)])
    causes = [Cause(each["kind"], each["message"], each["count"], each["accepted"],
                    each["a"] and record_of(each["a"]), each["b"] and record_of(each["b"]))
              for each in report["causes"]]
    return Comparison(report["verdict"], causes, report)
