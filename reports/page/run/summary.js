// What the run was, and its warnings.
/* global byId, make, fill, button, countOf, formatCount, formatTime */
/* exported showSummary */

const FIRST_WARNINGS = 8;

function warningElement({ kind, message, repeats, id, op, scope, line, source }, goToOp) {
    return make("div", "warning",
        make("p", "", make("b", "bad", kind), " ",
            op ? button(`op ${formatCount(id)}, ${op}`, () => goToOp(id)) : "",
            scope ? ` ${scope}` : "", repeats ? `, and ${countOf(repeats, "more time")}` : ""),
        ...message.split("\n").map(text => make("p", "", text)),
        line ? make("p", "line note", `at ${line}  ${source || ""}`) : "");
}

function showWarnings(data, goToOp, count) {
    const { warnings, warningCount } = data;
    const place = fill(byId("warnings"),
        warnings.slice(0, count).map(warning => warningElement(warning, goToOp)));
    if (count < warnings.length)
        place.append(button(`show all ${formatCount(warnings.length)}`,
            () => showWarnings(data, goToOp, Infinity)));
    else if (warnings.length < warningCount)
        place.append(make("p", "note", "oplog LOG warning lists the rest."));
}

function showSummary(data, goToOp) {
    const { runs: [{ log }], warningCount, withoutSummary, exitStatus, opCount } = data;
    const headline = warningCount ? countOf(warningCount, "warning") : "No warnings";
    document.title = `${headline}: ${log}`;
    byId("headline").textContent = headline;
    byId("headline").className = warningCount ? "bad" : withoutSummary || !opCount ? "" : "good";
    byId("log").textContent = `in ${log}`;
    byId("facts").textContent = [
        `${countOf(opCount, "op")}, which took ${formatTime(data.opNs)}`,
        ...data.processes.slice(0, 3),
        data.processes.length > 3 && `${formatCount(data.processes.length)} processes in all`,
        exitStatus !== null && `exit status ${exitStatus}`,
        data.kept && `values: ${data.kept}`,
    ].filter(Boolean).join("; ");
    fill(byId("gaps"), [...data.gaps, ...(!withoutSummary ? [] : [
        `${countOf(withoutSummary, "array")} could not be checked, for want of a summary.`])]
        .map(text => make("p", "bad", text)));
    showWarnings(data, goToOp, FIRST_WARNINGS);
}
