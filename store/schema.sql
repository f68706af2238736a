-- An oplog log: one SQLite file for one run. `PRAGMA application_id` is 0x4f504c47 ("OPLG") and
-- `PRAGMA user_version` is the format's version. Scripts should use the views at the end, whose
-- columns never change. Times are in nanoseconds and sizes in bytes.

-- ## The run

-- Exactly one row.
CREATE TABLE run (
    started_ns  INTEGER NOT NULL,   -- since 1970; an op's start_ns counts from here
    ending      TEXT,               -- NULL while recording, and for ever if the recorder was killed;
                                    -- 'finished' if every process ended, 'stopped' if some ran on,
                                    -- 'failed' if the recorder gave up
    exit_status INTEGER             -- of a launched command, as a shell reports it
);

-- A process that loaded libnd4j.
CREATE TABLE process (
    id      INTEGER PRIMARY KEY,
    host    TEXT NOT NULL,
    pid     INTEGER NOT NULL,
    command TEXT NOT NULL,          -- in shell quoting, with secrets masked
    release TEXT NOT NULL,          -- of ND4J
    jdk     TEXT,
    application TEXT,               -- these two ids are those of a Spark executor, and else NULL
    executor    TEXT
);

CREATE TABLE thread (
    id      INTEGER PRIMARY KEY,
    process INTEGER NOT NULL REFERENCES process,
    tid     INTEGER NOT NULL,       -- the kernel reuses these: two threads may share one
    name    TEXT NOT NULL           -- at its first op
);

-- What may explain a difference between two runs: hardware, libraries, variables, options.
CREATE TABLE environment (
    process INTEGER REFERENCES process,     -- NULL for what holds for the whole run
    name    TEXT NOT NULL,
    value   TEXT NOT NULL
);

-- What should be in the log and is not. What an option left out is not a loss.
CREATE TABLE loss (
    kind    TEXT NOT NULL,          -- 'ops', 'arrays', 'stacks', 'calls', 'memory' or 'process'
    message TEXT NOT NULL,
    count   INTEGER NOT NULL,       -- 0 where it cannot be counted
    op      INTEGER,                -- the first one affected, if that is known
    PRIMARY KEY (kind, message)
);

-- ## Stacks

-- A Java frame has class, method, file and line, as in a StackTraceElement: the line is -1 if
-- unknown and -2 in a native method. A native frame has only method (the function) and library.
-- A frame that a perf map cannot name has the class '<interpreted>' or '<unknown>'.
CREATE TABLE frame (
    id      INTEGER PRIMARY KEY,
    class   TEXT,
    method  TEXT NOT NULL,
    file    TEXT,
    line    INTEGER,
    library TEXT
);

CREATE TABLE stack (
    id     INTEGER PRIMARY KEY,
    cut    TEXT,                    -- why frames are missing; NULL if none are
    site   INTEGER,                 -- depth of the first frame outside the skipped prefixes
    caller INTEGER                  -- depth of the first frame of the user's own
);

-- Java frames count from 0, innermost first. The native frames above them have negative depths.
CREATE TABLE stack_frame (
    stack INTEGER NOT NULL REFERENCES stack,
    depth INTEGER NOT NULL,
    frame INTEGER NOT NULL REFERENCES frame,
    PRIMARY KEY (stack, depth)
) WITHOUT ROWID;

-- The class prefixes from which stack.site was worked out.
CREATE TABLE skipped_prefix (prefix TEXT PRIMARY KEY) WITHOUT ROWID;

-- ## Arrays

CREATE TABLE layout (
    id      INTEGER PRIMARY KEY,
    dtype   TEXT NOT NULL,
    shape   TEXT NOT NULL,          -- JSON
    strides TEXT NOT NULL,          -- JSON, in elements
    ordering TEXT NOT NULL,         -- 'c' or 'f', as ND4J reports it
    length  INTEGER NOT NULL        -- elements; an empty array has none even if its shape is []
);

-- The elements of an array, in row-major order whatever its strides, little-endian. Strings are
-- length + 1 int64 offsets, from 0, and then their UTF-8. Arrays with equal elements share a row.
CREATE TABLE content (
    id     INTEGER PRIMARY KEY,
    hash   BLOB NOT NULL,           -- XXH3-128 of those bytes, in its canonical (big-endian) form
    bytes  INTEGER NOT NULL,
    place  INTEGER,                 -- of their first byte among the chunks; NULL if not kept
    nan    INTEGER NOT NULL,
    inf    INTEGER NOT NULL,
    min    REAL,                    -- these four cover the finite elements; NULL if there are none
    max    REAL,
    mean   REAL,
    l2     REAL,
    -- 16 doubles. Element i, if finite, is added to sum i % 16, in order of i. It is negated first
    -- if bit i % 64 is set in output number i / 64 (from 0) of SplitMix64 seeded with 0.
    sketch BLOB
);

-- The kept elements of all contents. Place p is byte p % 65280 of the chunk whose id is p / 65280.
-- Where no content lies, a chunk may be short or missing.
CREATE TABLE chunk (id INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- Empty in a closed log. Until then these blocks lie in FILE-spool, and not among the chunks. Block
-- b is the 16 chunks from id 16 * b on, and starts at byte 16 * 65280 * slot of that file.
CREATE TABLE spooled (block INTEGER PRIMARY KEY, slot INTEGER NOT NULL);

-- Empty unless the budget was spent. Then these are the stretches of ops that kept all their values.
CREATE TABLE kept (
    reason   TEXT NOT NULL,         -- 'start' or 'end'; or for the ops up to the first of its kind,
                                    -- 'inf', 'nan', 'failure', 'crash' or 'hang'
    first_op INTEGER NOT NULL,
    last_op  INTEGER                -- NULL for the run's last
);

-- ## Scopes

-- A place in a model, and what the model was doing there. What is not known is NULL.
CREATE TABLE scope (
    id          INTEGER PRIMARY KEY,
    layer       TEXT,
    layer_index INTEGER,
    layer_type  TEXT,               -- its class, without the package
    phase       TEXT,               -- 'forward', 'backward', 'updater', 'score' or 'inference'
    variable    TEXT,               -- a SameDiff op's first output
    graph_op    TEXT                -- and that op's own name
);

-- Where one parameter of a layer lies in its network's flat vector of parameters, or of gradients.
-- The rows of one vector share `buffer` and `first_op`, the op during which it was first seen. They
-- hold from then until a later vector of their process takes the same memory.
CREATE TABLE parameter (
    process      INTEGER NOT NULL REFERENCES process,
    first_op     INTEGER NOT NULL,
    layer        TEXT NOT NULL,
    name         TEXT NOT NULL,     -- 'W', 'b', 'RW', 'gamma'
    gradient     INTEGER NOT NULL,  -- 1 in the vector of gradients
    layout       INTEGER NOT NULL REFERENCES layout,
    buffer       INTEGER NOT NULL,  -- the address of the vector's memory
    buffer_bytes INTEGER NOT NULL,
    start        INTEGER NOT NULL   -- of its first element, in bytes from `buffer`
);

-- One run of a test method, with its own set-up and tear-down.
CREATE TABLE test (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,       -- 'app.NetTest.trains'
    repetition INTEGER NOT NULL     -- from 0: which run of that method in its JVM
);

-- ## Ops

CREATE TABLE op_name (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,
    entry TEXT NOT NULL             -- the C function that Java called
);

-- Ops with equal arguments share a list. Each argument is a short array, such as "t" or "extra".
CREATE TABLE argument (
    list     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    dtype    TEXT NOT NULL,
    data     BLOB NOT NULL,         -- exact, like a content's
    json     TEXT NOT NULL,         -- the same, for reading in SQL
    PRIMARY KEY (list, position)
);

CREATE TABLE op (
    id          INTEGER PRIMARY KEY,    -- from 0, in order of entry; a gap is a loss
    thread      INTEGER NOT NULL REFERENCES thread,
    name        INTEGER NOT NULL REFERENCES op_name,
    status      INTEGER NOT NULL,       -- 0 ok, 1 failed, 2 crashed, 3 unfinished
    partial     INTEGER NOT NULL,       -- 1 if some of its arguments or arrays never arrived
    start_ns    INTEGER NOT NULL,
    duration_ns INTEGER,                -- NULL if it was not seen to end
    cpu_ns      INTEGER,                -- of its own thread, without libnd4j's workers
    wait_ns     INTEGER,                -- asleep, as it is while those workers do all its work
    stack       INTEGER REFERENCES stack,
    arguments   INTEGER,                -- argument.list
    rng_root    INTEGER,                -- the generator at entry, whether or not the op draws
    rng_node    INTEGER,
    error       TEXT,                   -- libnd4j's text, or the signal
    scope       INTEGER REFERENCES scope,
    iteration   INTEGER,                -- the model's own count, from 0
    test        INTEGER REFERENCES test,
    gap_ns      INTEGER                 -- since its thread's last op, without oplog's own time
);

-- An input as it was before its op, or an output as it was after.
CREATE TABLE operand (
    op           INTEGER NOT NULL REFERENCES op,
    output       INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    layout       INTEGER REFERENCES layout,     -- NULL if absent, or if the shape was unreadable
    content      INTEGER REFERENCES content,
    missing      INTEGER NOT NULL,  -- why content is NULL: 0 it is not, 1 omitted by an option,
                                    -- 2 absent (a null pointer), 3 unreadable, 4 too large,
                                    -- 5 lost on the way, 6 on a device, 7 opaque (of no known layout)
    buffer       INTEGER NOT NULL,  -- the address of the memory that it views
    buffer_bytes INTEGER NOT NULL,  -- 0 if unknown
    start        INTEGER NOT NULL,  -- of its first element, in bytes from the buffer's
    identity     INTEGER,           -- the address of libnd4j's DataBuffer, which its views share
    PRIMARY KEY (op, output, position)
) WITHOUT ROWID;

-- References to an array's buffer that a custom op added, and did not take back. Only its first four
-- inputs and outputs are looked at.
CREATE TABLE reference (
    op       INTEGER NOT NULL REFERENCES op,
    output   INTEGER NOT NULL,
    position INTEGER NOT NULL,
    added    INTEGER NOT NULL,
    PRIMARY KEY (op, output, position)
) WITHOUT ROWID;

-- ## Off-heap memory. These tables are empty without --memory.

CREATE TABLE allocation (
    id        INTEGER PRIMARY KEY,  -- in order
    thread    INTEGER NOT NULL REFERENCES thread,
    kind      TEXT NOT NULL,        -- 'array', 'workspace', 'javacpp' or 'cache'
    bytes     INTEGER NOT NULL,
    at_ns     INTEGER NOT NULL,     -- counts as an op's start_ns does
    freed_ns  INTEGER,              -- NULL if it never was
    op        INTEGER NOT NULL,     -- that its thread was running, or else the next of any thread
    stack     INTEGER REFERENCES stack,
    scope     INTEGER REFERENCES scope,
    iteration INTEGER
);

CREATE TABLE memory_sample (
    process INTEGER NOT NULL REFERENCES process,
    at_ns   INTEGER NOT NULL,
    kind    TEXT NOT NULL,          -- 'resident'; 'collection', when a full collection has found
                                    -- what is dead; 'limit', when JavaCPP has run into its own
    bytes   INTEGER                 -- of 'resident'
);

-- An array that an op was given after its memory had been freed, or handed out again.
CREATE TABLE stale (
    op          INTEGER NOT NULL REFERENCES op,
    output      INTEGER NOT NULL,
    position    INTEGER NOT NULL,
    reused      INTEGER NOT NULL,   -- 0 if it was freed
    made_stack  INTEGER REFERENCES stack,
    ended_stack INTEGER REFERENCES stack,   -- NULL where a deallocator's thread freed it
    copied      INTEGER NOT NULL,   -- 1 if the op was given Java's copy of the stale array
    PRIMARY KEY (op, output, position)
) WITHOUT ROWID;

-- ## Crashes and hangs

-- One thread's native stack. Those with the same op and time were taken together, its own first.
CREATE TABLE snapshot (
    id      INTEGER PRIMARY KEY,
    kind    TEXT NOT NULL,          -- 'crash': the first fault of a process that died of it;
                                    -- 'hang': the op had run too long; 'asked': at SIGUSR1
    process INTEGER NOT NULL REFERENCES process,
    op      INTEGER REFERENCES op,  -- NULL for a crash that could be tied to none
    at_ns   INTEGER NOT NULL,       -- counts as an op's start_ns does
    tid     INTEGER NOT NULL,
    worker  INTEGER NOT NULL,       -- 1 for a thread of libnd4j's, BLAS's or OpenMP's own
    state   TEXT,                   -- 'busy' or 'blocked'
    signal  TEXT,
    address INTEGER,                -- of the fault, where the processor gives one
    cut     TEXT                    -- why frames are missing; NULL if none are
);

CREATE TABLE snapshot_frame (
    snapshot INTEGER NOT NULL REFERENCES snapshot,
    depth    INTEGER NOT NULL,      -- from 0, innermost first
    function TEXT,                  -- demangled; NULL if no symbol covers it
    library  TEXT,
    address  INTEGER NOT NULL,      -- from the library's start; in a caller, within its call
    PRIMARY KEY (snapshot, depth)
) WITHOUT ROWID;

-- ## Traced calls

CREATE TABLE function (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,          -- demangled
    library TEXT NOT NULL           -- its path, as the process saw it
);

CREATE TABLE call (
    op          INTEGER NOT NULL REFERENCES op,
    worker      INTEGER NOT NULL,   -- its tid; 0 on the op's own thread
    position    INTEGER NOT NULL,   -- from 0 for each op and thread, in order of entry
    depth       INTEGER NOT NULL,   -- how many of those calls it is inside
    function    INTEGER NOT NULL REFERENCES function,
    start_ns    INTEGER NOT NULL,   -- counts as an op's start_ns does
    duration_ns INTEGER,            -- NULL if it was not seen to end
    inferred    INTEGER NOT NULL,   -- 1 if it left by a tail call or an exception, and duration_ns
                                    -- runs to the first sign of that
    PRIMARY KEY (op, worker, position)
) WITHOUT ROWID;

-- ## Sources

-- Where sources come from: a folder, a jar or one file. Its files are those under its path.
CREATE TABLE source_root (
    path  TEXT PRIMARY KEY,         -- absolute, in the file system's own bytes
    whole INTEGER NOT NULL,         -- 0 for the -sources.jar beside a jar that a JVM had open. That
                                    -- need not exist, and gives only the lines that stacks name
    uid   INTEGER,                  -- the JVM's user and group, if a JVM named it: root reads it
    gid   INTEGER                   -- with their rights
) WITHOUT ROWID;

-- Paths inside those that the user dropped, and that a refresh leaves out.
CREATE TABLE source_forgotten (path TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE source_file (
    id          INTEGER PRIMARY KEY,
    path        TEXT NOT NULL UNIQUE,   -- "JAR!/ENTRY" in a jar; a byte that is no text is "%XX"
    package     TEXT NOT NULL,          -- of its first class
    name        TEXT NOT NULL,          -- as in frame.file
    class       TEXT NOT NULL,          -- the name, up to its first dot
    modified_ns INTEGER NOT NULL,       -- of the file, or of its jar
    bytes       INTEGER NOT NULL,
    declares    TEXT NOT NULL           -- its top-level classes, with their packages, one a line
);

CREATE INDEX source_file_by_name ON source_file (name);

-- Lines count from 1, and end at LF, CRLF or CR, as they do for javac.
CREATE TABLE source_line (
    file INTEGER NOT NULL REFERENCES source_file,
    line INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (file, line)
) WITHOUT ROWID;

-- The file that holds a frame's line, where the log has it and no other could as well be the one.
CREATE TABLE frame_source (
    frame INTEGER PRIMARY KEY REFERENCES frame,
    file  INTEGER NOT NULL REFERENCES source_file
);

-- ## Views

-- JSON has no infinity, and only a norm can be one.
CREATE VIEW operand_json AS
SELECT op, output, position,
       json_object('dtype', dtype, 'shape', json(shape),
                   'hash', nullif(lower(hex(hash)), ''), 'nan', nan, 'inf', inf,
                   'min', min, 'max', max, 'mean', mean,
                   'l2', CASE WHEN l2 = 9e999 THEN 'Infinity' ELSE l2 END) AS json
FROM operand
LEFT JOIN layout ON layout.id = operand.layout
LEFT JOIN content ON content.id = operand.content;

CREATE VIEW OpLogEvent (id, opName, inputs, outputs, stackTrace, sourceCodeLine) AS
SELECT op.id,
       op_name.name,
       (SELECT json_group_array(json(json)) FROM
           (SELECT json FROM operand_json o WHERE o.op = op.id AND output = 0 ORDER BY position)),
       (SELECT json_group_array(json(json)) FROM
           (SELECT json FROM operand_json o WHERE o.op = op.id AND output = 1 ORDER BY position)),
       (SELECT group_concat(text, char(10)) FROM
           (SELECT class || '.' || method || '(' ||
                   CASE WHEN line = -2 THEN 'Native Method'
                        WHEN file IS NULL THEN 'Unknown Source'
                        WHEN line < 0 THEN file
                        ELSE file || ':' || line END || ')' AS text
            FROM stack_frame s JOIN frame ON frame.id = s.frame
            WHERE s.stack = op.stack AND depth >= 0 ORDER BY depth))
       || coalesce(char(10) || '... cut: ' || stack.cut, ''),
       (SELECT trim(text, ' ' || char(9))
        FROM stack_frame s
        JOIN frame ON frame.id = s.frame
        JOIN frame_source ON frame_source.frame = frame.id
        JOIN source_line l ON l.file = frame_source.file AND l.line = frame.line
        WHERE s.stack = op.stack AND depth = stack.site)
FROM op
JOIN op_name ON op_name.id = op.name
LEFT JOIN stack ON stack.id = op.stack;

CREATE VIEW OpScope (id, opName, layer, layerIndex, layerType, phase, iteration, variable, graphOp,
                     test, repetition, durationNs) AS
SELECT op.id, op_name.name, layer, layer_index, layer_type, phase, iteration, variable, graph_op,
       test.name, repetition, duration_ns
FROM op
JOIN op_name ON op_name.id = op.name
LEFT JOIN scope ON scope.id = op.scope
LEFT JOIN test ON test.id = op.test;

CREATE VIEW SourceCodeLine (id, packageName, className, lineNumber, line, fileName, lastUpdated) AS
SELECT (file << 32) + line, package, class, line, text, path,
       datetime(modified_ns / 1000000000, 'unixepoch')
FROM source_line JOIN source_file ON source_file.id = source_line.file;
