// Joins the views of one run.
/* global byId, formatCount, formatTime, rowOfCells, Ops, OpsView, Training */
/* global showSummary, showMemory, timeTables, layerTable */

function opElement(ops, durations, row) {
    const op = ops.op(0, row), failed = op.failed ? " failed" : "";
    return rowOfCells([
        ["id", op.id], [failed, op.name], [`wide${failed}`, op.result], ["place", op.place],
        ["wide", op.scope], ["wide", op.thread],
        ["number", durations[row] < 0 ? "" : formatTime(durations[row])],
        ["wide marks", ops.marksAt(row).join(", ")],
    ]);
}

function main() {
    const data = JSON.parse(byId("data").textContent);
    const ops = new Ops(data), ids = ops.runs[0].id;
    ops.marks = data.warnings
        .map(({ kind, id }) => ({ name: kind, rows: [ids.indexOf(id)] }))
        .filter(({ rows }) => rows[0] >= 0);
    const warned = new Set(ops.marks.flatMap(({ rows }) => rows));
    const view = new OpsView(ops, {
        rowElement: row => opElement(ops, data.durations, row),
        isNotable: row => warned.has(row) || ops.runs[0].status[row] > 0,
        size: row => data.durations[row],
        tables: timeTables(data),
    });
    // One that is not listed gives way to the next that is.
    const goToOp = wanted => view.goTo(ids.findIndex(id => id >= wanted));

    showSummary(data, goToOp);
    layerTable(data);
    const charts = [new Training(data, goToOp), ...data.memory.map(showMemory)];
    const draw = () => charts.forEach(chart => chart.draw());
    if (data.opsARow > 1)
        byId("thinned").textContent = "The run is long, so each row is the slowest op among " +
            `${formatCount(data.opsARow)}, or one with a warning.`;
    draw();
    view.open();
    addEventListener("resize", draw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

addEventListener("DOMContentLoaded", main);
