// The list of ops. Only the rows in view are elements; a spacer gives the scroll bar its range.
/* global byId, make, fill, cssValue, formatCount, formatError */
/* exported List */

// Browsers limit an element's height, so past this a row takes less than its share of the range.
const TALLEST_SPACER = 8e6;

class List {
    constructor(steps, onPick) {
        Object.assign(this, { steps, onPick, rows: [], selected: -1 });
        this.scroller = byId("scroller");
        this.rowHeight = parseInt(cssValue("row-height"), 10);
        this.inView = Number(cssValue("rows-in-view"));
        this.scroller.addEventListener("scroll", () => this.draw());
        this.scroller.addEventListener("keydown", event => this.move(event));
    }

    filter(search, onlyDifferences) {
        this.rows = this.steps.filter(search, onlyDifferences);
        const height = Math.min(this.rows.length * this.rowHeight, TALLEST_SPACER);
        const hidden = this.rows.length - this.inView;
        this.pitch = hidden > 0 ? (height - this.inView * this.rowHeight) / hidden : this.rowHeight;
        byId("spacer").style.height = `${height}px`;
        byId("count").textContent =
            `${formatCount(this.rows.length)} of ${formatCount(this.steps.length)} rows`;
        this.scroller.scrollTop = 0;
    }

    get first() {
        return Math.max(0, Math.round(this.scroller.scrollTop / this.pitch));
    }

    // Brings the row into view, unless the filter hides it.
    select(row) {
        this.selected = row;
        const at = this.rows.indexOf(row);
        if (at >= 0 && (at < this.first || at >= this.first + this.inView))
            this.scroller.scrollTop = (at - Math.floor(this.inView / 2)) * this.pitch;
        this.draw();
    }

    move(event) {
        const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (!by) return;
        event.preventDefault();
        const at = this.rows.indexOf(this.selected);
        const row = this.rows[at < 0 ? this.first : at + by];
        if (row !== undefined) this.onPick(row);
    }

    rowElement(row) {
        const { steps } = this, error = steps.errors[row];
        const ops = [steps.op(0, row), steps.op(1, row)];
        const lone = steps.isPair(row) ? "" : ops[0] ? "A" : "B";
        const texts = [
            ...ops.flatMap(op => (op ? [op.id, op.name, op.result, op.place] : ["", "", "", ""])),
            lone && error < 0 ? `${lone} only` : formatError(error),
            [...steps.marksAt(row), ...(steps.moved.has(row) ? ["moved"] : [])].join(", "),
        ];
        const cells = texts.map(text => Object.assign(make("span", "", text), { title: text }));
        const element = make("div", "row", ...cells);
        element.setAttribute("role", "option");
        element.setAttribute("aria-selected", row === this.selected);
        element.classList.toggle("selected", row === this.selected);
        element.classList.toggle("same", !(error > 0));
        element.classList.toggle("beyond", error > steps.rtol);
        if (lone) element.classList.add(`only-${lone.toLowerCase()}`);
        element.addEventListener("click", () => this.onPick(row));
        return element;
    }

    draw() {
        const shown = this.rows.slice(this.first, this.first + this.inView);
        fill(byId("rows"), Array.from(shown, row => this.rowElement(row)));
    }
}
