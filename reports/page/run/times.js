// Tables of where the run's time went.
/* global byId, Table, barCell, formatCount, formatTime */
/* exported timeTables, layerTable */

const FIRST_LAYERS = 40;

function timeColumns(rows) {
    const largest = rows.reduce((most, row) => Math.max(most, row.ns), 1);
    return [
        ["time", "", row => formatTime(row.ns)],
        ["", "wide", row => barCell(row.ns / largest, "note")],
        ["count", "wide", row => formatCount(row.count)],
    ];
}

function timeTables({ timesByOp, timesByLine, between }) {
    return Object.entries({ "times-by-op": timesByOp, "times-by-line": timesByLine, between })
        .map(([id, rows]) => new Table(byId(id), rows, timeColumns(rows)));
}

// In the order in which they first ran. What a model does in no layer goes by its phase.
function layerTable({ layerTimes }) {
    const layers = new Map();
    for (const [place, phase, ns, count] of layerTimes) {
        const name = place || `no layer: ${phase}`;
        if (!layers.has(name)) layers.set(name, { name, ns: 0, count: 0, forward: 0, backward: 0 });
        const layer = layers.get(name);
        layer.ns += ns;
        layer.count += count;
        layer.forward += phase === "forward" || phase === "inference" ? ns : 0;
        layer.backward += phase === "backward" ? ns : 0;
    }
    const rows = [...layers.values()];
    const phases = ["forward", "backward"].map(phase =>
        [phase, "", row => (row[phase] ? formatTime(row[phase]) : "")]);
    return new Table(byId("layers"), rows, [...phases, ...timeColumns(rows)], FIRST_LAYERS);
}
