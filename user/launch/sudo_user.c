#include "user/launch/sudo_user.h"

#include "indexer/open_as_user.h"

#include <grp.h>
#include <pwd.h>
#include <sys/fsuid.h>
#include <unistd.h>

enum { MAX_GROUPS = 65536 };

struct caller {
    uid_t uid;
    gid_t gid;
    char *name, *home; /* NULL if the user has no entry */
    GArray *groups;    /* of gid_t */
};

static bool id_from(const char *variable, unsigned *id)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(g_getenv(variable) ?: "", 10, 0, UINT_MAX - 1, &number, NULL))
        return false;
    *id = number;
    return true;
}

static gpointer find_caller(G_GNUC_UNUSED gpointer unused)
{
    struct caller caller = {0};
    if (geteuid() != 0 || !id_from("SUDO_UID", &caller.uid) || !id_from("SUDO_GID", &caller.gid) ||
        caller.uid == 0)
        return NULL;
    caller.groups = g_array_new(FALSE, FALSE, sizeof(gid_t));
    const struct passwd *entry = getpwuid(caller.uid);
    if (entry) {
        caller.name = g_strdup(entry->pw_name);
        caller.home = g_strdup(entry->pw_dir);
        int count = MAX_GROUPS;
        g_autofree gid_t *groups = g_new(gid_t, MAX_GROUPS);
        getgrouplist(caller.name, caller.gid, groups, &count);
        g_array_append_vals(caller.groups, groups, MIN(count, MAX_GROUPS));
    }
    return g_memdup2(&caller, sizeof caller);
}

static const struct caller *the_caller(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_caller, NULL);
}

bool sudo_user_exists(void)
{
    return the_caller();
}

uid_t sudo_user_uid(void)
{
    const struct caller *caller = the_caller();
    return caller ? caller->uid : geteuid();
}

bool sudo_user_become(GError **error)
{
    const struct caller *caller = the_caller();
    if (!caller)
        return true;
    if (setgroups(caller->groups->len, (gid_t *)caller->groups->data) != 0 ||
        setgid(caller->gid) != 0 || setuid(caller->uid) != 0)
        return fail_errno(error, "cannot become user %u, who called sudo", caller->uid);
    if (caller->name) {
        g_setenv("HOME", caller->home, TRUE);
        g_setenv("USER", caller->name, TRUE);
        g_setenv("LOGNAME", caller->name, TRUE);
    }
    return true;
}

bool sudo_user_borrow_files(GError **error)
{
    const struct caller *caller = the_caller();
    if (!caller ||
        rights_assume(&(struct rights){
            .root = -1, .uid = caller->uid, .gid = caller->gid, .groups = caller->groups}))
        return true;
    sudo_user_return_files();
    return fail(error,
                "cannot open files as user %u, who called sudo: that takes CAP_SETUID and "
                "CAP_SETGID; unset SUDO_UID to record as root",
                caller->uid);
}

/* The groups stay the caller's: root needs none. */
void sudo_user_return_files(void)
{
    setfsuid(geteuid());
    setfsgid(getegid());
}
