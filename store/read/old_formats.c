#include "store/read/old_formats.h"

static const char format_1[] =
    "CREATE TEMP VIEW op AS SELECT *, NULL AS scope, NULL AS iteration, NULL AS test,"
    " NULL AS gap_ns FROM main.op;"
    "CREATE TEMP VIEW scope (id, layer, layer_index, layer_type, phase, variable, graph_op) AS"
    " SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;"
    "CREATE TEMP VIEW parameter (process, first_op, layer, name, gradient, layout, buffer,"
    " buffer_bytes, start) AS SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;"
    "CREATE TEMP VIEW operand AS SELECT *, NULL AS identity FROM main.operand;"
    "CREATE TEMP VIEW reference (op, output, position, added) AS SELECT 0, 0, 0, 0 WHERE 0;"
    "CREATE TEMP VIEW allocation (id, thread, kind, bytes, at_ns, freed_ns, op, stack, scope,"
    " iteration) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;"
    "CREATE TEMP VIEW memory_sample (process, at_ns, kind, bytes) AS SELECT 0, 0, 0, 0 WHERE 0;"
    "CREATE TEMP VIEW stale (op, output, position, reused, made_stack, ended_stack, copied) AS"
    " SELECT 0, 0, 0, 0, 0, 0, 0 WHERE 0;"
    "CREATE TEMP VIEW spooled (block, slot) AS SELECT NULL, NULL WHERE 0;"
    "CREATE TEMP VIEW kept (reason, first_op, last_op) AS SELECT NULL, NULL, NULL WHERE 0;"
    "CREATE TEMP VIEW test (id, name, repetition) AS SELECT NULL, NULL, NULL WHERE 0";

bool old_format_present(struct database *database)
{
    if (database_number(database, "PRAGMA user_version") == LOG_FORMAT)
        return false;
    database_script(database, format_1);
    return true;
}
