// Numbers as text.
/* exported formatCount, countOf, formatError, formatNumber, formatTime, formatSize */

const formatCount = count => count.toLocaleString("en");

const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

function formatError(error) {
    if (error === 0) return "0";
    if (error === Infinity) return "∞";
    if (!(error > 0)) return "?";
    return error < 0.01 || error >= 1000 ? error.toExponential(1) : String(error);
}

function formatNumber(number) {
    if (number === 0 || !isFinite(number)) return String(number);
    const size = Math.abs(number), rounded = Number(number.toPrecision(3));
    return size < 0.01 || size >= 1e4 ? rounded.toExponential() : String(rounded);
}

function formatIn(units, step, amount) {
    let unit = 0;
    for (; unit < units.length - 1 && amount >= step; unit++) amount /= step;
    return `${amount >= 100 ? Math.round(amount) : Number(amount.toPrecision(3))} ${units[unit]}`;
}

const formatTime = ns => formatIn(["ns", "µs", "ms", "s"], 1000, ns);
const formatSize = bytes => formatIn(["bytes", "KiB", "MiB", "GiB"], 1024, bytes);
