#include "user/launch/caller.h"

#include <grp.h>
#include <pwd.h>
#include <sys/fsuid.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_GROUPS = 65536 };

struct caller {
    uid_t uid;
    gid_t gid;
    char *name, *home; /* NULL if the user has no entry */
    gid_t *groups;
    int group_count;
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
    const struct passwd *entry = getpwuid(caller.uid);
    if (entry) {
        caller.name = g_strdup(entry->pw_name);
        caller.home = g_strdup(entry->pw_dir);
        caller.group_count = MAX_GROUPS;
        caller.groups = g_new(gid_t, MAX_GROUPS);
        getgrouplist(caller.name, caller.gid, caller.groups, &caller.group_count);
    }
    return g_memdup2(&caller, sizeof caller);
}

static const struct caller *the_caller(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_caller, NULL);
}

bool caller_exists(void)
{
    return the_caller();
}

bool caller_become(GError **error)
{
    const struct caller *caller = the_caller();
    if (!caller)
        return true;
    if (setgroups(caller->group_count, caller->groups) != 0 || setgid(caller->gid) != 0 ||
        setuid(caller->uid) != 0)
        return fail_errno(error, "cannot become user %u, who called sudo", caller->uid);
    if (caller->name) {
        g_setenv("HOME", caller->home, TRUE);
        g_setenv("USER", caller->name, TRUE);
        g_setenv("LOGNAME", caller->name, TRUE);
    }
    return true;
}

void caller_borrow_files(void)
{
    const struct caller *caller = the_caller();
    if (!caller)
        return;
    /* The C library's setgroups() would change every thread. */
    syscall(SYS_setgroups, caller->group_count, caller->groups);
    setfsgid(caller->gid);
    setfsuid(caller->uid);
}

/* The groups stay the caller's: root needs none. */
void caller_return_files(void)
{
    setfsuid(geteuid());
    setfsgid(getegid());
}
