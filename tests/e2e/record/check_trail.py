"""Usage: check_trail.py TRAIL LOGGED

Compares the stacks that a program in tests/java/stacks wrote with what oplog-export printed of the
same run. For each scene, prints "SCENE: N whole, M cut" or the first differences.
"""
import json
import sys
from collections import Counter, defaultdict

SHOWN = 3


class Difference(Exception):
    pass


def expect(what, seen, logged):
    if seen != logged:
        raise Difference(f"{what}: expected {seen!r:.1500}, the log has {logged!r:.1500}")


def as_text(frame):
    return f"{frame['class']} {frame['method']} {frame['file'] or 'null'} {frame['line']}"


def split_stack(op):
    """ND4J's frames, which Throwable does not see, and those from Trail.op outwards."""
    frames = [as_text(frame) for frame in op["stack"]]
    for at, frame in enumerate(frames):
        if frame.startswith("stacks.Trail op "):
            return frames[:at], frames[at:]
    raise Difference(f"no frame of Trail.op in {frames}, cut: {op['stack_cut']}")


def check_op(seen, op, first):
    if op is None:
        raise Difference("it is not in the log")
    inner, outer = split_stack(op)
    # Every op takes the same path through ND4J, whether interpreted or compiled.
    expect("ND4J's frames", split_stack(first)[0], inner)
    expect("innermost frame", ["execScalar", -2], [op["stack"][0][k] for k in ("method", "line")])
    expect("caller", seen[0], as_text(op["caller"]))
    expect("stack", seen[:len(outer)] if op["stack_cut"] else seen, outer)
    return "cut" if op["stack_cut"] else "whole"


def main(trail_path, logged_path):
    with open(logged_path, encoding="utf-8") as lines:
        ops = {op["outputs"][0]["values"][0]: op for op in map(json.loads, lines)}
    first = ops[1]
    counts, differences = defaultdict(Counter), defaultdict(list)
    with open(trail_path, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            scene, *seen = line.rstrip("\n").split("\t")
            count = counts[scene]
            try:
                count[check_op(seen, ops.pop(number, None), first)] += 1
            except Difference as difference:
                differences[scene].append(f"count {number}: {difference}")

    for scene, count in counts.items():
        for line in differences[scene][:SHOWN] or [f"{count['whole']} whole, {count['cut']} cut"]:
            print(f"{scene}: {line}")
    print(f"surplus: {len(ops)} ops")


if __name__ == "__main__":
    main(*sys.argv[1:])
