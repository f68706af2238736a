// The aligned ops of two runs.
/* global Ops, rowOfCells, formatCount, formatError */
/* exported Steps */

const MARK_NAMES = {
    cause: "cause",
    jump: "jump",
    firstBits: "first bits",
    firstStructure: "first structure",
};

class Steps extends Ops {
    constructor(data) {
        super(data);
        this.rtol = data.rtol;
        this.errors = new Float64Array(data.errors);
        this.moved = new Set(data.moved);
        const largest = this.errors.reduce((most, error) => (error > most ? error : most), 0);
        this.worst = largest ? this.errors.indexOf(largest) : -1;
        this.marks = [
            ...Object.entries(MARK_NAMES).map(([key, name]) => ({ name, rows: data.marks[key] })),
            ...data.marks.otherCauses.map(rows => ({ name: "another cause", rows })),
            { name: "largest error", rows: largest ? [this.worst] : [] },
        ]
            .map(mark => ({ ...mark, row: mark.rows[0] }))
            .filter(mark => mark.rows.length);
    }

    // The row's own op, or else the one that a finding sets against the row's.
    opToShow(run, row) {
        const mark = this.marks.find(({ rows }) => rows.includes(row));
        return this.op(run, row) || (mark && this.op(run, mark.rows[run]));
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

    matcher(word) {
        const matches = super.matcher(word), isError = /^(∞|\d+\.\d.*)$/.test(word);
        return row => matches(row) || ("moved".includes(word) && this.moved.has(row)) ||
            (isError && formatError(this.errors[row]).startsWith(word));
    }

    rowElement(row) {
        const error = this.errors[row], ops = [this.op(0, row), this.op(1, row)];
        const lone = !ops[1] ? "A" : !ops[0] ? "B" : "";
        const element = rowOfCells([
            ...ops.map(op => op || { id: "", name: "", result: "", place: "" }).flatMap(op => [
                ["id", op.id], [op.failed ? "failed" : "", op.name],
                [op.failed ? "wide failed" : "wide", op.result], ["wide place", op.place]]),
            ["number", lone && error < 0 ? `${lone} only` : formatError(error)],
            ["wide marks",
                [...this.marksAt(row), ...(this.moved.has(row) ? ["moved"] : [])].join(", ")],
        ]);
        element.classList.toggle("same", !(error > 0));
        element.classList.toggle("beyond", error > this.rtol);
        if (lone) element.classList.add(`only-${lone.toLowerCase()}`);
        return element;
    }
}
