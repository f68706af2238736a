"""Usage: check_exports.py FORMAT SEEN EXPORT

Reads an export with its real consumer, and compares it with what witness.Awkward saw in Java.
Prints how many ops agree. Run it with a Python that has NumPy.
"""
import glob
import json
import math
import sys

import numpy

from check_witness import expect, read_lines

WITNESS = "witness.Sight.exec"
AGENT_NAMES = {"Infinity": "∞", "-Infinity": "-∞"}
EVENT_MEMBERS = ["opName", "inputs", "outputs", "stackTrace", "firstNonExecutionCodeLine",
                 "eventId", "oplog"]


def strict(path):
    def refuse(name):
        raise ValueError(f"{name} is not JSON")
    with open(path, encoding="utf-8") as file:
        return json.load(file, parse_constant=refuse)


def witnessed_events(folder):
    events = []
    for path in glob.glob(f"{folder}/*.json"):
        for line, group in strict(path)["opLogEvents"].items():
            ids = [event["eventId"] for event in group]
            expect("order of events", sorted(ids), ids)
            for event in group:
                expect("members", EVENT_MEMBERS, list(event))
                expect("file", f"{folder}/{event['opName']}.json", path.replace("%23", "#"))
                expect("line", line, event["firstNonExecutionCodeLine"])
            events += group
    events.sort(key=lambda event: event["eventId"])
    expect("ids", list(range(len(events))), [event["eventId"] for event in events])
    return [event for event in events
            if any(frame.startswith(WITNESS + "(") for frame in event["stackTrace"])]


def seen_arrays(seen):
    for side in "inputs", "outputs":
        for position, array in enumerate(seen.get(side, [])):
            yield side, position, array


def check_agent(seen, event):
    expect("op", seen["op"], event["opName"])
    for side, position, java in seen_arrays(seen):
        spelled = event[side][str(position)]
        if "missing" in java or not java["length"]:
            expect(side, None if "missing" in java else [], spelled)
            continue
        values = [AGENT_NAMES.get(value, value) if java["dtype"] != "utf8" else value
                  for value in java["values"]]
        if java["shape"]:
            nested = numpy.array(values, dtype=object).reshape(java["shape"]).tolist()
            expect(side, nested, spelled)
        else:
            expect("a scalar's type", str, type(spelled))
            expect(side, values[0], spelled if isinstance(values[0], str) else json.loads(spelled))


def check_npy(folder, seen, event):
    for side, position, java in seen_arrays(seen):
        paths = glob.glob(f"{folder}/{event['eventId']:06}-*-{side[:-1]}{position}.npy")
        expect("files", 0 if "missing" in java else 1, len(paths))
        if not paths:
            continue
        array = numpy.load(paths[0])
        expect("shape", java["shape"] or ([] if java["length"] else [0]), list(array.shape))
        if java["dtype"] == "utf8":
            expect("strings", numpy.array(java["values"]).tobytes(), array.tobytes())
            continue
        dtype = "float32" if java["dtype"] == "bfloat16" else java["dtype"]
        expect("dtype", dtype, array.dtype.name)
        values = numpy.array([float(value) if isinstance(value, str) else value
                              for value in java["values"]], dtype=dtype)
        # Java does not tell a NaN's payload.
        numbers = values == values
        expect("NaNs", numbers.tolist(), (array == array).ravel().tolist())
        expect("bits", values[numbers].tobytes(), array.ravel()[numbers].tobytes())


def check_perfetto(trace, seen, event):
    slices = [item for item in trace if item["args"].get("id") == event["eventId"]]
    expect("slices", [["X", seen["op"]]], [[item["ph"], item["name"]] for item in slices])
    item, = slices
    thread = [other["args"]["name"] for other in trace
              if other["name"] == "thread_name" and other["tid"] == item["tid"]]
    expect("thread", [seen["thread"]], thread)
    shapes = [array.get("missing") or array["dtype"] + str(array["shape"]).replace(" ", "")
              for array in seen["inputs"]]
    expect("inputs", ", ".join(shapes), item["args"]["inputs"])
    expect("site", True, item["args"]["site"] in event["stackTrace"])
    expect("caller", True, item["args"]["caller"].startswith("witness."))
    later = [other["ts"] for other in trace if other["ph"] == "X"
             and other["tid"] == item["tid"] and other["args"]["id"] > event["eventId"]]
    expect("ends before the next", True, item["ts"] < item["ts"] + item["dur"]
           <= min(later, default=math.inf))


def check_flame(lines, seen, event):
    java = ";".join(".".join(frame[:2]) for frame in reversed(seen["stack"]))
    if "cut" in seen:
        java = "[cut]"
    weights = [int(line.rsplit(" ", 1)[1]) for line in lines
               if line.startswith(java + ";") and line.rsplit(" ", 1)[0].endswith(";" + seen["op"])]
    expect(f"time of op {event['eventId']}", True, sum(weights) > 0)


def main(form, seen_path, export):
    seen, events = list(read_lines(seen_path)), witnessed_events("jsonReports")
    expect("number of ops", len(seen), len(events))
    check, context = {
        "json": (check_agent, list),
        "npy": (check_npy, lambda: [export]),
        "perfetto": (check_perfetto, lambda: [strict(export)["traceEvents"]]),
        "flame": (check_flame, lambda: [open(export, encoding="utf-8").read().splitlines()]),
    }[form]
    context = context()
    for pair in zip(seen, events):
        check(*context, *pair)
    print(f"{len(seen)} ops agree")


if __name__ == "__main__":
    main(*sys.argv[1:])
