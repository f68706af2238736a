// The stacks of one row, with their source.
/* global byId, make, fill */
/* exported showStacks */

// The context has as many lines before the user's own as after it.
function contextElement({ context, line }, strings) {
    const first = line - (context.length - 1) / 2;
    const lines = context
        .map((index, at) => ({ number: first + at, text: strings[index] }))
        .filter(({ text }) => text !== undefined);
    const indents = lines.map(({ text }) => text.search(/\S/)).filter(indent => indent >= 0);
    return fill(make("div", "context"), lines.map(({ number, text }) =>
        make("div", number === line ? "marked" : "",
            make("span", "note", number), text.slice(Math.min(...indents)))));
}

// Packages would make most frames wrap. The whole name is in the frame's tooltip.
const withoutPackage = frame => frame.replace(/^(?:[^.(]+\.)+(?=[^.(]+\.[^.(]+\()/, "");

function stackFrameElement(stack, depth, strings) {
    const tags = ["site", "caller"].filter(tag => stack[tag] === depth);
    const frame = strings[stack.frames[depth]], source = strings[stack.sources[depth]];
    const element = make("div", tags.length ? "marked" : "",
        ...tags.map(tag => make("span", "tag", tag)), withoutPackage(frame));
    element.title = frame;
    if (source) element.append(make("div", "source", source.trim()));
    element.style.minHeight = `${tags.length * 1.5}em`;
    return element;
}

function stackElements(stack, strings) {
    if (!stack) return [make("p", "note", "This op's stack is not in the log.")];
    const frames = fill(make("div", "frames"), [
        ...stack.native.map(index => make("div", "note", strings[index])),
        ...stack.frames.map((_, depth) => stackFrameElement(stack, depth, strings)),
    ]);
    if (stack.cut) frames.append(make("div", "note", `... cut: ${stack.cut}`));
    if (stack.context && stack.context.some(index => index >= 0)) {
        const partial = "The log has only the lines of this file that stacks name.";
        return [contextElement(stack, strings),
            ...(stack.partial ? [make("p", "note", partial)] : []), frames];
    }
    if (stack.sources.some(index => index >= 0)) return [frames];
    const hint = "The log has no source for this stack. To see it, record with --source PATH.";
    return [make("p", "note", hint), frames];
}

// A row of -1 stands for none.
function showStacks(ops, row) {
    if (row < 0) {
        fill(byId("stacks"), [make("p", "note", "No op matches.")]);
        return;
    }
    fill(byId("stacks"), ops.runs.map((_, run) => {
        const op = ops.opToShow(run, row), side = ops.runs.length > 1 ? `${"AB"[run]}: ` : "";
        if (!op) return make("div", "", make("h3", "note", `${"AB"[run]} has no op here`));
        return make("div", "",
            make("h3", "", `${side}${op.name}, op ${op.id}, on thread ${op.thread}`),
            make("p", op.failed ? "bad" : "note", [op.result, op.scope].filter(Boolean).join(", ")),
            ...stackElements(op.stack, ops.strings));
    }));
}
