"""Usage: jit_facts.py COMPILATION_LOG

Prints what HotSpot's -XX:+LogCompilation says happened to the methods of tests/java/stacks:

    c2 Tiers.outer
    c2 osr Tiers.loop
    c2 Tiers.outer inlines inner
    deoptimised on the stack: Deopt.callsHandle
    a twin has the code address of another
"""
import re
import sys
from collections import defaultdict


def elements(name, text):
    """The log is not always well-formed XML, but each tag is on a line of its own."""
    for tag in re.findall(rf"^<{name} .*", text, re.MULTILINE):
        yield dict(re.findall(r"(\w+)='([^']*)'", tag))


def facts(log):
    methods, titles, twins_at = {}, {}, defaultdict(set)
    for code in elements("nmethod", log):
        ours = re.match(r"stacks[./](\S+) (\S+)", code["method"])
        if not ours:
            continue
        number, method = code["compile_id"], ".".join(ours.groups())
        kind = " osr" if code.get("compile_kind") == "osr" else ""
        methods[number], titles[number] = method, f"{code['compiler'].lower()}{kind} {method}"
        yield titles[number]
        if method.startswith("Twin") and method.endswith(".accept"):
            twins_at[code["address"], code["compiler"]].add(method)

    for number, task in re.findall(r"^<task compile_id='(\d+)'(.*?)^</task>", log, re.M | re.S):
        if number in titles:
            names = {method["id"]: method["name"] for method in elements("method", task)}
            for parse in list(elements("parse", task))[1:]:
                yield f"{titles[number]} inlines {names.get(parse['method'])}"

    for frame in elements("deoptimized", log):
        if frame["compile_id"] in methods:
            yield f"deoptimised on the stack: {methods[frame['compile_id']]}"
    if any(len(twins) > 1 for twins in twins_at.values()):
        yield "a twin has the code address of another"


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8", errors="replace") as file:
        print("\n".join(sorted(set(facts(file.read())))))
