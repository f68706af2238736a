"""Measures how much recording slows a training step. Run `make bench-steps` on an idle machine.

A machine's speed drifts from run to run by more than some of these effects. So one warm JVM trains
throughout, the recorder attaches for a batch of steps, and that batch is set against the unrecorded
batches just before and after it.
"""
import argparse
import dataclasses
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time

VARIANTS = {
    "none": ["--values", "none"],
    "summary": ["--values", "summary"],
    "full": ["--values", "full"],
    "every": ["--every", "20"],
    "memory": ["--values", "none", "--memory"],
}
# Steps to warm the JVM up, and steps in a batch of about a second.
MODELS = {"mlp": (2500, 100), "lenet": (8, 4), "lstm": (80, 5), "resnet50": (2, 1)}
EVERY = 20
# Of Student's t, for 95% and 1, 2, ... degrees of freedom.
QUANTILES = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14]


@dataclasses.dataclass
class Trainer:
    jvm: "subprocess.Popen[str]"

    def time(self, steps: int) -> float:
        assert self.jvm.stdin and self.jvm.stdout
        print(steps, file=self.jvm.stdin, flush=True)
        return float(self.jvm.stdout.readline())


def time_recorded(trainer: Trainer, command: list[str], log: str, steps: int,
                  warming: int) -> float:
    """The first steps name the stacks and fill the ring, and are not timed."""
    with subprocess.Popen([*command, "-o", log, "-p", str(trainer.jvm.pid), "--budget", "1T"],
                          stderr=subprocess.PIPE, text=True) as recorder:
        assert recorder.stderr
        said = recorder.stderr.readline()
        trainer.time(warming)
        step_ms = trainer.time(steps)
        recorder.send_signal(signal.SIGINT)
        said += recorder.stderr.read()
    if "nothing lost" not in said or "only summaries" in said:
        sys.exit(f"the recording is not whole:\n{said}")
    os.remove(log)
    os.sync()
    time.sleep(0.1)
    return step_ms


def margin(values: list[float]) -> float:
    quantile = QUANTILES[min(len(values) - 2, len(QUANTILES) - 1)]
    return quantile * statistics.stdev(values) / len(values) ** 0.5


def measure(trainer: Trainer, model: str, variant: str, log: str,
            options: argparse.Namespace) -> None:
    batch = MODELS[model][1]
    steps = -(-batch // EVERY) * EVERY if variant == "every" else batch
    command = [*["sudo"] * (os.geteuid() != 0), f"{options.programs}/oplog-bpf", *VARIANTS[variant]]
    plain, ratios = [trainer.time(batch)], []
    while len(ratios) < 3 or (margin(ratios) > options.within and len(ratios) < options.rounds):
        recorded = time_recorded(trainer, command, log, steps, max(1, batch // 4))
        plain.append(trainer.time(batch))
        ratios.append(recorded / statistics.mean(plain[-2:]))
    print(f"| {model} | `{' '.join(VARIANTS[variant])}` | {statistics.median(plain):.1f} ms | "
          f"{statistics.mean(ratios):.2f} ± {margin(ratios):.2f} | {len(ratios)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs")
    parser.add_argument("class_path")
    parser.add_argument("--models", nargs="+", choices=list(MODELS), default=list(MODELS))
    parser.add_argument("--variants", nargs="+", choices=list(VARIANTS), default=list(VARIANTS))
    parser.add_argument("--within", type=float, default=0.05, help="the margin to go on until")
    parser.add_argument("--rounds", type=int, default=40, help="the most to take for that")
    parser.add_argument("--threads", default="1", help="OMP_NUM_THREADS")
    options = parser.parse_args()
    print("| model | recorded with | a step, unrecorded | ratio | rounds |\n|---|---|---|---|---|")
    for model in options.models:
        with (tempfile.TemporaryDirectory(dir=options.programs) as folder,
              subprocess.Popen(["java", "-cp", options.class_path, "Steps", model], text=True,
                               env=os.environ | {"OMP_NUM_THREADS": options.threads},
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                               stderr=subprocess.DEVNULL) as jvm):
            trainer = Trainer(jvm)
            trainer.time(MODELS[model][0])
            for variant in options.variants:
                measure(trainer, model, variant, f"{folder}/bench.db", options)


if __name__ == "__main__":
    main()
