"""Usage: damage_logs.py LOG FIRST_SEED COUNT

Damages a copy of a log in a way that each seed decides, and gives it to every reader on PATH. Each
may answer, or refuse in one line. Prints any other outcome, and keeps that copy as SEED.db.
"""
import os
import random
import shutil
import sqlite3
import subprocess
import sys

COPY, SECONDS, REFUSED = "damaged.db", 30, 2
NUMBERS = [0, -1, 1, 2, 3, 7, 33, 1000, 2**31 - 1, 2**31, -2**31, 2**32, 2**40, 2**62, 2**63 - 1,
           -2**63, 1e308, -float("inf"), 0.5]
TEXTS = ["", "\x1b[2J\n", "../../x", "%s%n", "x" * 5000, b"", b"\xff\xfe", bytes(16), b"\xff" * 128]
LISTS = ["[]", "[0]", "[-1]", "[1]", "[0,0]", "[2,0]", "[2,2]", "[[1]]", "{}", "[1", "[1e99]",
         f"[{2**62}]", f"[{2**31},{2**31}]", f"[{-2**63},{2**63 - 1}]", str([1] * 32), "[" * 5000]
TYPES = ["utf8", "bool", "int8", "int32", "int64", "uint64", "float16", "float64", "float32+"]
# The tables whose numbers steer the readers come up more often.
FAVOURED = ["op", "operand", "layout", "content", "argument", "stack", "snapshot",
            "snapshot_frame"] * 2


def new_value(rng, column, old_values):
    if rng.random() < 0.3:
        return rng.choice(old_values)
    if column in ("shape", "strides"):
        return rng.choice(LISTS)
    if column == "dtype":
        return rng.choice(TYPES)
    return rng.choice(NUMBERS * 4 + TEXTS + [None] * 8)


def damage_rows(rng, log):
    tables = [name for name, in log.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    table = rng.choice(tables + FAVOURED)
    columns = [row[1] for row in log.execute(f"PRAGMA table_info({table})")]
    column, key = rng.choice(columns), rng.choice(columns)
    rows = log.execute(f"SELECT {column}, {key} FROM {table}").fetchall()
    if not rows:
        return
    where = f"WHERE {key} IS ? OR ?", [rng.choice(rows)[1], rng.random() < 0.4]
    way = rng.random()
    if way < 0.08:
        log.execute(f"DELETE FROM {table} {where[0]}", where[1])
    elif way < 0.12:
        # Without its key and its types, and with every row twice.
        log.executescript(f"""PRAGMA legacy_alter_table = ON; ALTER TABLE {table} RENAME TO former;
            CREATE TABLE {table} AS SELECT * FROM former UNION ALL SELECT * FROM former;
            DROP TABLE former""")
    else:
        value = new_value(rng, column, [row[0] for row in rows])
        log.execute(f"UPDATE OR REPLACE {table} SET {column} = ? {where[0]}", [value] + where[1])


def damage_bytes(rng):
    with open(COPY, "r+b") as file:
        data = file.read()
        if rng.random() < 0.1:
            file.truncate(rng.randrange(len(data)))
            return
        places = (rng.randrange(len(data)) for _ in range(100000))
        for _, place in zip(range(rng.choice([1, 4, 16])), (at for at in places if data[at])):
            file.seek(place)
            file.write(bytes([rng.choice([0, 0x7f, 0xff, rng.randrange(256)])]))


def damage(rng):
    if rng.random() < 0.2:
        damage_bytes(rng)
        return
    log = sqlite3.connect(COPY, isolation_level=None)
    log.text_factory = lambda text: text.decode(errors="replace")
    log.execute("PRAGMA synchronous = OFF")
    for _ in range(rng.randint(1, 4)):
        try:
            damage_rows(rng, log)
        except sqlite3.IntegrityError:
            pass
    log.close()


def readers(rng, sound):
    """Each is a command line and its input."""
    with sqlite3.connect(sound) as log:
        ops = log.execute("SELECT op.id, op_name.name FROM op, op_name WHERE op.name = op_name.id")
        op, name = rng.choice(ops.fetchall())
        last, = log.execute("SELECT max(id) FROM op").fetchone()
        file, = rng.choice(log.execute("SELECT file FROM frame WHERE file NOT NULL").fetchall())
        source, = log.execute("SELECT path FROM source_file").fetchone()
    commands = ["info", "ls", "ls --group", "ls names", "ls sites", "ls lines", "ls threads",
                "ls tables", "ls --type float32 --sort time", f"describe {op}", f"describe {name}",
                f"print {op} in0", f"print {op} out0 --histogram", f"tree {op}",
                f"tree --reverse {op}", "tree --calls", f"list {file}", "warning check",
                f"describe {last}", f"describe -v {last}"]
    commands += [command + " --json" for command in commands] + ["sql SELECT * FROM OpLogEvent"]
    yield ["oplog", COPY], "\n".join(commands)
    for form in ["json", "jsonl", "npy", "perfetto", "flame", "index"]:
        yield ["oplog-export", "--format", form, "-o", f"out/{form}", COPY], ""
    yield ["oplog-export", "--format=java", f"--from={op}", f"--to={op}", COPY], ""
    yield ["oplog-compare", "--html", "out/page.html", sound, COPY], ""
    yield ["oplog-compare", "--json", COPY, rng.choice([sound, COPY])], ""
    yield ["oplog-index", COPY, source, "--skip", "a", "--trace", "-"], f"at a.B.c({file}:1)"


def run(words, text):
    """Returns the exit status, and what is wrong with the outcome."""
    try:
        done = subprocess.run(words, input=text.encode(), capture_output=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return None, "it does not end"
    said = done.stderr.decode(errors="replace")
    allowed = [0, 1, REFUSED, 3] if words[0] == "oplog-compare" else [0, REFUSED]
    if (done.returncode not in allowed or (done.returncode == REFUSED and not said)
            or any(not line.startswith(words[0] + ": ") for line in said.split("\n")[:-1])):
        return done.returncode, f"exit {done.returncode}\n{said[-3000:]}"
    return done.returncode, None


def main(sound, first, count):
    statuses = []
    for seed in range(first, first + count):
        rng = random.Random(seed)
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        shutil.copy(sound, COPY)
        damage(rng)
        for words, text in readers(rng, sound):
            status, problem = run(words, text)
            statuses.append(status)
            if problem:
                shutil.copy(COPY, f"{seed}.db")
                print(f"seed {seed}: {' '.join(words)}: {problem}", flush=True)
    print(f"{len(statuses)} runs, {statuses.count(0)} answered, {statuses.count(REFUSED)} refused")


main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
