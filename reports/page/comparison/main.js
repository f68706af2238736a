// Joins the views of a comparison.
/* global byId, fill, button, formatCount, formatError, Steps, OpsView, Plot, Heat */
/* global showFindings, showOperands, changeTables, slowdownText */

function main() {
    const data = JSON.parse(byId("data").textContent);
    const steps = new Steps(data);
    const goTo = row => view.goTo(row);
    const plot = new Plot(steps, goTo);
    const heat = new Heat(data.heat);
    const view = new OpsView(steps, {
        rowElement: row => steps.rowElement(row),
        isNotable: row => steps.differs(row),
        size: row => Math.min(steps.errors[row] || 0, Number.MAX_VALUE),
        tables: changeTables(data),
        onSelect: row => plot.draw(row),
    });

    function redraw() {
        plot.draw();
        heat.draw();
    }

    showFindings(data, goTo);
    showOperands(data.blamed);
    byId("slowdown").textContent = slowdownText(data);
    if (steps.worst >= 0)
        fill(byId("largest"), [
            `The largest error is ${formatError(steps.errors[steps.worst])}, first in `,
            button(steps.describe(steps.worst), () => goTo(steps.worst)), "."]);
    if (data.stepsARow > 1)
        byId("thinned").textContent = "The runs are long, so each row is the one with the " +
            `largest error among ${formatCount(data.stepsARow)}.`;
    heat.draw();
    view.open();
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

addEventListener("DOMContentLoaded", main);
