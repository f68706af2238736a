"""Measures how much recording slows a training step. Run `make bench-steps` on an idle machine.

A machine's speed drifts from second to second by more than some of these effects. So two warm JVMs
take short turns, of which one is recorded. Then they change roles, since one may be the faster.
"""
import argparse
import contextlib
import dataclasses
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator

VARIANTS = {
    "none": ["--values", "none"],
    "summary": ["--values", "summary"],
    "full": ["--values", "full"],
    "every": ["--every", "20"],
    "memory": ["--values", "none", "--memory"],
}
# The first touch of a page can cost a virtual machine more than a probe does.
JAVA = ["java", "-Xms1g", "-Xmx4g", "-Xmn256m", "-XX:+AlwaysPreTouch"]
FEWEST_ROUNDS = 3
# Of Student's t, for 95% and 1, 2, ... degrees of freedom.
QUANTILES = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.20, 2.18, 2.16, 2.14]


@dataclasses.dataclass
class Schedule:
    warming_steps: int
    steps_a_turn: int
    turns: int


MODELS = {"mlp": Schedule(2000, 20, 10), "lenet": Schedule(8, 1, 5), "lstm": Schedule(60, 1, 10),
          "resnet50": Schedule(2, 1, 2)}
EVERY = 20


@dataclasses.dataclass
class Trainer:
    jvm: "subprocess.Popen[str]"

    def time(self, steps: int) -> float:
        assert self.jvm.stdin and self.jvm.stdout
        print(steps, file=self.jvm.stdin, flush=True)
        return float(self.jvm.stdout.readline())


@contextlib.contextmanager
def start_trainer(model: str, options: argparse.Namespace) -> Iterator[Trainer]:
    with subprocess.Popen([*JAVA, "-cp", options.class_path, "Steps", model], text=True,
                          env=os.environ | {"OMP_NUM_THREADS": options.threads},
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as jvm:
        trainer = Trainer(jvm)
        trainer.time(MODELS[model].warming_steps)
        yield trainer


def take_turns(recorded: Trainer, plain: Trainer, command: list[str], log: str,
               schedule: Schedule) -> tuple[float, float]:
    """Each one's time for a step. The first turn names the stacks, and is not timed."""
    times = []
    with subprocess.Popen([*command, "-o", log, "-p", str(recorded.jvm.pid), "--budget", "1T"],
                          stderr=subprocess.PIPE, text=True) as recorder:
        assert recorder.stderr
        said = recorder.stderr.readline()
        recorded.time(schedule.steps_a_turn)
        for _ in range(schedule.turns):
            # It must not use the other's turn to catch up.
            recorder.send_signal(signal.SIGSTOP)
            try:
                plain_ms = plain.time(schedule.steps_a_turn)
            finally:
                recorder.send_signal(signal.SIGCONT)
            times.append((recorded.time(schedule.steps_a_turn), plain_ms))
        recorder.send_signal(signal.SIGINT)
        said += recorder.stderr.read()
    if "nothing lost" not in said or "only summaries" in said:
        sys.exit(f"the recording is not whole:\n{said}")
    os.remove(log)
    os.sync()
    recorded_ms, plain_ms = map(statistics.mean, zip(*times))
    return recorded_ms, plain_ms


def margin(values: list[float]) -> float:
    quantile = QUANTILES[min(len(values) - 2, len(QUANTILES) - 1)]
    return quantile * statistics.stdev(values) / len(values) ** 0.5


def measure(trainers: list[Trainer], model: str, variant: str, log: str,
            options: argparse.Namespace) -> None:
    schedule = MODELS[model]
    if variant == "every" and schedule.steps_a_turn % EVERY:
        schedule = dataclasses.replace(schedule, turns=EVERY)
    command = [f"{options.programs}/oplog-bpf", *VARIANTS[variant]]
    plain: list[float] = []
    ratios: list[float] = []
    while len(ratios) < FEWEST_ROUNDS or (margin(ratios) > options.within
                                          and len(ratios) < options.rounds):
        halves = [take_turns(*roles, command, log, schedule)
                  for roles in (trainers, trainers[::-1])]
        plain += [plain_ms for _, plain_ms in halves]
        ratios.append(statistics.geometric_mean(own / base for own, base in halves))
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
    if os.geteuid() != 0:
        os.execvp("sudo", ["sudo", "env", "-u", "SUDO_UID", sys.executable, *sys.argv])
    print("| model | recorded with | a step, unrecorded | ratio | rounds |\n|---|---|---|---|---|")
    for model in options.models:
        with (tempfile.TemporaryDirectory(dir=options.programs) as folder,
              start_trainer(model, options) as first, start_trainer(model, options) as second):
            for variant in options.variants:
                measure([first, second], model, variant, f"{folder}/bench.db", options)


if __name__ == "__main__":
    main()
