-- Where a NaN first appeared in a job: the earliest op with one in an output, and none in an input
-- that it reads. ${ops} is a folder of files from `oplog-export --format jsonl`:
--     spark-sql --define ops=hdfs:///user/me/ops -f first_nan.sql
-- Naming the few columns spares Spark a first pass to infer them, and a bad record is an error.
CREATE OR REPLACE TEMPORARY VIEW ops (
    id BIGINT, time_us BIGINT, host STRING, pid BIGINT, application STRING, executor STRING,
    op STRING, status STRING,
    inputs ARRAY<STRUCT<nan: BIGINT, inf: BIGINT, unread: BOOLEAN>>,
    outputs ARRAY<STRUCT<nan: BIGINT>>,
    site STRUCT<class: STRING, method: STRING, file: STRING, line: BIGINT>
) USING json OPTIONS (path '${ops}', mode 'FAILFAST');

SELECT timestamp_micros(time_us) AS time, host, application, executor, pid, id, op,
       concat(site.class, '.', site.method, '(', site.file, ':', site.line, ')') AS site
FROM ops
WHERE status = 'ok'
  -- This one only makes room, and leaves in it whatever was there.
  AND op <> 'create'
  AND exists(outputs, a -> coalesce(a.nan, 0) > 0)
  AND NOT exists(inputs, a -> coalesce(a.nan, 0) > 0 AND a.unread IS NULL)
ORDER BY time_us, id
LIMIT 1;
