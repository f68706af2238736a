// Making elements and canvases. Strings only ever become text nodes, since most come from a log.
/* exported byId, make, fill, button, cssValue, blankCanvas, onSingleClick */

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
    onSingleClick(element, onClick);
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

// The first click may move the page, and the second of a double click would then hit another op.
function onSingleClick(element, onClick) {
    element.addEventListener("click", event => event.detail > 1 || onClick(event));
}
