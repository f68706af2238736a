/* Turning a folder of the agent's files, whoever wrote them, into a log that can be compared. */
#pragma once

#include "base/error.h"

struct import {
    GPtrArray *lines;   /* by stack id: the line of source that its events were listed under */
    bool has_details;   /* some event has the types and arguments that oplog adds */
    bool lacks_details; /* some event has not */
};

/* Without `with_details`, every event is read as if the agent had written it. */
bool import_folder(struct import *import, const char *folder, const char *log, bool with_details,
                   GError **error);
void import_clear(struct import *import);
