"""Usage: drive_pages.py SCENE, in the folder where pages.bats has recorded its logs.

With PICTURES set to a folder, it leaves a picture of each page there.
"""

import math
import os
import subprocess
import sys

from browser import Browser


def show(browser, name, *logs):
    """Writes the page of one log or of two, and opens it."""
    page, logs = f"{name}.html", [f"{log}.db" for log in logs]
    command = [["oplog-export", "--format=html", "-o"], ["oplog-compare", "--html"]][len(logs) - 1]
    done = subprocess.run([*command, page, *logs], capture_output=True, text=True)
    assert done.returncode != 2, done.stderr
    browser.open(page)
    photograph(browser, name)


def photograph(browser, name):
    if "PICTURES" in os.environ:
        browser.photograph(f"{os.environ['PICTURES']}/{name}.png")


def selected(browser):
    return int(browser.text(".row.selected .id"))


def check_keys(browser):
    last = int(browser.text("#count").split()[0].replace(",", "")) - 1
    browser.of("#scroller", "focus()")
    for keys, row in [(["End"], last), (["PageUp"], last - 16), (["Home", "PageDown"], 16),
                      (["ArrowDown"], 17)]:
        browser.press(*keys)
        assert selected(browser) == row, (keys, selected(browser))


def check_address(browser, page):
    browser.open(page, "#row=700")
    assert selected(browser) == 700 and browser.is_in_view(".row.selected")
    browser.click("#row-702")
    browser.click("#row-704")
    browser.back()
    assert selected(browser) == 702
    browser.back()
    assert selected(browser) == 700


def check_narrow(browser, name):
    browser.resize(360)
    browser.open(f"{name}.html")
    photograph(browser, f"{name}-narrow")
    assert browser.value("document.documentElement.scrollWidth") <= 360
    browser.resize(1280)


def check_search(browser):
    browser.search("ActivationSoftmax.getActivation")
    assert set(browser.texts("#rows .row :nth-child(2)")) == {"softmax"}
    assert "softmax, op" in browser.text("#stacks")
    browser.search("no such thing")
    assert browser.text("#stacks") == "No op matches."
    browser.search("softmax")
    assert browser.texts("#times-by-op td:first-child") == ["softmax"]
    browser.search("softmax iteration 12")
    assert "iteration 12" in browser.text("#stacks") and len(browser.texts("#rows .row")) == 2


def comparison(browser):
    show(browser, "nan", "plain", "nanrow")
    cause = selected(browser)
    assert "A: input 0 float32 [32,8], strides [8,1]" in browser.text("#operands")
    assert "B: output 0 float32 [32,16]" in browser.text("#operands")
    a, b = browser.texts("#operands .worst")
    assert math.isfinite(float(a)) and b == "NaN"
    assert browser.of("#operands .worst", "cellIndex") == 1 + 2
    browser.point("#heat")
    assert browser.text("#heat-cell").startswith("|A − B| at row 16")

    assert browser.text("#largest").startswith("The largest error is ∞")
    browser.click("#sort")
    assert set(browser.texts("#rows .number")) == {"∞"}
    assert "largest error" in browser.text(".row.selected")
    browser.click("#sort")
    check_keys(browser)
    check_search(browser)

    browser.open("nan.html")
    browser.click("#plot", share=0.8)
    clicked = selected(browser)
    browser.open("nan.html")
    browser.click("#plot", share=0.8, times=2)
    assert selected(browser) == clicked != cause

    browser.open("nan.html")
    browser.of("#largest button", "focus()")
    browser.press("Tab", "ArrowRight", "Enter")
    assert selected(browser) > cause and browser.is_in_view(".row.selected")
    check_address(browser, "nan.html")
    check_narrow(browser, "nan")

    assert browser.value("slowdownText({timesByOp: [{name: 'tanh', amounts: [1e9, 3e9]}],"
                         " between: [{name: 'x', amounts: [1e9, 1.1e9]}]})") == (
        "B is slower, with 3 s of CPU time in ops against 1 s; the largest change is in tanh.")


def read_chart(browser, number, *keys):
    browser.of(f"#curves figure:nth-child({number}) canvas", "focus()")
    browser.press(*keys)
    return browser.text(f"#curves figure:nth-child({number}) figcaption")


def run(browser):
    show(browser, "healthy", "plain")
    assert browser.text("h1") == "No warnings in plain.db"
    assert browser.texts("#curves h3") == ["Loss", "Activations", "Gradients", "Update ratio"]
    with open("plain.out") as printed:
        score = float(printed.read().split("score ")[1].split()[0])
    label, loss = read_chart(browser, 1, "End").split(": ")
    assert label == "the loss, iteration 29" and math.isclose(float(loss), score, rel_tol=0.01)
    # Adam's first step moves each of the 16 x 17 parameters by the rate of 0.01, if at all. Xavier
    # gives the 16 x 16 weights a variance of 1/16, and so a norm near 4.
    label, ratio = read_chart(browser, 4, "Home", "ArrowDown").split(": ")
    assert label == "layer 'middle' (DenseLayer), iteration 0"
    assert 0.7 < float(ratio) / (0.01 * math.sqrt(16 * 17) / 4) < 1.2, ratio
    read_chart(browser, 2, "End", "Enter")
    assert "iteration 29" in browser.text("#stacks")
    layers = browser.texts("#layers td:first-child")
    assert [name.split("'")[1] for name in layers[:4]] == ["encoder", "middle", "decoder", "head"]
    check_keys(browser)
    check_search(browser)
    check_address(browser, "healthy.html")

    show(browser, "ill", "nanrow")
    assert browser.text("h1") == "1 warning in nanrow.db"
    assert "element [5,2] is NaN" in browser.text("#warnings") and browser.is_in_view("#warnings")
    assert "net.fit(d);" in browser.text("#warnings")
    assert read_chart(browser, 1, "End").endswith("NaN")
    browser.click("#warnings button", times=2)
    assert "nonfinite" in browser.text(".row.selected") and browser.is_in_view(".row.selected")
    check_narrow(browser, "ill")


def troubles(browser):
    show(browser, "crash", "crash")
    assert "crash op 2, reduce_max" in browser.text("#warnings")
    assert browser.texts("#rows .failed")[0] == "reduce_max"
    show(browser, "crashed", "plain", "crash")
    browser.search("crashed")
    assert browser.texts("#rows .failed")[0] == "reduce_max"

    show(browser, "threads", "threads")
    assert len(set(browser.texts("#rows .row :nth-child(6)"))) > 5
    assert "ThreadPerRequest.java" in browser.text("#memory table")
    browser.point("#memory canvas")
    assert browser.text("#memory figcaption").endswith(("MiB", "bytes", "KiB"))
    show(browser, "same-threads", "threads", "threads")
    assert "all lines" in browser.text("#peaks")
    browser.search("Thread-17")
    assert "on thread Thread-17" in browser.text("#stacks")

    show(browser, "summaries", "summaries")
    assert len(browser.texts("#curves h3")) == 4 and "needs values" in browser.text("#model-note")
    show(browser, "estimated", "plain", "summaries")
    assert "1 NaN or Inf; its values were not kept" in browser.text("#operands")


with Browser() as chromium:
    {"comparison": comparison, "run": run, "troubles": troubles}[sys.argv[1]](chromium)
