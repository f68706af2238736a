"""Holds the shell's print against NumPy's. Usage: check_print.py LOG FOLDER_OF_NPY_FILES"""
import glob
import json
import os
import re
import subprocess
import sys

import numpy

SLICES = {1: ["::-3", "2:5", "-1", "5:2"], 2: ["1", ":, -2", "::2, 1:"], 3: ["..., 0", "1, ::-1"],
          4: ["2:, ..., ::4", "0, 0, 0, 0"]}


def shell(log, commands):
    return subprocess.run(["oplog", log], input="\n".join(commands), text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def cases(folder):
    for path in sorted(glob.glob(f"{folder}/*.npy")):
        found = re.match(r"0*(\d+)\D.*?(in|out)\D*(\d+)\.npy", os.path.basename(path))
        name, array = f"{found[1]} {found[2]}{found[3]}", numpy.load(path)
        yield name, array
        for text in SLICES.get(array.ndim, []):
            yield f"{name}[{text}]", eval(f"array[{text}]", {"array": array})


def main(log, folder):
    names, arrays = zip(*cases(folder))
    printed = re.split(r"^op \d+ .*\n", shell(log, [f"print {name}" for name in names]), flags=re.M)
    assert len(printed) == len(names) + 1
    for name, array, text in zip(names, arrays, printed[1:]):
        assert text == f"{array!s}\n", f"print {name} gives\n{text}and not\n{array!s}"

    lines = shell(log, [f"print {name} --json" for name in names]).splitlines()
    for name, array, line in zip(names, arrays, lines, strict=True):
        said = json.loads(line)
        values = numpy.array([float(v) if isinstance(v, str) else v for v in said["values"]])
        assert numpy.array_equal(values.reshape(said["shape"]), array, equal_nan=True), name

    lines = shell(log, [f"print {name} --bins 7 --json" for name in names]).splitlines()
    for name, array, line in zip(names, arrays, lines, strict=True):
        numbers = numpy.asarray(array, float)
        finite = numbers[numpy.isfinite(numbers)]
        counts = numpy.histogram(finite, 7)[0].tolist() if finite.size else []
        assert json.loads(line)["counts"] == counts, name
    print(len(names))


main(*sys.argv[1:])
