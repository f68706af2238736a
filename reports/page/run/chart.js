// Lines over one axis. The pointer and the arrow keys read off the nearest point.
/* global make, fill, cssValue, blankCanvas, onSingleClick */
/* exported Chart, colorAt, legendElements */

const CHART = { left: 68, right: 10, top: 10, bottom: 22, lane: 16, ticks: 4, logRange: 30 };

// From blue for the first line to orange for the last.
const colorAt = (index, count) => `hsl(${215 - (190 * index) / Math.max(count - 1, 1)} 70% 45%)`;

function legendElements(lines) {
    return lines.map(({ name, color }) => {
        const swatch = make("i");
        swatch.style.background = color;
        return make("span", "", swatch, name);
    });
}

function extremes(numbers) {
    return numbers.reduce(([least, most], number) =>
        [Math.min(least, number), Math.max(most, number)], [Infinity, -Infinity]);
}

class Chart {
    // A line is { name, color, points }, and a point is [x, y] with x rising. `options` has title,
    // note, formatX and formatY, and may have onPick(x) and inSteps.
    constructor(lines, options) {
        Object.assign(this, options, { lines: lines.filter(line => line.points.length) });
        this.canvas = Object.assign(make("canvas"), { tabIndex: 0 });
        this.canvas.setAttribute("role", "img");
        this.canvas.setAttribute("aria-label", this.title);
        this.caption = make("figcaption", "note", this.note);
        this.caption.setAttribute("aria-live", "polite");
        this.element = make("figure", "", make("h3", "", this.title), this.canvas, this.caption);
        this.findRanges();
        this.canvas.addEventListener("mousemove", event => this.point(this.nearest(event)));
        this.canvas.addEventListener("mouseleave", () => this.point(null));
        this.canvas.addEventListener("keydown", event => this.move(event));
        onSingleClick(this.canvas, event => this.pick(this.nearest(event)));
    }

    // A wide range gets a log scale, with a lane below it for 0. NaN and Inf have a lane above.
    findRanges() {
        const points = this.lines.flatMap(line => line.points);
        const ys = points.map(([, y]) => y).filter(isFinite);
        const [least, most] = extremes(ys.filter(y => y > 0));
        [this.first, this.last] = extremes(points.map(([x]) => x));
        this.isLog = !this.inSteps && most / least > CHART.logRange;
        [this.low, this.high] = this.isLog
            ? [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))]
            : [0, most > 0 ? most : 1];
        this.hasNonfinite = ys.length < points.length;
        this.hasZeroLane = this.isLog && ys.includes(0);
    }

    x(value) {
        const range = this.last - this.first, share = range ? (value - this.first) / range : 0.5;
        return CHART.left + share * (this.width - CHART.left - CHART.right);
    }

    y(value) {
        const floor = this.height - CHART.bottom;
        if (!isFinite(value)) return CHART.top;
        if (value <= 0) return floor;
        const top = CHART.top + (this.hasNonfinite ? CHART.lane : 0);
        const bottom = floor - (this.hasZeroLane ? CHART.lane : 0);
        const scaled = this.isLog ? Math.log10(value) : value;
        return bottom - ((scaled - this.low) / (this.high - this.low)) * (bottom - top);
    }

    nearest({ offsetX, offsetY }) {
        let best = null, least = Infinity;
        this.lines.forEach(({ points }, line) => points.forEach(([x, y], at) => {
            const away = Math.hypot(this.x(x) - offsetX, this.y(y) - offsetY);
            if (away < least) [best, least] = [{ line, at }, away];
        }));
        return best;
    }

    move(event) {
        const { line, at } = this.cursor || { line: 0, at: -1 };
        const to = {
            ArrowLeft: [line, at - 1], ArrowRight: [line, at + 1], ArrowUp: [line - 1, at],
            ArrowDown: [line + 1, at], Home: [line, 0], End: [line, Infinity], Enter: [line, at],
        }[event.key];
        if (!to) return;
        event.preventDefault();
        const within = (index, list) => Math.max(0, Math.min(index, list.length - 1));
        const next = within(to[0], this.lines);
        this.point({ line: next, at: within(to[1], this.lines[next].points) });
        if (event.key === "Enter") this.pick(this.cursor);
    }

    pick({ line, at }) {
        if (this.onPick) this.onPick(this.lines[line].points[at][0]);
    }

    point(cursor) {
        this.cursor = cursor;
        const line = cursor && this.lines[cursor.line], [x, y] = line ? line.points[cursor.at] : [];
        fill(this.caption,
            [line ? `${line.name}, ${this.formatX(x)}: ${this.formatY(y)}` : this.note]);
        this.draw();
    }

    ticks() {
        const ticks = [...(this.hasNonfinite ? [NaN] : []), ...(this.hasZeroLane ? [0] : [])];
        const range = this.high - this.low;
        const stride = this.isLog ? Math.ceil(range / CHART.ticks) : range / CHART.ticks;
        for (let step = 0; step * stride <= range * 1.001; step++) {
            const at = this.low + step * stride;
            ticks.push(this.isLog ? 10 ** at : at);
        }
        return ticks;
    }

    drawAxes(pen) {
        pen.textAlign = "right";
        for (const value of this.ticks()) {
            pen.fillStyle = cssValue("rule");
            pen.fillRect(CHART.left, Math.round(this.y(value)), this.width, 1);
            pen.fillStyle = cssValue(isNaN(value) ? "bad" : "faint");
            pen.fillText(isNaN(value) ? "NaN, Inf" : this.formatY(value), CHART.left - 6,
                this.y(value));
        }
        const baseline = this.height - CHART.bottom / 2 + 2;
        if (this.last > this.first) pen.fillText(this.formatX(this.last), this.width, baseline);
        pen.textAlign = "left";
        pen.fillText(this.formatX(this.first), CHART.left, baseline);
    }

    drawDot(pen, [x, y], radius) {
        pen.beginPath();
        pen.arc(this.x(x), this.y(y), radius, 0, 2 * Math.PI);
        pen.fill();
    }

    drawLine(pen, { color, points }, width) {
        pen.strokeStyle = pen.fillStyle = color;
        pen.lineWidth = width;
        pen.beginPath();
        points.forEach(([x, y], at) => {
            if (this.inSteps && at) pen.lineTo(this.x(x), this.y(points[at - 1][1]));
            pen.lineTo(this.x(x), this.y(y));
        });
        pen.stroke();
        if (points.length <= 12 && !this.inSteps)
            for (const point of points) this.drawDot(pen, point, 2.5);
    }

    draw() {
        const pen = blankCanvas(this.canvas), { cursor } = this;
        [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
        this.drawAxes(pen);
        pen.globalAlpha = cursor ? 0.35 : 1;
        for (const line of this.lines) this.drawLine(pen, line, 1.5);
        if (!cursor) return;
        pen.globalAlpha = 1;
        this.drawLine(pen, this.lines[cursor.line], 2.5);
        this.drawDot(pen, this.lines[cursor.line].points[cursor.at], 4);
    }
}
