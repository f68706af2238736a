"""Measures how far the verdicts of oplog-compare can be trusted. Run `make bench-blame`.

Small programs are recorded as they are and with one edit each. What they print says whether two
runs agree, and edits.py says which cause is the right one.
"""
import argparse
import bisect
import collections
import concurrent.futures
import dataclasses
import functools
import json
import pathlib
import random
import subprocess
import sys
from typing import Any, Callable

from edits import EDITS, Blame, Edit
from runs import (AGAIN, JOBS, LEVELS, MOVED, SOURCES, THREADS, TIME_LIMIT, Result, Run,
                  difference, obtain)

RELEASES = ("beta6", "beta7", "M1.1", "M2", "M2.1")
RELEASE_PAIRS = (*zip(RELEASES, RELEASES[1:]), ("beta6", "M2.1"), ("beta7", "M2.1"))
HARMLESS = (AGAIN, THREADS, MOVED, "dup", "order")
# An edited run is set against the base of its own release, and against those of this many others.
OTHER_RELEASES = 2
# Printed numbers agree within about 100 epsilons of float32, or 5,000 of double. Adam divides
# by a gradient's size, which magnifies the rounding in those of Classifier that nearly cancel.
ROUNDING = collections.defaultdict(lambda: 1e-5, Logistic=1e-12, Classifier=1e-3)
VERDICTS = ("identical", "noise", "drift", "incomplete", "different")

Json = dict[str, Any]
Results = dict[Run, Result]


@dataclasses.dataclass(frozen=True)
class Pair:
    a: Run
    b: Run
    edit: Edit | None = None  # None if they agree

    def across(self) -> bool:
        return self.a.release != self.b.release


@dataclasses.dataclass
class Outcome:
    pair: Pair
    level: str
    status: int
    report: Json
    first_is_edit: bool
    any_is_edit: bool


def release_for(program: str, turn: int, results: Results) -> str:
    """The one whose turn it is, or the next on which the program runs on this processor."""
    return next(release for release in (RELEASES * 2)[turn % len(RELEASES):]
                if Run(program, release) in results)


def edited_runs(results: Results) -> dict[Run, Edit]:
    """Each program takes its edits through the releases in turn, from a start of its own."""
    return {Run(program, release_for(program, start + i, results), edit.variant): edit
            for start, (program, edits) in enumerate(EDITS.items())
            for i, edit in enumerate(edits)}


def harmless_runs(results: Results) -> list[Run]:
    return [Run(program, release_for(program, start + i, results), variant)
            for start, program in enumerate(EDITS) for i, variant in enumerate(HARMLESS)]


def agree(a: Run, b: Run, results: Results) -> bool:
    return difference(results[a], results[b]) <= ROUNDING[a.program]


def agreeing_pairs(results: Results) -> list[Pair]:
    pairs = [Pair(run.base(), run) for run in harmless_runs(results)]
    pairs += [Pair(Run(program, a), Run(program, b)) for program in EDITS for a, b in RELEASE_PAIRS]
    pairs = [pair for pair in pairs if pair.a in results and pair.b in results]
    for pair in pairs:
        if not agree(pair.a, pair.b, results):
            print(f"left out: {pair.a} and {pair.b} print numbers that differ by "
                  f"{difference(results[pair.a], results[pair.b]):.1e}")
    return [pair for pair in pairs if agree(pair.a, pair.b, results)]


def changed_pairs(results: Results) -> list[Pair]:
    pairs = []
    for run, edit in edited_runs(results).items():
        if run not in results:
            continue
        if difference(results[run], results[run.base()]) == 0:
            print(f"left out: {run} prints what its base does")
            continue
        draw = random.Random(str(run))
        others = [Run(run.program, release) for release in RELEASES if release != run.release]
        draw.shuffle(others)
        others = [other for other in others
                  if other in results and agree(other, run.base(), results)]
        for base in [run.base(), *others[:OTHER_RELEASES]]:
            pairs.append(Pair(base, run, edit) if draw.random() < 0.5 else Pair(run, base, edit))
    return pairs


@functools.cache
def marked_line(program: str, mark: str) -> int:
    lines = (SOURCES / f"{program}.java").read_text().splitlines()
    return 1 + [line.partition("// line: ")[2] for line in lines].index(mark)


def step_of(op: Json, result: Result) -> int:
    return bisect.bisect(result.steps_us, op["time_us"])


def op_meets(op: Json, blame: Blame, run: Run, result: Result) -> bool:
    methods = [f"{frame['class']}.{frame['method']}" for frame in op["stack"]]
    lines = [frame["line"] for frame in op["stack"] if frame["class"] == run.program]
    return all((
        not blame.ops or op["op"] in blame.ops.split(),
        not blame.inside or any(part in m for part in blame.inside.split() for m in methods),
        not blame.line or marked_line(run.program, blame.line) in lines,
        blame.step is None or blame.step == step_of(op, result),
        blame.length is None or any(array.get("length") == blame.length for array in op["inputs"]),
    ))


def is_edit(cause: Json | None, pair: Pair, results: Results) -> bool:
    if not cause or not pair.edit:
        return False
    sides = [(cause[side], run) for side, run in (("a", pair.a), ("b", pair.b)) if cause.get(side)]
    return any(blame == Blame(blame.kinds)
               or any(op_meets(op, blame, run, results[run]) for op, run in sides)
               for blame in pair.edit.blames
               if not blame.kinds or cause["kind"] in blame.kinds.split())


def compare(pair: Pair, level: str, options: argparse.Namespace, results: Results) -> Outcome:
    command = [str(options.programs / "oplog-compare"), "--json",
               *(str(run.log(options.logs, level)) for run in (pair.a, pair.b))]
    done = subprocess.run([*TIME_LIMIT, *command], capture_output=True, text=True)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        sys.exit(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stderr}")
    report = json.loads(done.stdout)
    return Outcome(pair, level, done.returncode, {key: report[key] for key in ("verdict", "cause")},
                   is_edit(report["cause"], pair, results),
                   any(is_edit(cause, pair, results)
                       for cause in report.get("causes", [report["cause"]])))


def share(outcomes: list[Outcome], test: Callable[[Outcome], bool]) -> str:
    count = sum(map(test, outcomes))
    return f"{count}/{len(outcomes)} {count / len(outcomes):6.1%}" if outcomes else "-"


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    print()
    for name, *cells in rows:
        print(name.ljust(widths[0]), *(c.rjust(w) for c, w in zip(cells, widths[1:])), sep="   ")


def parts(outcomes: list[Outcome]) -> dict[str, list[Outcome]]:
    places = {"within a release": False, "across releases": True}
    return {
        "all": outcomes,
        **{level: [o for o in outcomes if o.level == level] for level in LEVELS},
        **{place: [o for o in outcomes if o.pair.across() == across]
           for place, across in places.items()},
        **{f"{place}, {level}": [o for o in outcomes
                                 if o.pair.across() == across and o.level == level]
           for place, across in places.items() for level in LEVELS},
    }


def print_rates(changed: list[Outcome], agreeing: list[Outcome]) -> None:
    rows = [["", "changed, exit 0", "first cause is the edit", "agree, called different"],
            ["goal", "none", "95% or more", "2% at most"]]
    for (name, some_changed), some_agreeing in zip(parts(changed).items(),
                                                   parts(agreeing).values()):
        rows.append([name, share(some_changed, lambda o: o.status == 0),
                     share(some_changed, lambda o: o.first_is_edit),
                     share(some_agreeing, lambda o: o.report["verdict"] == "different")])
    print_table(rows)


def miss(outcome: Outcome) -> str:
    """How the comparer was wrong, or nothing if it was right."""
    if not outcome.pair.edit:
        return "false alarm" if outcome.report["verdict"] == "different" else ""
    if outcome.status == 0:
        return "exit 0"
    if outcome.first_is_edit:
        return ""
    if not outcome.report["cause"]:
        return "no cause"
    return "a later cause" if outcome.any_is_edit else "other cause"


def print_kinds(changed: list[Outcome]) -> None:
    ways = ("exit 0", "no cause", "a later cause", "other cause")
    kinds = collections.defaultdict(list)
    for outcome in changed:
        if outcome.pair.edit:
            kinds[outcome.pair.edit.kind].append(miss(outcome))
    print_table([["misses, by kind of edit", "of", *ways]]
                + [[kind, str(len(misses)), *(str(misses.count(way)) for way in ways)]
                   for kind, misses in kinds.items()])


def print_verdicts(agreeing: list[Outcome]) -> None:
    print_table([["pairs that agree", *VERDICTS]]
                + [[name, *(str(sum(o.report["verdict"] == v for o in some)) for v in VERDICTS)]
                   for name, some in parts(agreeing).items()])


def describe_op(op: Json | None, result: Result) -> str:
    if not op:
        return "no op"
    frames = [f"{op[key]['file']}:{op[key]['line']}" for key in ("site", "caller") if op[key]]
    return ", ".join([f"op {op['id']} {op['op']}", f"step {step_of(op, result)}",
                      *dict.fromkeys(frames)])


def print_miss(outcome: Outcome, folder: pathlib.Path, results: Results) -> None:
    pair, cause = outcome.pair, outcome.report["cause"]
    print(f"\n{miss(outcome)} ({pair.edit.kind if pair.edit else 'they agree'}): "
          f"{outcome.report['verdict']}; printed numbers differ by "
          f"{difference(results[pair.a], results[pair.b]):.1e}")
    print("  logs   ", *(run.log(folder, outcome.level) for run in (pair.a, pair.b)))
    for blame in pair.edit.blames if pair.edit else ():
        print("  wanted ", "; ".join(f"{name} {value}" for name, value in vars(blame).items()
                                     if value not in ("", None)))
    if cause:
        print(f"  blamed  {cause['kind']}; A: {describe_op(cause.get('a'), results[pair.a])}; "
              f"B: {describe_op(cause.get('b'), results[pair.b])}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench/blame", description=__doc__)
    parser.add_argument("programs", type=pathlib.Path,
                        help="the folder of oplog-compare and oplog-bpf")
    parser.add_argument("--jars", type=pathlib.Path, default="build/jars",
                        help="has a folder of jars for each release (%(default)s)")
    parser.add_argument("--logs", type=pathlib.Path, default="build/bench-blame",
                        help="keeps the recordings, until their programs change (%(default)s)")
    parser.add_argument("--misses", action="store_true",
                        help="list every missed pair, with its logs and what was blamed")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    bases = [Run(program, release) for program in EDITS for release in RELEASES]
    places = (options.programs.resolve(), options.jars, options.logs)
    results = obtain(bases, *places)
    results |= obtain([*harmless_runs(results), *edited_runs(results)], *places)
    changed, agreeing = changed_pairs(results), agreeing_pairs(results)
    print(f"{len(changed)} changed pairs and {len(agreeing)} that agree, from {len(results)} runs; "
          "each is compared with full values and with summaries")
    with concurrent.futures.ThreadPoolExecutor(JOBS) as pool:
        outcomes = list(pool.map(lambda job: compare(*job, options, results),
                                 [(pair, level) for pair in changed + agreeing
                                  for level in LEVELS]))
    of_changed = [outcome for outcome in outcomes if outcome.pair.edit]
    of_agreeing = [outcome for outcome in outcomes if not outcome.pair.edit]
    print_rates(of_changed, of_agreeing)
    print_kinds(of_changed)
    print_verdicts(of_agreeing)
    if options.misses:
        for outcome in filter(miss, outcomes):
            print_miss(outcome, options.logs, results)


if __name__ == "__main__":
    main()
