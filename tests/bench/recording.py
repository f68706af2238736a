"""Measures what recording costs. Run `make bench` on an idle machine.

Every figure is set against an unrecorded run of the same round. Rounds repeat all the variants in
a new order, and a cell is the median of the rounds, with their range.
"""
import argparse
import dataclasses
import glob
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time

LEVELS = ("none", "summary", "full")
CHECKS = {"NaN and Inf check": "panic", "op profiler": "profile"}
UNRECORDED = "unrecorded"
# The first quarter of the steps warms the JVM up, and is not timed.
STEPS = {"mlp": 800, "lenet": 20, "lstm": 40}
# The NaN check is so slow that it gets this many times fewer, and so does what it is set against.
PANIC_SHARE = 4
AS_SHORT = "unrecorded, and as short"
LONGER = 10
TRACED = (["*im2col*"], ["sd::ops::*"], ["*"])
SAMPLE_SECONDS = 0.02
ENDED = "jvm_ended"
MB = 1e6
TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


@dataclasses.dataclass
class Run:
    said: str = ""
    recorder: str = ""
    seconds: float = 0
    wait: float = 0
    cpu: float = 0
    memory: float = 0
    log_bytes: int = 0

    def number(self, name: str) -> float:
        found = re.search(rf"\b{name} (\S+)", self.said)
        return float(found[1]) if found else sys.exit(f"no {name} in:\n{self.said}")

    def ops(self) -> int:
        found = re.search(r"([\d,]+) ops? and", self.said)
        return int(found[1].replace(",", "")) if found else 0


def read(path: str) -> str:
    with open(path, errors="replace") as file:
        return file.read()


def find_recorder(since: float) -> str:
    """The folder in /proc of the recorder that started after that many seconds of uptime."""
    for path in glob.glob("/proc/[0-9]*"):
        try:
            if (read(f"{path}/comm") == "oplog-bpf\n"
                    and int(read(f"{path}/stat").split()[21]) >= int(since * TICKS_A_SECOND)
                    and "oplog-collect\n" in map(read, glob.glob(f"{path}/task/*/comm"))):
                return path
        except OSError:
            pass
    return ""


def watch(run: Run, since: float, over: threading.Event) -> None:
    """The recorder is no child of ours under sudo, so its use of the machine is sampled."""
    while not over.wait(SAMPLE_SECONDS):
        run.recorder = recorder = run.recorder or find_recorder(since)
        try:
            ticks = read(f"{recorder}/stat").split()[13:15]
            run.memory = int(read(f"{recorder}/status").split("VmHWM:")[1].split()[0]) * 1024
            run.cpu = sum(map(int, ticks)) / TICKS_A_SECOND
        except (OSError, IndexError):
            pass


@dataclasses.dataclass
class Bench:
    programs: str
    class_path: str
    folder: str
    rounds: int

    def run(self, variant: str, words: list[str], one_thread: bool = True,
            options: list[str] | None = None) -> Run:
        log = f"{self.folder}/bench.db"
        command = ["bash", "-c", f'"$@" && echo {ENDED} $EPOCHREALTIME', "-",
                   "java", "-cp", self.class_path, *words]
        if variant in LEVELS:
            command = [f"{self.programs}/oplog-bpf", "-o", log, "--values", variant,
                       "--budget", "1T", *(options or []), "--", *command]
        environment = {name: value for name, value in os.environ.items()
                       if not name.endswith("_NUM_THREADS")} | {"LC_ALL": "C"}
        if one_thread:
            environment["OMP_NUM_THREADS"] = "1"
        run, over = Run(), threading.Event()
        if variant in LEVELS:
            since = time.clock_gettime(time.CLOCK_BOOTTIME)
            threading.Thread(target=watch, args=(run, since, over), daemon=True).start()
        start = time.time()
        run.said = subprocess.run(command, env=environment, text=True, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, check=False, timeout=1800).stdout
        run.seconds = time.time() - start
        over.set()
        run.wait = start + run.seconds - run.number(ENDED)
        if variant in LEVELS:
            if "nothing lost" not in run.said or "only summaries" in run.said:
                sys.exit(f"the recording is not whole:\n{run.said}")
            run.log_bytes = os.path.getsize(log)
            os.remove(log)
        # Neither this run's writing nor its probes' removal may fall into the next.
        os.sync()
        while run.recorder and os.path.exists(f"{run.recorder}/exe"):
            time.sleep(SAMPLE_SECONDS)
        return run

    def interleave(self, variants: list[str], words_of, one_thread: bool = True):
        runs: dict[str, list[Run]] = {variant: [] for variant in variants}
        for number in range(self.rounds):
            for variant in random.Random(number).sample(variants, len(variants)):
                runs[variant].append(self.run(variant, words_of(variant), one_thread))
        return runs


def spread(values: list[float], digits: int = 2) -> str:
    low, middle, high = (f"{value:.{digits}f}"
                         for value in (min(values), statistics.median(values), max(values)))
    return f"{middle} ({low} to {high})"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def label(variant: str) -> str:
    return f"`--values {variant}`" if variant in LEVELS else variant


def training_words(model: str, variant: str) -> list[str]:
    short = variant == AS_SHORT or CHECKS.get(variant) == "panic"
    program = ["Checked", CHECKS[variant]] if variant in CHECKS else ["Train"]
    return [*program, model, str(STEPS[model] // (PANIC_SHARE if short else 1))]


def training(bench: Bench, models: list[str], variants: list[str], one_thread: bool) -> None:
    print_head(f"Training with {'OMP_NUM_THREADS=1' if one_thread else 'the default threads'}",
               "model", "variant", "time a step", "best to best", "recorder's CPU", "its memory",
               "log", "bytes an op", "wait at the end")
    for model in models:
        runs = bench.interleave([UNRECORDED, *variants, *[AS_SHORT] * (variants[0] in CHECKS)],
                                lambda variant, model=model: training_words(model, variant),
                                one_thread)
        plain = [run.number("ms_per_step") for run in runs[UNRECORDED]]
        print_row(model, UNRECORDED, spread(plain, 1) + " ms", *[""] * 6)
        for variant in variants:
            these = runs[variant]
            bases = runs[AS_SHORT if CHECKS.get(variant) == "panic" else UNRECORDED]
            plain = [run.number("ms_per_step") for run in bases]
            times = [run.number("ms_per_step") for run in these]
            ratios = [own / base for own, base in zip(times, plain)]
            costs = [f"{statistics.median(run.cpu for run in these):.1f} s",
                     f"{max(run.memory for run in these) / MB:.0f} MB",
                     f"{these[0].log_bytes / MB:.1f} MB",
                     f"{these[0].log_bytes // these[0].ops():,}",
                     f"{max(run.wait for run in these):.2f} s"] if variant in LEVELS else [""] * 5
            print_row(model, label(variant), spread(ratios), f"{min(times) / min(plain):.2f}",
                      *costs)


def small_programs(bench: Bench) -> None:
    print_head("Added to small things", "variant", "a tiny op, µs", "a short program, s")
    variants = [UNRECORDED, *LEVELS]
    tiny = bench.interleave(variants, lambda _: ["TinyOps"])
    short = bench.interleave(variants, lambda _: ["Train", "mlp", "1"])

    def microseconds(run: Run) -> float:
        """The mean over the five seconds for which it runs, and not its best batch."""
        return 5e6 / run.number("ops")

    def added(runs, level: str, measure) -> str:
        pairs = zip(runs[level], runs[UNRECORDED])
        return spread([measure(run) - measure(base) for run, base in pairs])

    for level in LEVELS:
        print_row(label(level), added(tiny, level, microseconds),
                  added(short, level, lambda run: run.seconds))


def scopes(bench: Bench) -> None:
    print_head("An op inside a layer, µs", "op", "`--no-scopes`", "with scopes", "added")
    pairs = [[bench.run("none", ["OpsInLayer"], options=options)
              for options in (["--no-scopes"], [])]
             for _ in range(bench.rounds)]
    for title, name in ("most", "usual_us"), ("the first after a collection", "first_us"):
        times = [[run.number(name) for run in pair] for pair in pairs]
        print_row(title, *map(spread, zip(*times)), spread([own - base for base, own in times]))


def long_runs(bench: Bench) -> None:
    print_head(f"A run {LONGER} times as long", "model", "variant", "ops", "recorder's memory",
               "wait at the end")
    for model, level, steps in ("lstm", "summary", 20), ("mlp", "full", 100):
        short, long = (bench.run(level, ["Train", model, str(count)])
                       for count in (steps, steps * LONGER))
        print_row(model, label(level), f"{short.ops():,} and {long.ops():,}",
                  f"{short.memory / MB:.0f} and {long.memory / MB:.0f} MB",
                  f"{short.wait:.2f} and {long.wait:.2f} s")


def traced_calls(bench: Bench) -> None:
    print_head("Tracing calls in two steps of mlp", "`--trace-calls`", "functions", "probes",
               "placing them, s", "the whole run, against untraced", "score")
    words = ["Train", "mlp", "2"]
    for globs in TRACED:
        options = [word for each in globs for word in ("--trace-calls", each)]
        pairs = [(bench.run("none", words, options=options), bench.run("none", words))
                 for _ in range(bench.rounds)]
        facts = [re.search(r"tracing (\S+) functions .* with (\S+) probes.*placed in (\S+) s",
                           traced.said) for traced, _ in pairs]
        plain = bench.run(UNRECORDED, words).number("score")
        print_row(" ".join(f"`{each}`" for each in globs), facts[0][1], facts[0][2],
                  spread([float(fact[3]) for fact in facts]),
                  spread([traced.seconds / untraced.seconds for traced, untraced in pairs]),
                  "same" if all(run.number("score") == plain for run, _ in pairs) else "CHANGED")


def main() -> None:
    parts = ["one-thread", "default-threads", "small", "scopes", "long", "calls"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs")
    parser.add_argument("class_path")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--models", nargs="+", choices=list(STEPS), default=list(STEPS))
    parser.add_argument("--no-checks", action="store_true", help="leave out ND4J's own")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.programs) as folder:
        bench = Bench(options.programs, options.class_path, folder, options.rounds)
        bench.run(UNRECORDED, ["Train", "mlp", "1"])  # JavaCPP unpacks its libraries once
        if "one-thread" in options.parts:
            training(bench, options.models, [*([] if options.no_checks else CHECKS), *LEVELS], True)
        if "default-threads" in options.parts:
            training(bench, options.models, list(LEVELS), False)
        if "small" in options.parts:
            small_programs(bench)
        if "scopes" in options.parts:
            scopes(bench)
        if "long" in options.parts:
            long_runs(bench)
        if "calls" in options.parts:
            traced_calls(bench)


if __name__ == "__main__":
    main()
