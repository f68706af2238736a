// The list of ops. Only the rows in view are elements; a spacer gives the scroll bar its range.
/* global byId, make, fill, cssValue, onSingleClick */
/* exported List, rowOfCells */

// Browsers limit an element's height, so past this a row takes less than its share of the range.
const TALLEST_SPACER = 8e6;

// A cell is [class, text].
function rowOfCells(cells) {
    return make("div", "row", ...cells.map(([className, text]) =>
        Object.assign(make("span", className, text), { title: text })));
}

class List {
    // onPick hears of a row, and of whether it was clicked.
    constructor(rowElement, onPick) {
        Object.assign(this, { rowElement, onPick, rows: [], selected: -1 });
        this.scroller = byId("scroller");
        this.rowHeight = parseInt(cssValue("row-height"), 10);
        this.inView = Number(cssValue("rows-in-view"));
        this.scroller.addEventListener("scroll", () => this.draw());
        this.scroller.addEventListener("keydown", event => this.move(event));
    }

    show(rows) {
        this.rows = rows;
        const height = Math.min(rows.length * this.rowHeight, TALLEST_SPACER);
        const hidden = rows.length - this.inView;
        this.pitch = hidden > 0 ? (height - this.inView * this.rowHeight) / hidden : this.rowHeight;
        byId("spacer").style.height = `${height}px`;
        this.scroller.scrollTop = 0;
    }

    get first() {
        return Math.max(0, Math.round(this.scroller.scrollTop / this.pitch));
    }

    // Brings the row into view.
    select(row) {
        this.selected = row;
        const at = this.rows.indexOf(row);
        if (at >= 0 && (at < this.first || at >= this.first + this.inView))
            this.scroller.scrollTop = (at - Math.floor(this.inView / 2)) * this.pitch;
        this.draw();
    }

    move(event) {
        const by = {
            ArrowUp: -1, ArrowDown: 1, PageUp: -this.inView, PageDown: this.inView,
            Home: -Infinity, End: Infinity,
        }[event.key];
        if (!by || !this.rows.length) return;
        event.preventDefault();
        const at = this.rows.indexOf(this.selected) + by;
        this.onPick(this.rows[Math.max(0, Math.min(at, this.rows.length - 1))], false);
    }

    option(row) {
        const element = this.rowElement(row);
        element.id = `row-${row}`;
        element.setAttribute("role", "option");
        element.setAttribute("aria-selected", row === this.selected);
        element.classList.toggle("selected", row === this.selected);
        onSingleClick(element, () => this.onPick(row, true));
        return element;
    }

    draw() {
        const shown = this.rows.slice(this.first, this.first + this.inView);
        fill(byId("rows"), Array.from(shown, row => this.option(row)));
        this.scroller.setAttribute("aria-activedescendant", `row-${this.selected}`);
    }
}
