// Off-heap memory over time and by line, from curves.c.
/* global byId, make, cssValue, Chart, Table, colorAt, legendElements, formatSize, formatTime */
/* exported showMemory */

// As in enum allocation_kind.
const MEMORY_KINDS = ["arrays", "workspaces", "JavaCPP's", "libnd4j's caches"];

// Returns its chart.
function showMemory({ process, points, resident, lines, endNs }) {
    const toTheEnd = own => (own.length ? [...own, [endNs, own[own.length - 1][1]]] : own);
    const curves = [
        ...MEMORY_KINDS.map((name, kind) => ({
            name, color: colorAt(kind, MEMORY_KINDS.length),
            points: toTheEnd(points.map(point => [point[0], point[1 + kind]])),
        })),
        { name: "resident", color: cssValue("faint"), points: toTheEnd(resident) },
    ];
    const chart = new Chart(curves, {
        title: process, note: "Live bytes by kind, and the resident size of the process.",
        formatX: formatTime, formatY: formatSize, inSteps: true,
    });
    const section = make("section", "", make("h2", "", "Off-heap memory"), chart.element,
        make("p", "legend", ...legendElements(curves)));
    byId("memory").append(section);
    new Table(section, lines, [
        ["kind", "wide", line => line.kind],
        ["at the peak", "", line => formatSize(line.peak)],
        ["at the end", "", line => formatSize(line.end)],
        ["", "", line => make("td", line.state === "leak" ? "bad" : "note", line.state)],
    ], 5);
    return chart;
}
