"""Usage: agent_folder.py FOLDER [ERROR | extra | wider]

Writes a folder as the ND4J Log Analyzer would for a three-line program, laid out as Jackson does.
With an ERROR, the second add is off by that much in one element. With `extra`, one more op
runs before it. With `wider`, its result has another shape.
"""
import json
import os
import sys

FRAMES = ["java.base/java.lang.Thread.getStackTrace(Thread.java:1610)",
          "org.nd4j.interceptor.util.InterceptorUtils.logOpExecution(InterceptorUtils.java:61)",
          "org.nd4j.linalg.api.ndarray.BaseNDArray.add(BaseNDArray.java:3104)"]
SOURCE = {11: "INDArray c = a.add(b);", 12: 'double sum = c.sum("größe");', 13: "c.div(0).isNaN();"}


def program(change):
    a, b, c = [[1, 2], [3, 4]], [[0.5, 0.5], [0.5, 0.5]], [[1.5, 2.5], [3.5, 4.5]]
    yield 11, "add", [a, b], c
    if change == "extra":
        yield 11, "add", [a, a], [[2, 4], [6, 8]]
    error = 0 if change in ("extra", "wider") else float(change)
    d = [[2, 3], [4 + error, 5]]
    yield 11, "add", [c, b], [[2, 3, 4, 5]] if change == "wider" else d
    yield 12, "reduce_sum", [d], str(14 + error)
    yield 13, "div_scalar", [[0, 1, -1]], ["NaN", "∞", "-∞"]
    yield 13, "isnan", [["NaN", "∞", "-∞"]], [True, False, False]


def main(folder, change="0"):
    files = {}
    for number, (line, name, inputs, output) in enumerate(program(change), 1):
        files.setdefault(name, {}).setdefault(SOURCE[line], []).append({
            "opName": name, "inputs": dict(enumerate(inputs)), "outputs": {0: output},
            "stackTrace": FRAMES + [f"app//demo.Demo.main(Demo.java:{line})"],
            "firstNonExecutionCodeLine": SOURCE[line], "eventId": number})
    os.makedirs(folder, exist_ok=True)
    for name, events in files.items():
        with open(f"{folder}/{name}.json", "w", encoding="utf-8") as file:
            json.dump({"opLogEvents": events}, file, indent=2, separators=(",", " : "),
                      ensure_ascii=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
