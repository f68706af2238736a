"""Usage: check_witness.py SEEN LOGGED [--on-device]

Compares what a program in tests/java/witness saw with what oplog-export printed of the same run.
For each topic, prints "TOPIC: N ops agree" or the first differences.
With --on-device, the log must have everything but the arrays' values.
"""
import argparse
import json
import math
from collections import defaultdict

SHOWN = 5
WITNESS = ("witness.Sight", "exec")
NATIVE_LINE = -2
PHYSICAL_FRAME_LIMIT = 1024
INFINITIES = ("Infinity", "-Infinity")


class Difference(Exception):
    pass


def types_in(values):
    return set(map(type, values))


def same(seen, logged):
    """Exact equality, in which -0.0 is not 0.0, true is not 1, and no integer is rounded."""
    if isinstance(seen, list) and isinstance(logged, list):
        # This is the same for floats other than zero, and far quicker.
        if types_in(seen) == {float} and types_in(logged) <= {int, float} and 0.0 not in seen:
            return seen == list(map(float, logged))
        return len(seen) == len(logged) and all(map(same, seen, logged))
    if isinstance(seen, float) and type(logged) in (int, float):
        return seen.hex() == float(logged).hex()
    return type(seen) is type(logged) and seen == logged


def expect(what, seen, logged):
    if same(seen, logged):
        return
    if isinstance(seen, list) and isinstance(logged, list):
        for index, pair in enumerate(zip(seen, logged)):
            expect(f"{what}[{index}]", *pair)
    raise Difference(f"{what}: Java saw {seen!r:.300}, the log has {logged!r:.300}")


def check_summary(what, values, logged):
    words = [value for value in values if type(value) is str]
    expect(f"{what}.nan", words.count("NaN"), logged.get("nan"))
    expect(f"{what}.inf", sum(map(words.count, INFINITIES)), logged.get("inf"))
    finite = [float(value) for value in values if type(value) is not str]
    if not finite:
        return
    # Either zero may stand for both, and adding 0.0 makes them one.
    least, most = min(finite) + 0.0, max(finite) + 0.0
    expect(f"{what}.min", least, logged["min"] + 0.0)
    expect(f"{what}.max", most, logged["max"] + 0.0)
    largest = max(-least, most) or 1
    mean = math.fsum([value / largest for value in finite]) / len(finite)
    expect(f"{what}.mean", True, abs(logged["mean"] / largest - mean) < 1e-9)
    expect(f"{what}.l2", True, math.isclose(math.hypot(*finite), float(logged["l2"])))


def check_arrays(side, seen, logged, on_device):
    expect(f"number of {side}", len(seen), len(logged))
    for position, (java, log) in enumerate(zip(seen, logged)):
        what = f"{side}[{position}]"
        if "missing" in java:
            expect(f"{what}.missing", java["missing"], log.get("missing"))
            continue
        for field in "dtype", "shape", "length":
            expect(f"{what}.{field}", java[field], log.get(field))
        if java["length"] > 1:
            for field in "strides", "order":
                if field in java:
                    expect(f"{what}.{field}", java[field], log.get(field))
        if on_device and java["length"]:
            expect(f"{what}.missing", "on_device", log.get("missing"))
            expect(f"{what}'s values and hash", [None, None], [log.get("values"), log.get("hash")])
        elif not on_device:
            expect(f"{what}.values", java["values"], log.get("values"))
            check_summary(what, java["values"], log)


def check_shuffle(logged):
    """Java does not tell the map. It must be the swaps of rows that lead from inputs to outputs."""
    swaps = logged["args"]["map"]
    for before, after in zip(logged["inputs"], logged["outputs"]):
        expect("length of the map", before["shape"][0], len(swaps))
        expect("something moved", True, before["values"] != after["values"])
        width = before["length"] // len(swaps)
        rows = [before["values"][at:at + width] for at in range(0, before["length"], width)]
        for row, other in enumerate(swaps):
            if other >= 0:
                rows[row], rows[other] = rows[other], rows[row]
        expect("the map's result", after["values"], sum(rows, []))


def as_list(frame):
    return [frame["class"], frame["method"], frame["file"], frame["line"]]


def frames_of(op):
    return [as_list(frame) for frame in op["stack"] or []]


def check_stack(seen, logged, on_device):
    frames = frames_of(logged)
    expect("innermost method", [seen["entry"], NATIVE_LINE], frames[0][1::2])
    start = next(at for at, frame in enumerate(frames) if frame[:2] == seen["stack"][0][:2])
    expected = seen["stack"]
    expect("the stack is cut", "cut" in seen, logged["stack_cut"] is not None)
    if "cut" in seen:
        # Hidden frames take up a few of the physical ones.
        expect("a cut stack is deep", True, len(frames) > PHYSICAL_FRAME_LIMIT - 8)
        # Throwable has a limit too.
        common = min(len(expected), len(frames) - start)
        expected, frames = expected[:common], frames[:start + common]
    expect("stack", expected, frames[start:])

    # Where Sight runs a lambda, that is the caller, and it lies above the frames that Java saw.
    caller = next(frame for frame in frames if frame[0].startswith("witness."))
    expect("caller", caller, as_list(logged["caller"]))
    entry, stub = logged["native"]
    expect("entry point", seen["entry"], entry["function"])
    if seen["entry"].startswith(("cblas_", "LAPACKE_")):
        expect("entry point's library", True, entry["library"].startswith("libopenblas"))
        expect("JNI stub's library", f"libjni{frames[0][0].split('.')[-1]}.so", stub["library"])
    else:
        library = "libnd4jcuda.so" if on_device else "libnd4jcpu.so"
        expect("entry point's library", library, entry["library"])
        expect("JNI stub's library", "libjnind4jcpu.so", stub["library"])
    stub_name = "Java_" + ".".join(frames[0][:2]).replace("_", "_1").replace(".", "_")
    expect("JNI stub", stub_name, stub["function"].split("__")[0])


def check_op(seen, logged, on_device):
    for field in "op", "entry", "status", "thread":
        expect(field, seen[field], logged[field])
    expect("partial", None, logged.get("partial"))
    for name, values in {"i": [], "t": [], "b": [], **seen["args"]}.items():
        expect(f"args.{name}", values, logged["args"].get(name))
    for side in "inputs", "outputs":
        if side in seen:
            check_arrays(side, seen[side], logged[side], on_device)
    if seen.get("error", "") not in (logged.get("error") or ""):
        raise Difference(f"error: {seen['error']!r} is not in {logged.get('error')!r}")
    if seen["op"] == "shuffle":
        check_shuffle(logged)
    check_stack(seen, logged, on_device)


def read_lines(path):
    with open(path, encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def main(seen_path, logged_path, on_device):
    witnessed = (op for op in read_lines(logged_path)
                 if any(tuple(frame[:2]) == WITNESS for frame in frames_of(op)))
    counts, differences = defaultdict(int), defaultdict(list)
    for seen in read_lines(seen_path):
        topic, logged = seen["topic"], next(witnessed, None)
        counts[topic] += 1
        if logged is None:
            differences[topic].append(f"{seen['op']} is not in the log")
            continue
        try:
            check_op(seen, logged, on_device)
        except Difference as difference:
            differences[topic].append(f"op {logged['id']} ({seen['op']}): {difference}")

    for topic, count in counts.items():
        for line in differences[topic][:SHOWN] or [f"{count} ops agree"]:
            print(f"{topic}: {line}")
    print(f"surplus: {sum(1 for _ in witnessed)} ops")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("seen_path")
    parser.add_argument("logged_path")
    parser.add_argument("--on-device", action="store_true")
    main(**vars(parser.parse_args()))
