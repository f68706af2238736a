// The list of ops with its controls and the panels below it. The address keeps what is shown, as
// in #row=12&search=relu&only=1&sort=1.
/* global byId, formatCount, List, showStacks */
/* exported OpsView */

class OpsView {
    // `options` has rowElement(row); isNotable(row) and size(row), for the two check boxes; tables,
    // which follow the search; and may have onSelect(row).
    constructor(ops, options) {
        Object.assign(this, { ops, options });
        [this.search, this.only, this.sort] = ["search", "only", "sort"].map(byId);
        this.list = new List(options.rowElement, (row, isStep) => this.pick(row, isStep));
        this.search.addEventListener("input", () => this.refilter(this.list.selected));
        this.only.addEventListener("change", () => this.refilter(this.list.selected));
        this.sort.addEventListener("change", () =>
            this.refilter(this.sort.checked ? -1 : this.list.selected));
        addEventListener("hashchange", () => this.readAddress());
    }

    // Call it last, when all above the list has its height.
    open() {
        this.readAddress();
        if (location.hash.length > 1) byId("ops").scrollIntoView();
    }

    filter() {
        const { isNotable, size, tables } = this.options;
        const words = this.search.value.toLowerCase().match(/iteration [\d,]*\d|\S+/g) || [];
        const rows = this.ops.filter(words, this.only.checked && isNotable);
        if (this.sort.checked) rows.sort((a, b) => size(b) - size(a) || a - b);
        this.list.show(rows);
        byId("count").textContent =
            `${formatCount(rows.length)} of ${formatCount(this.ops.length)} rows`;
        for (const table of tables) table.search(words);
    }

    // A row that the filter hides gives way to the first that it shows.
    select(wanted) {
        const { rows } = this.list;
        const row = rows.includes(wanted) ? wanted : rows.length ? rows[0] : -1;
        this.list.select(row);
        showStacks(this.ops, row);
        if (this.options.onSelect) this.options.onSelect(row);
    }

    readAddress() {
        const state = new URLSearchParams(location.hash.slice(1));
        const [mark] = this.ops.marks;
        this.search.value = state.get("search") || "";
        this.only.checked = state.has("only");
        this.sort.checked = state.has("sort");
        this.filter();
        this.select(state.has("row") ? Number(state.get("row")) : mark && mark.rows[0]);
    }

    // Back undoes a step, such as a click. Typing and the arrow keys make none.
    pick(row, isStep) {
        this.select(row);
        const state = new URLSearchParams({ row: this.list.selected });
        if (this.search.value) state.set("search", this.search.value);
        if (this.only.checked) state.set("only", 1);
        if (this.sort.checked) state.set("sort", 1);
        if (location.hash === `#${state}`) return;
        history[isStep || !location.hash ? "pushState" : "replaceState"](null, "", `#${state}`);
    }

    refilter(row) {
        this.filter();
        this.pick(row, false);
    }

    // From outside the list, whose filter may be hiding the row.
    goTo(row) {
        if (!this.list.rows.includes(row)) {
            this.search.value = "";
            this.only.checked = false;
            this.filter();
        }
        this.pick(row, true);
        byId("ops").scrollIntoView();
        this.list.scroller.focus({ preventScroll: true });
    }
}
