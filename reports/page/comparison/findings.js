// The verdict, and the sections that the terminal prints too.
/* global byId, make, fill, button */
/* exported showFindings */

function lineElements({ label, a, b }) {
    const text = make("dd");
    if (a === b) text.append(a || "");
    else [a, b].forEach((side, run) => {
        if (side !== null) text.append(make("div", "", make("b", "note", `${"AB"[run]}: `), side));
    });
    return [make("dt", "", label), text];
}

function sectionElement({ heading, kind, rows = [], lines }, onPick) {
    const title = make("h2", "", heading);
    if (kind) title.append(make("span", "note", `(${kind})`));
    if (rows.length) title.append(button("show among the ops", () => onPick(rows[0])));
    return make("section", "", title, fill(make("dl"), lines.flatMap(lineElements)));
}

// The first finding goes under the verdict, and the other sections after the figures.
function showFindings({ verdict, sentence, sections, runs: [a, b] }, onPick) {
    document.title = `${verdict}: ${a.log} and ${b.log}`;
    byId("verdict").className = verdict;
    byId("verdict").textContent = `${verdict}:`;
    byId("sentence").textContent = sentence;
    byId("logs").textContent = `A is ${a.log}, and B is ${b.log}.`;
    const elements = sections.map(section => sectionElement(section, onPick));
    const leading = sections.length && sections[0].kind ? 1 : 0;
    fill(byId("blame"), elements.slice(0, leading));
    fill(byId("details"), elements.slice(leading));
}
