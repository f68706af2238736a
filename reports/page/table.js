// A table of named rows, of which the first few show.
/* global make, fill, button, formatCount */
/* exported Table, barCell */

const FIRST_ROWS = 10;

function barCell(share, className) {
    const bar = make("div", "bar");
    bar.style.width = `${100 * share}%`;
    return make("td", `wide ${className}`, bar);
}

class Table {
    // A column is [title, class, row => text or cell]. With no rows, the section is hidden.
    constructor(section, rows, columns, firstRows = FIRST_ROWS) {
        Object.assign(this, { rows, columns, firstRows, place: make("div") });
        section.append(this.place);
        section.hidden = !rows.length;
        this.search([]);
    }

    search(words) {
        this.show(this.rows.filter(({ name }) =>
            words.every(word => name.toLowerCase().includes(word))), this.firstRows);
    }

    rowElement(row) {
        return make("tr", "", make("td", "", row.name), ...this.columns.map(([, className, of]) => {
            const cell = of(row);
            return cell instanceof Element ? cell : make("td", className, cell);
        }));
    }

    show(rows, count) {
        const titles = this.columns.map(([title, className]) => make("th", className, title));
        fill(this.place, [!rows.length ? make("p", "note", "Nothing here matches the search.")
            : fill(make("table"), [make("tr", "", make("th"), ...titles),
                ...rows.slice(0, count).map(row => this.rowElement(row))])]);
        if (count < rows.length)
            this.place.append(make("p", "", button(`show all ${formatCount(rows.length)}`,
                () => this.show(rows, rows.length))));
    }
}
