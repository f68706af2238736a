"""Usage: check_scopes.py LOG OUTPUT STEPS [--nameless]

Holds the scopes in a log of workloads/Scopes.java against the shapes of their ops, and against the
models as that program builds them. OUTPUT is what it printed. Prints "MODEL agrees" for each, or
what is wrong. With --nameless a log must have phases and a list's indexes, and nothing else.
"""
import itertools
import json
import re
import sqlite3
import sys
from collections import namedtuple

Op = namedtuple("Op", "id name layer index type phase iteration variable shapes")
Layer = namedtuple("Layer", "index name type widths")

FEWEST_ROWS, BATCHES, INFERENCE_ROWS, TIMES = 100, 16, 99, 2
LIST = [Layer(0, "dense0", "DenseLayer", (5, 7)), Layer(1, "dense1", "DenseLayer", (7, 11)),
        Layer(2, "dense2", "DenseLayer", (11, 13)), Layer(3, "out", "OutputLayer", (13, 3))]
TRUNCATED = [Layer(0, "rnn", "SimpleRnn", (5, 7)), Layer(1, "out", "RnnOutputLayer", (7, 3))]
STEM = Layer(1, "stem", "DenseLayer", (5, 7))
NETWORKS = {
    "list": LIST,
    "deopt": LIST,
    "tbptt": TRUNCATED,
    "tbptt-graph": [layer._replace(index=layer.index + 1) for layer in TRUNCATED],
    "graph": [STEM, Layer(2, "left", "DenseLayer", (7, 11)),
              Layer(3, "right", "DenseLayer", (7, 13)),
              Layer(4, "merge", "MergeVertex", (11, 13, 24)),
              Layer(5, "out", "OutputLayer", (24, 3))],
    "heads": [STEM, Layer(2, "one", "OutputLayer", (7, 3)),
              Layer(3, "two", "OutputLayer", (7, 11))],
    "wrapped": [Layer(0, "frozen", "FrozenLayer", (5, 7)),
                Layer(1, "both", "Bidirectional", (7, 11)),
                Layer(2, "last", "LastTimeStep", (11, 13)),
                Layer(3, "größe層", "FrozenLayerWithBackprop", (13, 17)),
                Layer(4, "layer4", "OutputLayer", (17, 3))],
}
SAMEDIFF_WIDTHS = {layer.name: layer.widths[1] for layer in LIST} | {"in": 5}


class Wrong(Exception):
    pass


def require(holds, what, *ops):
    if not holds:
        raise Wrong(" ".join([what, *map(str, ops)]))


def read_ops(log, tid):
    rows = log.execute("""
        SELECT s.id, opName, layer, layerIndex, layerType, phase, s.iteration, variable,
               (SELECT json_group_array(json(shape)) FROM operand JOIN layout ON layout.id = layout
                WHERE op = s.id)
        FROM OpScope s JOIN op USING (id) JOIN thread ON thread.id = thread
        WHERE tid = ? ORDER BY s.id""", [tid])
    ops = [Op(*row[:-1], json.loads(row[-1])) for row in rows]
    return list(itertools.dropwhile(lambda op: not op.phase, ops))


def runs(values):
    return [value for value, _ in itertools.groupby(values)]


def check_shapes(op, layer, rows):
    """An op of a layer has its widths, the step's rows, or the size of its parameters."""
    first, last = layer.widths[0], layer.widths[-1]
    batch = {rows * width for width in (1, TIMES, *layer.widths)}
    own = {first * last, first * last + last, first * last + last * last + last}
    sizes = {size for shape in op.shapes for size in shape}
    require(sizes <= {1, TIMES, *layer.widths} | batch | own,
            f"the shapes are not those of {layer.name} with {rows} rows:", op)


def check_network(ops, layers, rows, named):
    for op in ops:
        if op.phase == "updater":
            require(op.layer is None and op.index is None, "an updater's op has a layer:", op)
            continue
        layer = next((layer for layer in layers if layer.index == op.index), None)
        require(layer, "no such layer:", op)
        require((op.layer, op.type) == ((layer.name, layer.type) if named else (None, None)),
                "not its layer's name and type:", op)
        check_shapes(op, layer, rows)
        require(op.phase == "backward" or not op.name.endswith("_bp"), "it is backward:", op)
    for layer in layers:
        own = runs(op.phase for op in ops if op.index == layer.index)
        phases = ["inference"] if rows == INFERENCE_ROWS else ["forward", "backward", "score"]
        require(own and own == phases[:len(own)], f"the phases of {layer.name} are", *own)


def check_samediff(ops, rows):
    for op in ops:
        require(op.variable and op.layer is None, "it lacks a variable, or has a layer:", op)
        name, _, part = op.variable.partition("_")
        if op.phase == "updater":
            layer = next(layer for layer in LIST if layer.name == name)
            require(part == "w" and list(layer.widths) in op.shapes, "not its variable:", op)
            continue
        is_own = re.fullmatch(r"\w+_(mmul|tanh)|error|squared|loss", op.variable)
        require(op.phase == ("inference" if rows == INFERENCE_ROWS else
                             "forward" if is_own else "backward"), "not its phase:", op)
        width = SAMEDIFF_WIDTHS.get(name.removesuffix("-grad"), 3)
        require([rows, width] in op.shapes or all(len(shape) < 2 for shape in op.shapes),
                "not its variable or step:", op)
    require({op.variable for op in ops} >= {f"{layer.name}_mmul" for layer in LIST},
            "variables are missing:", *ops)


def check_model(model, ops, steps):
    a_step = 2 if model.startswith("tbptt") else 1
    passes = [(key, list(group)) for key, group in itertools.groupby(ops, lambda op: op.iteration)]
    require([key for key, _ in passes] == [*range(steps * a_step), None], "the iterations are",
            *((key, group[0].id) for key, group in passes))
    scopes = {}
    for iteration, group in passes:
        rows = INFERENCE_ROWS if iteration is None else FEWEST_ROWS + iteration // a_step % BATCHES
        if model == "samediff":
            check_samediff(group, rows)
        else:
            check_network(group, NETWORKS[model], rows, named=True)
        # Compiled steps are like the interpreted ones, though the first may set things up.
        if iteration is not None and iteration >= a_step:
            own = [(op.name, op.index, op.phase, op.variable) for op in group]
            require(scopes.setdefault(iteration % a_step, own) == own, "another step:", *group)
            require("updater" in (op.phase for op in group), "no updater in", iteration)


def check_nameless(model, ops, steps):
    require(all(op.iteration is None and op.variable is None for op in ops), "it was guessed")
    if model != "list":
        require(all(op.index is None and op.layer is None for op in ops), "a layer was guessed")
        require({op.phase for op in ops} >= {"updater", "inference"}, "phases are missing")
        return
    starts = [i for i, op in enumerate(ops) if i == 0 or ops[i - 1].phase == "updater" != op.phase]
    require(len(starts) == steps + 1, "the steps start at", *starts)
    for step, (start, end) in enumerate(zip(starts, starts[1:] + [None])):
        rows = FEWEST_ROWS + step % BATCHES if end else INFERENCE_ROWS
        # Only the list itself says which of its layers is the last, and computes the score.
        own = [op for op in ops[start:end] if op.phase != "score" or op.index is not None]
        check_network(own, LIST, rows, named=False)


def main(path, output, steps, option=None):
    log = sqlite3.connect(f"file:{path}?mode=ro", uri=True)
    check = check_nameless if option == "--nameless" else check_model
    with open(output, encoding="utf-8", errors="replace") as file:
        for model, tid in sorted(re.findall(r"model (\S+) (\d+)$", file.read(), re.MULTILINE)):
            try:
                check(model, read_ops(log, int(tid)), int(steps))
                print(model, "agrees")
            except Wrong as wrong:
                print(f"{model}: {str(wrong)[:1500]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
