-- Copies the log that is attached as `part` into the merged one. `temp.this` is its row of
-- `temp.parts`, and `temp.ids` has the new id of each op.

-- Every other id moves up past those that are there.
CREATE TEMP TABLE up AS SELECT
    number AS part, name AS log,
    started_ns - (SELECT min(started_ns) FROM temp.parts) AS ns,
    (SELECT coalesce(max(id), 0) FROM main.process) AS process,
    (SELECT coalesce(max(id), 0) FROM main.thread) AS thread,
    (SELECT coalesce(max(id), 0) FROM main.frame) AS frame,
    (SELECT coalesce(max(id), 0) FROM main.stack) AS stack,
    (SELECT coalesce(max(id), 0) FROM main.layout) AS layout,
    (SELECT coalesce(max(id), 0) FROM main.content) AS content,
    (SELECT coalesce(max(id), 0) FROM main.scope) AS scope,
    (SELECT coalesce(max(id), 0) FROM main.test) AS test,
    (SELECT coalesce(max(id), 0) FROM main.op_name) AS name,
    (SELECT coalesce(max(list), 0) FROM main.argument) AS list,
    (SELECT coalesce(max(id), 0) FROM main.snapshot) AS snapshot,
    (SELECT coalesce(max(id), 0) FROM main.function) AS function,
    (SELECT coalesce(max(id), 0) FROM main.source_file) AS file,
    first_place
FROM temp.this;

INSERT INTO main.process
SELECT id + up.process, host, pid, command, release, jdk, application, executor
FROM up, part.process;

INSERT INTO main.thread
SELECT id + up.thread, t.process + up.process, tid, t.name FROM up, part.thread t;

INSERT INTO main.environment
SELECT e.process + up.process, e.name, value FROM up, part.environment e
WHERE e.process NOT NULL OR (e.name, value) NOT IN
    (SELECT name, value FROM main.environment WHERE process IS NULL);
INSERT INTO main.environment SELECT id + up.process, 'log', log FROM up, part.process;

INSERT INTO main.loss
SELECT kind, log || ': ' || message, count, new
FROM up, part.loss LEFT JOIN ids ON ids.part = up.part AND old = op;

INSERT INTO main.frame SELECT id + up.frame, class, method, f.file, line, library
FROM up, part.frame f;
INSERT INTO main.stack SELECT id + up.stack, cut, site, caller FROM up, part.stack;
INSERT INTO main.stack_frame SELECT s.stack + up.stack, depth, s.frame + up.frame
FROM up, part.stack_frame s;
INSERT OR IGNORE INTO main.skipped_prefix SELECT prefix FROM part.skipped_prefix;

INSERT INTO main.layout SELECT id + up.layout, dtype, shape, strides, ordering, length
FROM up, part.layout;

-- The values stay where they are, and a place tells in which log.
INSERT INTO main.content
SELECT id + up.content, hash, bytes, place + first_place, nan, inf, min, max, mean, l2, sketch
FROM up, part.content;

INSERT INTO main.scope
SELECT id + up.scope, layer, layer_index, layer_type, phase, variable, graph_op FROM up, part.scope;
INSERT INTO main.parameter
SELECT p.process + up.process,
       (SELECT new FROM ids WHERE ids.part = up.part AND old >= first_op ORDER BY old) AS first,
       layer, p.name, gradient, p.layout + up.layout, buffer, buffer_bytes, start
FROM up, part.parameter p WHERE first NOT NULL;
INSERT INTO main.test SELECT id + up.test, t.name, repetition FROM up, part.test t;

INSERT INTO main.op_name SELECT id + up.name, n.name, entry FROM up, part.op_name n;
INSERT INTO main.argument SELECT a.list + up.list, position, a.name, dtype, data, json
FROM up, part.argument a;

INSERT INTO main.op
SELECT new, o.thread + up.thread, o.name + up.name, status, partial, start_ns + ns, duration_ns,
       cpu_ns, wait_ns, o.stack + up.stack, arguments + up.list, rng_root, rng_node, error,
       o.scope + up.scope, iteration, o.test + up.test, gap_ns
FROM up CROSS JOIN part.op o JOIN ids ON ids.part = up.part AND old = id;

INSERT INTO main.operand
SELECT new, output, position, o.layout + up.layout, o.content + up.content, missing, buffer,
       buffer_bytes, start, identity
FROM up CROSS JOIN part.operand o JOIN ids ON ids.part = up.part AND old = op;
INSERT INTO main.reference SELECT new, output, position, added
FROM up CROSS JOIN part.reference JOIN ids ON ids.part = up.part AND old = op;

INSERT INTO main.allocation
SELECT NULL, a.thread + up.thread, kind, bytes, at_ns + ns, freed_ns + ns,
       coalesce((SELECT new FROM ids WHERE ids.part = up.part AND old >= op ORDER BY old),
                (SELECT max(new) + 1 FROM ids), 0),
       a.stack + up.stack, a.scope + up.scope, iteration
FROM up, part.allocation a ORDER BY id;
INSERT INTO main.memory_sample SELECT s.process + up.process, at_ns + ns, kind, bytes
FROM up, part.memory_sample s;
INSERT INTO main.stale
SELECT new, output, position, reused, made_stack + up.stack, ended_stack + up.stack, copied
FROM up CROSS JOIN part.stale JOIN ids ON ids.part = up.part AND old = op;

INSERT INTO main.snapshot
SELECT id + up.snapshot, kind, s.process + up.process, new, at_ns + ns, tid, worker, state, signal,
       address, cut
FROM up, part.snapshot s LEFT JOIN ids ON ids.part = up.part AND old = op
WHERE op IS NULL OR new NOT NULL;
INSERT INTO main.snapshot_frame SELECT f.snapshot + up.snapshot, depth, f.function, library, address
FROM up, part.snapshot_frame f WHERE f.snapshot + up.snapshot IN (SELECT id FROM main.snapshot);

INSERT INTO main.function SELECT id + up.function, f.name, library FROM up, part.function f;
INSERT INTO main.call
SELECT new, worker, position, depth, c.function + up.function, start_ns + ns, duration_ns, inferred
FROM up CROSS JOIN part.call c JOIN ids ON ids.part = up.part AND old = op;

-- Of the files with one path, the first is kept. It serves the others' frames if it has their text.
INSERT OR IGNORE INTO main.source_file
SELECT id + up.file, path, package, f.name, class, modified_ns, bytes, declares
FROM up, part.source_file f;
INSERT INTO main.source_line SELECT l.file + up.file, line, text
FROM up, part.source_line l WHERE l.file + up.file IN (SELECT id FROM main.source_file);
-- Each log may hold other lines of a file in a library's jar.
INSERT OR IGNORE INTO main.source_line SELECT kept.id, line, text
FROM part.source_file own
JOIN main.source_file kept ON kept.path = own.path AND kept.bytes = own.bytes
JOIN part.source_line l ON l.file = own.id
WHERE instr(own.path, '!/');
INSERT INTO main.frame_source SELECT tie.frame + up.frame, kept.id
FROM up, part.frame_source tie
JOIN part.frame ON part.frame.id = tie.frame
JOIN part.source_file own ON own.id = tie.file
JOIN main.source_file kept ON kept.path = own.path
WHERE (SELECT text FROM main.source_line WHERE file = kept.id AND line = part.frame.line) IS
      (SELECT text FROM part.source_line WHERE file = own.id AND line = part.frame.line);

DROP TABLE up;
