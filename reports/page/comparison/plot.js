// The relative error of each row, on a log scale with a lane of its own for 0 and for infinity.
/* global byId, cssValue, blankCanvas, onSingleClick, formatCount, formatError */
/* exported Plot */

const PLOT = { left: 64, right: 12, top: 40, bottom: 24, lane: 20, bin: 2, mostTicks: 7 };
const PLOT_NOTE = "A point is the largest error among the ops under it. " +
    "Click it, or use the arrow keys and Enter, to see that op.";

class Plot {
    constructor(steps, onPick) {
        this.steps = steps;
        this.canvas = byId("plot");
        this.findDecades();
        const note = byId("plot-note");
        note.textContent = PLOT_NOTE;
        if (!steps.length) return;
        onSingleClick(this.canvas, event => onPick(this.rowNear(event.offsetX)));
        this.canvas.addEventListener("keydown", event => this.move(event, onPick));
        this.canvas.addEventListener("mouseleave", () => (note.textContent = PLOT_NOTE));
        this.canvas.addEventListener("mousemove", event =>
            this.readOut(this.rowNear(event.offsetX)));
    }

    readOut(row) {
        byId("plot-note").textContent =
            `${this.steps.describe(row)}: error ${formatError(this.steps.errors[row])}`;
    }

    move(event, onPick) {
        const { points, cursor } = this, last = points[points.length - 1];
        const row = {
            ArrowLeft: [points[0], ...points.filter(point => point < cursor)].pop(),
            ArrowRight: [...points.filter(point => point > cursor), last][0],
            Home: points[0], End: last, Enter: Math.max(cursor, 0),
        }[event.key];
        if (row === undefined) return;
        event.preventDefault();
        this.draw(row);
        this.readOut(row);
        if (event.key === "Enter") onPick(row);
    }

    findDecades() {
        let least = this.steps.rtol || 1, most = least;
        for (const error of this.steps.errors) {
            if (error > 0 && error < least) least = error;
            if (error < Infinity && error > most) most = error;
        }
        this.lowest = Math.ceil(Math.log10(least)) - 1;
        this.highest = Math.floor(Math.log10(most)) + 1;
    }

    x(row) {
        return PLOT.left + ((row + 0.5) / this.steps.length) * this.width;
    }

    y(error) {
        const zero = this.canvas.clientHeight - PLOT.bottom - PLOT.lane / 2;
        if (error === 0) return zero;
        if (error === Infinity) return PLOT.top;
        const share = (Math.log10(error) - this.lowest) / (this.highest - this.lowest);
        return zero - PLOT.lane - share * (zero - PLOT.top - 2 * PLOT.lane);
    }

    // The row with the largest error in each strip of the plot.
    worstRows() {
        const { errors, length } = this.steps;
        const count = Math.min(length, Math.floor(this.width / PLOT.bin));
        const worst = new Array(count).fill(-1);
        for (let row = 0; row < length; row++) {
            const bin = Math.floor((row * count) / length);
            if (worst[bin] < 0 || errors[row] > errors[worst[bin]]) worst[bin] = row;
        }
        return worst;
    }

    // A mark is easier to hit than its neighbours.
    rowNear(x) {
        const away = row => Math.abs(this.x(row) - x);
        const mark = this.steps.marks.find(({ row }) => away(row) <= 2 * PLOT.bin);
        if (mark) return mark.row;
        return this.points.reduce((best, row) => (away(row) < away(best) ? row : best));
    }

    drawAxes(pen) {
        const ticks = [["0", 0], ["∞", Infinity]];
        const stride = Math.ceil((this.highest - this.lowest + 1) / PLOT.mostTicks);
        for (let decade = this.highest; decade >= this.lowest; decade -= stride)
            ticks.push([decade ? `1e${decade}` : "1", 10 ** decade]);
        pen.textAlign = "right";
        for (const [label, error] of ticks) {
            pen.fillStyle = cssValue("rule");
            pen.fillRect(PLOT.left, Math.round(this.y(error)), this.width, 1);
            pen.fillStyle = cssValue("faint");
            pen.fillText(label, PLOT.left - 8, this.y(error));
        }
        const baseline = this.canvas.clientHeight - PLOT.bottom / 2;
        const rows = this.steps.length;
        pen.fillText(`${formatCount(rows)} ${rows === 1 ? "row" : "rows"}, in the order of A`,
            PLOT.left + this.width, baseline);
    }

    drawTolerance(pen) {
        const y = Math.round(this.y(this.steps.rtol));
        pen.fillStyle = cssValue("doubt");
        for (let x = 0; x < this.width; x += 8) pen.fillRect(PLOT.left + x, y, 4, 1);
        pen.textAlign = "left";
        pen.fillText(`tolerance ${this.steps.rtol}`, PLOT.left + 8, y - 9);
    }

    drawPoints(pen) {
        const [zero, within, beyond] = ["faint", "accent", "bad"].map(cssValue);
        const radius = this.points.length < 100 ? 3.5 : 1.5;
        for (const row of this.points) {
            const error = this.steps.errors[row];
            if (!(error >= 0)) continue;
            pen.fillStyle = error === 0 ? zero : error > this.steps.rtol ? beyond : within;
            pen.beginPath();
            pen.arc(this.x(row), this.y(error), radius, 0, 2 * Math.PI);
            pen.fill();
        }
    }

    // Labels that would overlap go on separate lines.
    drawMarks(pen) {
        const rows = [...new Set(this.steps.marks.map(mark => mark.row))].sort((a, b) => a - b);
        const ends = [0, 0, 0];
        pen.textAlign = "left";
        pen.fillStyle = cssValue("ink");
        for (const row of rows) {
            const label = this.steps.marksAt(row).join(", ");
            const x = Math.round(this.x(row)), width = pen.measureText(label).width;
            const start = x + 4 + width > this.canvas.clientWidth ? x - 4 - width : x + 4;
            const line = Math.max(0, ends.findIndex(end => end < start - 8));
            const y = 7 + line * 12;
            ends[line] = start + width;
            pen.fillText(label, start, y);
            pen.fillRect(x, y - 5, 1, this.y(0) - y + 5);
        }
    }

    draw(selected = this.cursor) {
        this.cursor = selected;
        const pen = blankCanvas(this.canvas);
        const width = Math.max(PLOT.bin, this.canvas.clientWidth - PLOT.left - PLOT.right);
        if (width !== this.width) {
            this.width = width;
            this.points = this.worstRows();
        }
        pen.fillStyle = cssValue("selected");
        if (selected >= 0)
            pen.fillRect(this.x(selected) - 4, PLOT.top, 9, this.y(0) - PLOT.top);
        this.drawAxes(pen);
        this.drawMarks(pen);
        this.drawTolerance(pen);
        this.drawPoints(pen);
    }
}
