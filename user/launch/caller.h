/* The user who called sudo, if that is how this process came to be root. Else these do nothing. */
#pragma once

#include "base/error.h"

bool caller_exists(void);

/* Makes the whole process that user's, for good. */
bool caller_become(GError **error);

/* Makes the current thread reach and create files as that user, until it returns to root's ways. */
void caller_borrow_files(void);
void caller_return_files(void);
