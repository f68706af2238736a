// A table of CPU time, the largest change first.
/* global make, fill, button, formatCount */
/* exported showTimes */

const FIRST_TIMES = 10;

function timeElement(time, largestNs) {
    const trend = time.changeNs > 0 ? "slower" : time.changeNs < 0 ? "faster" : "";
    const bar = make("div", "bar");
    bar.style.width = `${(100 * Math.abs(time.changeNs)) / largestNs}%`;
    const cell = text => make("td", "", text);
    return make("tr", "", cell(time.name), cell(time.a), cell(time.b),
        make("td", trend, (time.changeNs < 0 ? "-" : "+") + time.change), make("td", trend, bar),
        cell(formatCount(time.callsA)), cell(formatCount(time.callsB)));
}

function showTimes(place, times, count = FIRST_TIMES) {
    const titles = ["", "A", "B", "change", "", "calls A", "calls B"];
    const largestNs = times.reduce((most, time) => Math.max(most, Math.abs(time.changeNs)), 1);
    fill(place, [fill(make("table"), [
        make("tr", "", ...titles.map(title => make("th", "", title))),
        ...times.slice(0, count).map(time => timeElement(time, largestNs)),
    ])]);
    if (count < times.length)
        place.append(make("p", "", button(`show all ${formatCount(times.length)}`,
            () => showTimes(place, times, times.length))));
}
