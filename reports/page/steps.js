// The aligned ops, as html_steps.c lays them out: a row is an index into every column.
/* global formatCount */
/* exported Steps */

const MARK_NAMES = {
    cause: "cause",
    jump: "jump",
    firstBits: "first bits",
    firstStructure: "first structure",
};

class Steps {
    constructor(data) {
        const { runs, stacks, strings, rtol } = data;
        Object.assign(this, { runs, stacks, strings, rtol });
        this.errors = new Float64Array(data.errors);
        this.length = this.errors.length;
        this.moved = new Set(data.moved);
        // The most telling comes first.
        this.marks = [
            ...Object.entries(MARK_NAMES).map(([key, name]) => ({ name, rows: data.marks[key] })),
            ...data.marks.otherCauses.map(rows => ({ name: "another cause", rows })),
        ]
            .map(mark => ({ ...mark, row: mark.rows[0] }))
            .filter(mark => mark.rows.length);
    }

    // Null if that run has no op in the row.
    op(run, row) {
        const columns = this.runs[run];
        if (!(columns.id[row] >= 0)) return null;
        const stack = this.stacks[columns.stack[row]];
        return {
            id: columns.id[row],
            name: this.strings[columns.name[row]],
            thread: this.strings[columns.thread[row]],
            result: this.strings[columns.result[row]],
            place: (stack && this.strings[stack.place]) || "",
            scope: [
                this.strings[columns.scope[row]],
                columns.iteration[row] >= 0 && `iteration ${formatCount(columns.iteration[row])}`,
                this.strings[columns.test[row]],
            ].filter(Boolean).join(", "),
            stack,
        };
    }

    // The row's own op, or else the one that a finding sets against the row's.
    opOrCounterpart(run, row) {
        const mark = this.marks.find(({ rows }) => rows.includes(row));
        return this.op(run, row) || (mark && this.op(run, mark.rows[run]));
    }

    isPair(row) {
        return this.runs[0].id[row] >= 0 && this.runs[1].id[row] >= 0;
    }

    marksAt(row) {
        return this.marks.filter(mark => mark.rows.includes(row)).map(mark => mark.name);
    }

    differs(row) {
        const [a, b] = this.runs;
        return this.errors[row] > 0 || a.name[row] !== b.name[row] ||
            a.result[row] !== b.result[row] || this.moved.has(row) ||
            this.marks.some(mark => mark.rows.includes(row));
    }

    describe(row) {
        const run = this.op(0, row) ? 0 : 1;
        const op = this.op(run, row);
        return `${op.name}, op ${formatCount(op.id)} in ${"AB"[run]}`;
    }

    // Each distinct text is searched once, so a row costs only a few look-ups.
    matcher(word) {
        const found = this.strings.map(text => text.toLowerCase().includes(word));
        const foundInStack = this.stacks.map(stack => stack.place >= 0 && found[stack.place]);
        const id = /^\d+$/.test(word) ? Number(word) : NaN;
        const matches = (run, row) => run.id[row] >= 0 && (run.id[row] === id ||
            found[run.name[row]] || found[run.result[row]] || foundInStack[run.stack[row]] ||
            found[run.scope[row]] || found[run.test[row]]);
        return row => matches(this.runs[0], row) || matches(this.runs[1], row);
    }

    // The rows that hold every word of the search.
    filter(search, onlyDifferences) {
        const words = search.toLowerCase().split(/\s+/).filter(Boolean);
        const tests = words.map(word => this.matcher(word));
        if (onlyDifferences) tests.push(row => this.differs(row));
        const all = new Uint32Array(this.length).map((_, row) => row);
        return tests.reduce((rows, test) => rows.filter(test), all);
    }
}
