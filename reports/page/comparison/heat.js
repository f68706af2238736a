// The heat map of the blamed array's difference, from the grid that heat.c makes.
/* global byId, cssValue, blankCanvas, formatCount, formatError */
/* exported Heat */

const HEAT = { width: 768, height: 384, largestCell: 40, margin: 10, legend: 200, swatch: 16 };
const HEAT_NOTE = "Point at a cell to read |A − B| there.";

class Heat {
    constructor(heat) {
        this.heat = heat;
        byId("heat-note").textContent = this.note();
        if (!heat.cells) return;
        this.cells = new Float64Array(heat.cells);
        const finite = this.cells.filter(cell => cell > 0 && cell < Infinity).sort();
        [this.least, this.most] = [finite[0], finite[finite.length - 1]];
        const { down, across, worst } = heat;
        const fit = (room, extent) => Math.min(HEAT.largestCell, Math.floor(room / extent.cells));
        [this.cellWidth, this.cellHeight] = [fit(HEAT.width, across), fit(HEAT.height, down)];

        const canvas = byId("heat");
        canvas.style.width = `${across.cells * this.cellWidth + 2 * HEAT.margin}px`;
        canvas.style.height = `${down.cells * this.cellHeight + 2 * HEAT.margin}px`;
        canvas.addEventListener("mousemove", event => this.point(event));
        byId("heat-figure").hidden = false;
        byId("heat-worst").textContent =
            `The worst element, circled, is [${worst.place}]: ${worst.a} in A, ${worst.b} in B.`;
        byId("heat-cell").textContent = HEAT_NOTE;
        byId("heat-fold").textContent = this.fold();
    }

    note() {
        const { array, cells, gaps, shape, differing, length } = this.heat;
        if (cells)
            return `|A − B| in ${array}, of shape [${shape}]. ` +
                `Elements that differ: ${formatCount(differing)} of ${formatCount(length)}.`;
        if (array) return `The values of ${array} were not kept, so there is no map.`;
        return gaps ? "No array is blamed, but not all could be compared." : "No array is blamed.";
    }

    fold() {
        const { down, across } = this.heat;
        const size = `${formatCount(down.elements)} × ${formatCount(across.elements)}`;
        const block = `${formatCount(down.perCell)} × ${formatCount(across.perCell)}`;
        return `Laid out as ${size}, in row-major order.` + (down.perCell * across.perCell > 1
            ? ` A cell shows the largest difference among ${block} elements.` : "");
    }

    point({ offsetX, offsetY }) {
        const { down, across } = this.heat;
        const column = Math.floor((offsetX - HEAT.margin) / this.cellWidth);
        const row = Math.floor((offsetY - HEAT.margin) / this.cellHeight);
        const inside = row >= 0 && row < down.cells && column >= 0 && column < across.cells;
        byId("heat-cell").textContent = !inside ? HEAT_NOTE :
            `|A − B| at row ${row * down.perCell}, column ${column * across.perCell}: ` +
            formatError(this.cells[row * across.cells + column]);
    }

    // The highest colour is laid over the lowest, so that the style sheet alone knows both.
    paint(pen, share, ...rectangle) {
        pen.fillStyle = this.colors.low;
        pen.fillRect(...rectangle);
        pen.fillStyle = this.colors.high;
        pen.globalAlpha = share;
        pen.fillRect(...rectangle);
        pen.globalAlpha = 1;
    }

    drawCells(pen) {
        const { across, down, length } = this.heat;
        const range = Math.log(this.most) - Math.log(this.least);
        const gap = Math.min(this.cellWidth, this.cellHeight) >= 12 ? 1 : 0;
        this.cells.forEach((cell, index) => {
            const row = Math.floor(index / across.cells), column = index % across.cells;
            if (row * down.perCell * across.elements + column * across.perCell >= length) return;
            const rectangle = [column * this.cellWidth, row * this.cellHeight,
                this.cellWidth - gap, this.cellHeight - gap];
            if (cell > 0 && cell < Infinity) {
                const share = range ? (Math.log(cell) - Math.log(this.least)) / range : 1;
                this.paint(pen, share, ...rectangle);
            } else {
                pen.fillStyle = cell ? this.colors.infinite : this.colors.zero;
                pen.fillRect(...rectangle);
            }
        });
    }

    drawWorst(pen) {
        const { down, across, worst: { index } } = this.heat;
        const column = Math.floor((index % across.elements) / across.perCell);
        const row = Math.floor(index / across.elements / down.perCell);
        pen.beginPath();
        pen.arc((column + 0.5) * this.cellWidth, (row + 0.5) * this.cellHeight, 9, 0, 2 * Math.PI);
        for (const [color, width] of [["paper", 4], ["ink", 2]]) {
            pen.strokeStyle = cssValue(color);
            pen.lineWidth = width;
            pen.stroke();
        }
    }

    drawLegend(pen) {
        const label = (text, x, align) => {
            pen.fillStyle = cssValue("faint");
            pen.textAlign = align;
            pen.fillText(text, x, HEAT.swatch + 12);
        };
        const swatch = (text, x, color) => {
            pen.fillStyle = color;
            pen.fillRect(x, 0, HEAT.swatch, HEAT.swatch);
            label(text, x, "left");
        };
        const start = 2 * HEAT.swatch, end = start + HEAT.legend;
        swatch("0", 0, this.colors.zero);
        if (this.cells.includes(Infinity))
            swatch("∞ or NaN", this.most ? end + HEAT.swatch : start, this.colors.infinite);
        if (this.most === undefined) return;
        if (this.least === this.most) {
            swatch(formatError(this.most), start, this.colors.high);
            return;
        }
        for (let x = 0; x < HEAT.legend; x++)
            this.paint(pen, x / HEAT.legend, start + x, 0, 1, HEAT.swatch);
        label(formatError(this.least), start, "left");
        label("log", (start + end) / 2, "center");
        label(formatError(this.most), end, "right");
    }

    draw() {
        if (!this.cells) return;
        const [zero, low, high, infinite] =
            ["shade", "heat-low", "heat-high", "heat-infinite"].map(cssValue);
        this.colors = { zero, low, high, infinite };
        const pen = blankCanvas(byId("heat"));
        pen.translate(HEAT.margin, HEAT.margin);
        this.drawCells(pen);
        this.drawWorst(pen);
        this.drawLegend(blankCanvas(byId("legend")));
        byId("heat").dataset.drawn = `${this.heat.down.cells}x${this.heat.across.cells}`;
    }
}
