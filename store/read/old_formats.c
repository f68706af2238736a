#include "store/read/old_formats.h"

static const char format_1[] =
    "CREATE TEMP VIEW op AS SELECT *, NULL AS scope, NULL AS iteration, NULL AS test FROM main.op;"
    "CREATE TEMP VIEW scope (id, layer, layer_index, layer_type, phase, variable, graph_op) AS"
    " SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;"
    "CREATE TEMP VIEW parameter (process, first_op, layer, name, gradient, layout, buffer,"
    " buffer_bytes, start) AS SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL WHERE 0;"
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
