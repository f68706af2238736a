// The charts of one model at a time, from curves.c.
/* global byId, make, fill, cssValue, Chart, colorAt, legendElements */
/* global countOf, formatCount, formatNumber */
/* exported Training */

const CURVES = [
    ["output", "Activations", "The root mean square of each layer's output."],
    ["gradient", "Gradients", "The norm of the gradient of each layer's parameters."],
    ["update", "Update ratio", "The norm of an update over that of the parameters. " +
        "About 1e-3 is usual."],
];

class Training {
    constructor({ models, modelCount }, goToOp) {
        Object.assign(this, { models, modelCount, goToOp, charts: [] });
        byId("training").hidden = !models.length;
        const choice = fill(byId("model"), models.map(({ trained, layers, count, passes }) =>
            make("option", "", `${trained ? "Training" : "Inference"}: ` +
                `${countOf(layers.length, "layer")}, ${countOf(count, "step")}, ` +
                `from op ${formatCount(passes[0][1])}`)));
        choice.addEventListener("change", () => this.show(models[choice.selectedIndex]));
        if (models.length) this.show(models[0]);
    }

    // A pass is [iteration, first op, loss, update ratio].
    show({ trained, passes, count, layers }) {
        const points = values => values.flatMap((value, at) =>
            (value === null ? [] : [[passes[at][0], Number(value)]]));
        const whole = (name, field) =>
            ({ name, color: cssValue("faint"), points: points(passes.map(pass => pass[field])) });
        const chart = (title, note, lines) => new Chart(lines, {
            title, note, formatY: formatNumber,
            formatX: x => `${trained ? "iteration" : "call"} ${formatCount(x)}`,
            onPick: x => this.goToOp(passes.find(([iteration]) => iteration === x)[1]),
        });
        const colored = layers.map((layer, at) =>
            ({ ...layer, color: colorAt(at, layers.length) }));
        this.charts = [
            chart("Loss", "For each example, without regularisation.",
                [{ ...whole("the loss", 2), color: cssValue("accent") }]),
            ...CURVES.map(([key, title, note]) => chart(title, note, [
                ...colored.map(layer => ({ ...layer, points: points(layer[key]) })),
                ...(key === "update" ? [whole("all parameters", 3)] : [])])),
        ].filter(({ lines }) => lines.length);
        const updates = this.charts.find(({ title }) => title === "Update ratio");
        fill(byId("curves"), this.charts.map(({ element }) => element));
        fill(byId("layer-legend"),
            legendElements([...colored, ...(updates ? [whole("all parameters", 3)] : [])]));
        byId("model-note").textContent = [
            !this.charts.length && "The log has no summaries of this model's arrays.",
            updates && updates.lines.length === 1 &&
                "Each layer's update ratio needs values, which the log does not have.",
            passes.length < count && "Each point is the step with the worst loss in its stretch.",
            this.models.length < this.modelCount &&
                `The log has ${formatCount(this.modelCount)} models; these ran longest.`,
        ].filter(Boolean).join(" ");
        this.draw();
    }

    draw() {
        for (const chart of this.charts) chart.draw();
    }
}
