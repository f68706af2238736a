"""Running oplog's programs, which alone know the format of a log."""

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Union

Path = Union[str, "os.PathLike[str]"]
Json = dict[str, Any]

EXIT_ERROR = 2


class Error(Exception):
    """A program refused or failed. The text is its own."""


class Notice(UserWarning):
    """What a program said beside its answer, such as that the log has lost ops."""


def as_options(values: Mapping[str, object]) -> list[str]:
    """Turns layer=["a", "b"], replay=True and from_=3 into the programs' options."""
    options = []
    for key, value in values.items():
        name = "--" + key.rstrip("_").replace("_", "-")
        if key == "shape" and isinstance(value, (list, tuple)):
            value = ",".join(str(size) for size in value)
        for each in value if isinstance(value, (list, tuple)) else [value]:
            if each is not None and each is not False:
                options.append(name if each is True else f"{name}={each}")
    return options


def lines_of(command: Sequence[str], quietly: bool = False) -> Iterator[bytes]:
    """Yields a program's output as it comes. Exit statuses that are verdicts are no errors."""
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        try:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                       stderr=messages)
        except FileNotFoundError:
            raise Error(f"{command[0]} is not on the PATH; install oplog") from None
        with process:
            yield from process.stdout or ()
        messages.seek(0)
        said = messages.read().strip()
    if process.returncode == EXIT_ERROR or process.returncode < 0:
        raise Error(said or f"{command[0]} was ended by signal {-process.returncode}")
    if said and not quietly:
        warnings.warn(said, Notice, stacklevel=4)


def answer_of(command: Sequence[str]) -> Any:
    return json.loads(b"".join(lines_of(command)))
