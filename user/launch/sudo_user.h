/* The user who called sudo, if that is how this process came to be root. Else these do nothing. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

bool sudo_user_exists(void);
/* That user, or else this process's own. */
uid_t sudo_user_uid(void);

/* Makes the whole process that user's, for good. */
bool sudo_user_become(GError **error);

/* Makes the current thread reach and create files as that user, until it returns to root's ways. */
bool sudo_user_borrow_files(GError **error) G_GNUC_WARN_UNUSED_RESULT;
void sudo_user_return_files(void);
