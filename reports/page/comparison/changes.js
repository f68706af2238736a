// Tables of time and memory, the largest change first.
/* global byId, make, Table, barCell, formatCount, formatTime, formatSize */
/* exported changeTables, slowdownText */

// A smaller change of time is not worth a place at the top: two runs of one program differ by that.
const SLOWDOWN = { ratio: 1.5, ns: 2e8 };

const changeOf = ({ amounts: [a, b] }) => b - a;

function changeTable(id, rows, format) {
    const largest = rows.reduce((most, row) => Math.max(most, Math.abs(changeOf(row))), 1);
    const trend = row => (changeOf(row) > 0 ? "bad" : changeOf(row) < 0 ? "good" : "");
    const calls = run => [`calls ${"AB"[run]}`, "wide", row => formatCount(row.calls[run])];
    return new Table(byId(id), rows, [
        ["A", "", row => format(row.amounts[0])],
        ["B", "", row => format(row.amounts[1])],
        ["change", "", row => make("td", trend(row),
            (changeOf(row) < 0 ? "-" : "+") + format(Math.abs(changeOf(row))))],
        ["", "wide", row => barCell(Math.abs(changeOf(row)) / largest, trend(row))],
        ...(format === formatTime ? [calls(0), calls(1)] : []),
    ]);
}

function changeTables(data) {
    return [
        changeTable("times-by-op", data.timesByOp, formatTime),
        changeTable("times-by-line", data.timesByLine, formatTime),
        changeTable("times-by-layer", data.timesByLayer, formatTime),
        changeTable("between", data.between, formatTime),
        changeTable("peaks", data.peaks, formatSize),
    ];
}

function slowdownText({ timesByOp, between }) {
    return [[timesByOp, "of CPU time in ops", "in "], [between, "between ops", ""]]
        .map(([rows, where, preposition]) => {
            const [a, b] = [0, 1].map(run => rows.reduce((sum, row) => sum + row.amounts[run], 0));
            if (Math.abs(b - a) < SLOWDOWN.ns || Math.max(a / b, b / a) < SLOWDOWN.ratio) return "";
            const most = rows.find(row => changeOf(row) * (b - a) > 0);
            return `B is ${b > a ? "slower" : "faster"}, with ${formatTime(b)} ${where} against ` +
                `${formatTime(a)}; the largest change is ${preposition}${most.name}.`;
        }).join(" ").trim();
}
