// Making elements and canvases. Strings only ever become text nodes, since most come from a log.
/* exported byId, make, fill, button, cssValue, blankCanvas, formatCount, formatError */

const byId = id => document.getElementById(id);

// The children are elements or strings.
function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
}

function fill(element, children) {
    element.textContent = "";
    for (const child of children) element.append(child);
    return element;
}

function button(text, onClick) {
    const element = make("button", "", text);
    element.addEventListener("click", onClick);
    return element;
}

const cssValue = name => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

// A context that draws in CSS pixels, and is sharp on any screen.
function blankCanvas(canvas) {
    const { clientWidth, clientHeight } = canvas;
    canvas.width = clientWidth * devicePixelRatio;
    canvas.height = clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = cssValue("mono");
    pen.textBaseline = "middle";
    return pen;
}

const formatCount = count => count.toLocaleString("en");

function formatError(error) {
    if (error === 0) return "0";
    if (error === Infinity) return "∞";
    if (!(error > 0)) return "?";
    return error < 0.01 || error >= 1000 ? error.toExponential(1) : String(error);
}
