"""Writes a multi-module tree of made-up Java. Usage: made_up_sources.py FOLDER LINES"""
import itertools
import pathlib
import random
import sys

HEADER = "/*\n" + " * Licensed under terms that take a good many lines to spell out.\n" * 16 + """\
 */
package com.example.{module}.{package};

import java.util.List;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

public class {name} {{
"""

METHOD = """\
    /**
     * Applies step {number} to each of the inputs, and returns their {{@code total}}.
     */
    public INDArray step{number}(List<INDArray> inputs, double learningRate) {{
        INDArray total = Nd4j.zeros({size}, {size});
        for (INDArray input : inputs) {{
            if (input.rank() != 2)
                throw new IllegalArgumentException("step {number} takes a matrix, not " + input);
            total.addi(input.mmul(input.transpose()).muli(learningRate / {size})); // in place
        }}
        return total;
    }}

"""


def main(folder, lines):
    random.seed(1)
    for number in itertools.count():
        module, package, name = f"module{number % 20}", f"part{number % 23}", f"Layer{number}"
        methods = 1 + int(random.expovariate(1 / 13))
        text = HEADER.format(module=module, package=package, name=name) + "".join(
            METHOD.format(number=i, size=random.randrange(1, 999)) for i in range(methods)) + "}\n"
        path = folder / module / "src/main/java/com/example" / module / package / f"{name}.java"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        lines -= text.count("\n")
        if lines <= 0:
            return


main(pathlib.Path(sys.argv[1]), int(sys.argv[2]))
