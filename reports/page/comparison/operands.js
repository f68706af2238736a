// The blamed op's arguments and arrays, A's beside B's, from operands.c.
/* global byId, make, fill, formatCount, formatNumber */
/* exported showOperands */

// "[2,0,·]": the place of a row of the matrix whose columns are the last axis.
function rowLabel(shape, row) {
    const axes = shape.slice(0, -1).reverse().map(size => {
        const at = row % size;
        row = Math.floor(row / size);
        return at;
    });
    return axes.reverse().join(",");
}

function valuesElement({ shape, cells, top, left, worst }, other) {
    const columns = shape.length ? shape[shape.length - 1] : 1;
    const pairs = other && other.cells && String(other.shape) === String(shape);
    const cell = (text, row, column) => make("td", [
        pairs && other.cells[row][column] !== text ? "differs" : "",
        (top + row) * columns + left + column === worst ? "worst" : "",
    ].join(" ").trim(), text);
    return make("div", "scrolls", fill(make("table", "values"), [
        make("tr", "", make("th"), ...cells[0].map((_, column) => make("th", "", left + column))),
        ...cells.map((texts, row) => make("tr", "", make("th", "", rowLabel(shape, top + row)),
            ...texts.map((text, column) => cell(text, row, column)))),
    ]));
}

function arrayElement(title, array, other) {
    if (!array) return make("div");
    const { dtype, shape, strides, min, max, nonfinite, missing, cells, whole } = array;
    const facts = [
        dtype && `${dtype} [${shape}], strides [${strides}]`,
        min !== undefined && `from ${formatNumber(min)} to ${formatNumber(max)}`,
        nonfinite && `${formatCount(nonfinite)} NaN or Inf`,
        missing,
        nonfinite !== undefined && !cells && "its values were not kept",
        cells && !whole && "a part is shown",
    ];
    return make("div", "", make("h3", "", title),
        make("p", "note", facts.filter(Boolean).join("; ")),
        ...(cells ? [valuesElement(array, other)] : []));
}

function headElement(side, op, other) {
    if (!op) return make("div", "", make("h3", "note", `${side} has no op here`));
    const shown = Object.keys(op.arrays).length;
    return make("div", "", make("h3", "", `${side}: ${op.name}, op ${op.id}`),
        fill(make("p"), !op.arguments.length ? ["No arguments."] : op.arguments.map(text =>
            make("span", !other || other.arguments.includes(text) ? "argument" : "argument differs",
                text))),
        shown < op.arrayCount ? `${shown} of its ${op.arrayCount} arrays are shown.` : "");
}

function showOperands(ops) {
    byId("operands").hidden = !ops;
    if (!ops) return;
    const arrays = ops.map(op => (op ? op.arrays : {}));
    const names = [...new Set(arrays.flatMap(Object.keys))].sort();
    fill(byId("operand-grid"), [
        ...ops.map((op, run) => headElement("AB"[run], op, ops[1 - run])),
        ...names.flatMap(name => arrays.map((own, run) =>
            arrayElement(`${"AB"[run]}: ${name}`, own[name], arrays[1 - run][name]))),
    ]);
}
