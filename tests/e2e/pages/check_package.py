"""The Python package on logs of Mlp: `plain`, and `nanrow`, whose fifth batch has a NaN."""

import pathlib

import numpy
import oplog


def refusal(action):
    try:
        action()
    except oplog.Error as error:
        return str(error)
    raise AssertionError("it was not refused")


plain = oplog.open(pathlib.Path("plain.db"))
products = plain.ops(op="matmul", layer=["encoder", "middle"], phase="forward", iteration=3,
                     shape=(32, 16))
assert [(op["layer"], op["shape"], op["file"]) for op in products] == [
    ("encoder", [32, 16], "Mlp.java"), ("middle", [32, 16], "Mlp.java")], products
assert [op["id"] for op in plain.ops()] == list(range(len(plain.ops())))

first = products[0]
x, w = (plain.array(first["id"], "input", position) for position in (0, 1))
assert (x.shape, w.shape, x.dtype) == ((32, 8), (8, 16), numpy.float32)
numpy.testing.assert_allclose(plain.array(first["id"]), x @ w, atol=1e-5)
numpy.testing.assert_allclose(first["l2"], numpy.linalg.norm(x @ w), rtol=1e-5)

nanrow = oplog.open("nanrow.db")
[warning] = nanrow.warnings()
assert (warning.kind, warning.op["iteration"]) == ("nonfinite", 4)
assert numpy.argwhere(numpy.isnan(nanrow.array(warning.op["id"], "input"))).tolist() == [[5, 2]]
assert plain.warnings() == []
assert plain.info()["ops"] == len(plain.ops())
assert oplog.open("threads.db").memory()[0]["lines"][0]["kind"] == "workspace"

assert oplog.compare(plain, "plain.db").passes
different = oplog.compare(plain, nanrow, rtol=0.5)
assert (different.verdict, different.passes) == ("different", False)
assert different.causes[0].b["id"] == warning.op["id"]

assert "plain.out" in refusal(lambda: oplog.open("plain.out"))
assert "kept no values" in refusal(lambda: oplog.open("summaries.db").array(first["id"]))
assert "output 7" in refusal(lambda: plain.array(first["id"], position=7))
assert "--colour" in refusal(lambda: plain.ops(colour="red"))
