// Joins the views. The address keeps what is shown, as in #search=relu&only=1&row=12.
/* global byId, formatCount, Steps, Plot, List, Heat, showFindings, showStacks, showTimes */

function main() {
    const data = JSON.parse(byId("data").textContent);
    const search = byId("search"), only = byId("only");
    const steps = new Steps(data);
    const list = new List(steps, pick);
    const plot = new Plot(steps, goTo);
    const heat = new Heat(data.heat);

    function select(row) {
        list.select(row);
        plot.draw(row);
        showStacks(steps, row);
    }

    function writeAddress() {
        const state = new URLSearchParams({ row: list.selected });
        if (search.value) state.set("search", search.value);
        if (only.checked) state.set("only", 1);
        history.replaceState(null, "", `#${state}`);
    }

    function readAddress() {
        const state = new URLSearchParams(location.hash.slice(1));
        const row = parseInt(state.get("row"), 10);
        const blamed = steps.marks.length ? steps.marks[0].row : 0;
        search.value = state.get("search") || "";
        only.checked = state.has("only");
        list.filter(search.value, only.checked);
        select(row >= 0 && row < steps.length ? row : blamed);
    }

    function pick(row) {
        select(row);
        writeAddress();
    }

    // From outside the list, whose filter may be hiding the row.
    function goTo(row) {
        if (!list.rows.includes(row)) {
            search.value = "";
            only.checked = false;
            list.filter("", false);
        }
        pick(row);
        byId("scroller").scrollIntoView({ block: "nearest" });
    }

    function refilter() {
        list.filter(search.value, only.checked);
        pick(list.selected);
    }

    function redraw() {
        plot.draw(list.selected);
        heat.draw();
    }

    showFindings(data, goTo);
    showTimes(byId("times-by-op"), data.timesByOp);
    showTimes(byId("times-by-line"), data.timesByLine);
    showTimes(byId("times-by-layer"), data.timesByLayer);
    byId("layers").hidden = !data.timesByLayer.length;
    if (data.stepsARow > 1)
        byId("thinned").textContent = "The runs are long, so each row is the one with the " +
            `largest error among ${formatCount(data.stepsARow)}.`;
    readAddress();
    heat.draw();
    search.addEventListener("input", refilter);
    only.addEventListener("change", refilter);
    addEventListener("hashchange", readAddress);
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

main();
