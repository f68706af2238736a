// The ops of one run or two, as columns.c lays them out: a row is an index into every column.
/* global formatCount */
/* exported Ops */

// As in enum op_status.
const FAILED_STATUSES = [1, 2];

class Ops {
    constructor({ runs, stacks, strings }) {
        Object.assign(this, { runs, stacks, strings });
        this.length = runs[0].id.length;
        // Rows that the page points at, as { name, rows }. The most telling comes first.
        this.marks = [];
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
            failed: FAILED_STATUSES.includes(columns.status[row]),
            place: (stack && this.strings[stack.place]) || "",
            scope: [
                this.strings[columns.scope[row]],
                columns.iteration[row] >= 0 && `iteration ${formatCount(columns.iteration[row])}`,
                this.strings[columns.test[row]],
            ].filter(Boolean).join(", "),
            stack,
        };
    }

    opToShow(run, row) {
        return this.op(run, row);
    }

    marksAt(row) {
        return this.marks.filter(mark => mark.rows.includes(row)).map(mark => mark.name);
    }

    // Each distinct text is searched once, so a row costs only a few look-ups.
    matcher(word) {
        const iteration = /^iteration ([\d,]+)$/.exec(word);
        if (iteration) {
            const wanted = Number(iteration[1].replace(/,/g, ""));
            return row => this.runs.some(run => run.iteration[row] === wanted);
        }
        const found = this.strings.map(text => text.toLowerCase().includes(word));
        const inStack = this.stacks.map(({ place, frames, sources, native }) =>
            [place, ...frames, ...sources, ...native].some(index => found[index]));
        const marked = new Set(this.marks.filter(({ name }) => name.includes(word))
            .flatMap(({ rows }) => rows));
        const id = /^\d+$/.test(word) ? Number(word) : NaN;
        const matches = (run, row) => run.id[row] >= 0 && (run.id[row] === id ||
            found[run.name[row]] || found[run.result[row]] || inStack[run.stack[row]] ||
            found[run.scope[row]] || found[run.test[row]] || found[run.thread[row]]);
        return row => marked.has(row) || this.runs.some(run => matches(run, row));
    }

    // The rows that hold every word, and pass the test if there is one.
    filter(words, test) {
        const tests = [...words.map(word => this.matcher(word)), ...(test ? [test] : [])];
        const all = new Uint32Array(this.length).map((_, row) => row);
        return tests.reduce((rows, each) => rows.filter(each), all);
    }
}
