#include "indexer/sources.h"

#include "base/text.h"
#include "indexer/language.h"
#include "indexer/lines.h"
#include "indexer/resolve.h"
#include "indexer/source_files.h"

#include <errno.h>
#include <string.h>
#include <sys/fsuid.h>

#define CONTAINER_PREFIX "container-"

enum outcome { ADDED, REFRESHED, UNCHANGED, REMOVED, SKIPPED, OUTCOMES };

struct sources {
    struct log_index *index;
    say_function *say;
    GArray *roots, *files, *frames; /* as the log had them */
    GPtrArray *forgotten;
    int64_t counts[OUTCOMES];

    /* All keys are interned. */
    GHashTable *unvisited;      /* of `files`, by path */
    GHashTable *visited;        /* paths of files, and whether the log now holds each */
    GHashTable *walked;         /* paths of roots */
    GHashTable *frames_by_file; /* lists of struct frame, by file name */

    /* Of the root that is being walked. */
    const char *root;
    pid_t container; /* 0 if it is in our own file system */
    bool whole;
    int64_t held;
};

struct sources *sources_new(struct log_index *index, say_function *say)
{
    struct sources *sources = g_new(struct sources, 1);
    *sources = (struct sources){
        .index = index,
        .say = say,
        .roots = log_index_roots(index),
        .files = log_index_files(index),
        .frames = log_index_frames(index),
        .forgotten = log_index_forgotten(index),
        .unvisited = g_hash_table_new(NULL, NULL),
        .visited = g_hash_table_new(NULL, NULL),
        .walked = g_hash_table_new(NULL, NULL),
        .frames_by_file =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    for (guint i = 0; i < sources->files->len; i++) {
        struct source_file *file = &g_array_index(sources->files, struct source_file, i);
        g_hash_table_insert(sources->unvisited, (gpointer)file->path, file);
    }
    for (guint i = 0; i < sources->frames->len; i++) {
        struct frame *frame = &g_array_index(sources->frames, struct stored_frame, i).frame;
        gpointer name = (gpointer)resolve_file_name(frame);
        if (!g_hash_table_contains(sources->frames_by_file, name))
            g_hash_table_insert(sources->frames_by_file, name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(sources->frames_by_file, name), frame);
    }
    return sources;
}

void sources_free(struct sources *sources)
{
    g_array_unref(sources->roots);
    g_array_unref(sources->files);
    g_array_unref(sources->frames);
    g_ptr_array_unref(sources->forgotten);
    g_hash_table_unref(sources->unvisited);
    g_hash_table_unref(sources->visited);
    g_hash_table_unref(sources->walked);
    g_hash_table_unref(sources->frames_by_file);
    g_free(sources);
}

/* A path as the log spells it: text, whatever its bytes. Interned. */
static const char *spell(const char *path)
{
    g_autofree char *text = g_uri_escape_string(path, " !\"#$%&'()*+,/:;<=>?@[\\]^`{|}", TRUE);
    return g_intern_string(text);
}

/* Inside the root that is being walked. No path of ours starts as a container's does. */
static const char *spell_walked(const struct sources *sources, const char *path)
{
    g_autofree char *label =
        sources->container ? g_strdup_printf(CONTAINER_PREFIX "%d:", sources->container) : NULL;
    g_autofree char *labelled = g_strconcat(label ?: "", path, NULL);
    return spell(labelled);
}

static bool is_under(const char *path, const char *root)
{
    if (!g_str_has_prefix(path, root))
        return false;
    const char *rest = path + strlen(root);
    return !*rest || *rest == '/' || g_str_has_prefix(rest, JAR_SEPARATOR) ||
           g_str_equal(root, "/");
}

/* ## Files */

/* What cannot be read has not vanished, and the log may hold the only copy. */
static void pass_over(void *context, const char *path, const GError *reason)
{
    struct sources *sources = context;
    bool kept = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sources->unvisited);
    for (gpointer held, prefix = (gpointer)spell_walked(sources, path);
         g_hash_table_iter_next(&each, &held, NULL);)
        if (is_under(held, prefix)) {
            g_hash_table_iter_remove(&each);
            kept = true;
        }
    sources->counts[SKIPPED]++;
    sources->say("skipped: %s%s", reason->message, kept ? "; the log keeps what it had of it" : "");
}

/* By a path inside the root that is being walked. */
static bool is_forgotten(const struct sources *sources, const char *path)
{
    for (guint i = 0; !sources->container && i < sources->forgotten->len; i++) {
        const char *forgotten = sources->forgotten->pdata[i];
        if (is_under(path, forgotten) && !is_under(sources->root, forgotten))
            return true;
    }
    return false;
}

static bool is_named(const struct sources *sources, const struct source_file *file)
{
    const GPtrArray *frames = g_hash_table_lookup(sources->frames_by_file, file->name);
    for (guint i = 0; frames && i < frames->len; i++)
        if (!file->declares || resolve_shares_package(file, frames->pdata[i]))
            return true;
    return false;
}

/* Makes NULL of the lines that no stack names. */
static void drop_unnamed_lines(const struct sources *sources, const struct source_file *file,
                               GPtrArray *lines)
{
    g_autofree bool *named = g_new0(bool, lines->len);
    const GPtrArray *frames = g_hash_table_lookup(sources->frames_by_file, file->name);
    for (guint i = 0; frames && i < frames->len; i++) {
        const struct frame *frame = frames->pdata[i];
        if (frame->line > 0 && frame->line <= lines->len && resolve_shares_package(file, frame))
            named[frame->line - 1] = true;
    }
    for (guint i = 0; i < lines->len; i++)
        if (!named[i])
            lines->pdata[i] = NULL;
}

/* A partial file may since have been named by the user, or by more stacks after a breakpoint. */
static bool lacks_lines(const struct sources *sources, const struct source_file *file)
{
    if (!log_index_is_partial(sources->index, file->id))
        return false;
    const GPtrArray *frames = g_hash_table_lookup(sources->frames_by_file, file->name);
    for (guint i = 0; frames && i < frames->len; i++) {
        const struct frame *frame = frames->pdata[i];
        g_autofree char *text = log_index_line(sources->index, file->id, frame->line);
        if (!text && resolve_shares_package(file, frame))
            return true;
    }
    return sources->whole;
}

static char *first_package(const char *classes)
{
    const char *dot = memrchr(classes, '.', strcspn(classes, "\n"));
    return g_strndup(classes, dot ? dot - classes : 0);
}

/* `old` is what the log has at that path, or NULL. False if the file is not stored. */
static bool store(struct sources *sources, const struct found *found, struct source_file file,
                  const struct source_file *old)
{
    bool wanted = sources->whole || old;
    /* By its name before it is read, and by its package after. */
    if (!wanted && !is_named(sources, &file))
        return false;
    g_autoptr(GError) reason = NULL;
    g_autoptr(GString) bytes = found_read(found, &reason);
    if (!bytes) {
        pass_over(sources, found->path, reason);
        return false;
    }
    bool replaced;
    g_autofree char *text = lines_decode(bytes, &replaced);
    g_autofree char *classes = language_classes(file.name, text);
    g_autofree char *package = first_package(classes);
    file.declares = classes;
    file.package = package;
    if (!wanted && !is_named(sources, &file))
        return false;
    if (replaced)
        sources->say("%s is not all UTF-8: its other bytes are kept as \ufffd", file.path);
    g_autoptr(GPtrArray) lines = lines_split(text);
    /* A library's jar may also lie in a folder that was named. */
    if (!sources->whole && (!old || log_index_is_partial(sources->index, old->id)))
        drop_unnamed_lines(sources, &file, lines);
    if (old)
        log_index_remove_file(sources->index, old->id);
    log_index_add_file(sources->index, &file, lines);
    sources->counts[old ? REFRESHED : ADDED]++;
    return true;
}

static void visit(void *context, const struct found *found)
{
    struct sources *sources = context;
    if (is_forgotten(sources, found->path))
        return;
    const char *path = spell_walked(sources, found->path);
    gpointer held;
    if (!g_hash_table_lookup_extended(sources->visited, path, NULL, &held)) {
        const struct source_file *old = g_hash_table_lookup(sources->unvisited, path);
        struct source_file file = {.path = path,
                                   .name = g_intern_string(basename(path)),
                                   .modified_ns = found->modified_ns,
                                   .bytes = found->bytes};
        bool same = old && old->modified_ns == file.modified_ns && old->bytes == file.bytes &&
                    !(found->jar && lacks_lines(sources, old));
        sources->counts[UNCHANGED] += same;
        held = GINT_TO_POINTER(same || store(sources, found, file, old));
        g_hash_table_insert(sources->visited, (gpointer)path, held);
    }
    if (held) {
        g_hash_table_remove(sources->unvisited, path);
        sources->held++;
    }
}

static int64_t remove_unvisited(struct sources *sources, const char *prefix)
{
    int64_t count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sources->unvisited);
    for (gpointer path, file; g_hash_table_iter_next(&each, &path, &file);) {
        if (!is_under(path, prefix))
            continue;
        log_index_remove_file(sources->index, ((struct source_file *)file)->id);
        g_hash_table_iter_remove(&each);
        count++;
    }
    sources->counts[REMOVED] += count;
    return count;
}

/* ## Roots */

static pid_t container_of(const char *path, const struct rights *rights)
{
    return rights && !rights_share_path(rights, path) ? rights->pid : 0;
}

/* A container's path would be another file to a later refresh, which has only our file system. */
static void remember(struct sources *sources, const struct source_root *root,
                     const struct rights *rights)
{
    if (!container_of(root->path, rights))
        log_index_add_root(sources->index, root);
}

/* With no `rights`, root reads what a JVM named as the user that the log remembers. */
static bool walk(struct sources *sources, const struct source_root *root,
                 const struct rights *rights, GError **error)
{
    const struct rights remembered = {.root = -1, .uid = (uid_t)root->uid, .gid = (gid_t)root->gid};
    if (!rights && root->uid != NO_USER && setfsuid(-1) == 0)
        rights = &remembered;
    if (!sources->container)
        g_hash_table_add(sources->walked, (gpointer)root->path);
    sources->root = root->path;
    sources->whole = root->whole;
    return source_files_walk(root->path, rights, &(struct visitor){visit, pass_over, sources},
                             error);
}

/* A whole root with nothing in it is more likely not mounted than emptied, and fails. */
static bool update(struct sources *sources, const struct source_root *root,
                   const struct rights *rights, GError **error)
{
    sources->held = 0;
    sources->container = container_of(root->path, rights);
    if (!walk(sources, root, rights, error))
        return false;
    /* A root inside this one may lie where a walk does not go, as in a hidden folder. */
    for (guint i = 0; !sources->container && i < sources->roots->len; i++) {
        const struct source_root *inner = &g_array_index(sources->roots, struct source_root, i);
        if (inner->path != root->path && is_under(inner->path, root->path))
            walk(sources, inner, rights, NULL);
    }
    if (root->whole && !sources->held)
        return fail(error, "%s holds no Java, Kotlin, Scala or Groovy sources that can be read%s",
                    root->path,
                    g_str_has_suffix(root->path, ".jar") ? "; is it a -sources.jar?" : "");
    remove_unvisited(sources, spell_walked(sources, root->path));
    return true;
}

/* Interned. Links are resolved where they are ours to follow, and lead somewhere. */
static const char *absolute(const char *path, const struct rights *rights)
{
    g_autofree char *real = rights ? NULL : realpath(path, NULL);
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    return g_intern_string(real ?: plain);
}

static struct source_root root_at(const char *path, bool whole, const struct rights *rights)
{
    return (struct source_root){absolute(path, rights), whole,
                                rights ? (int64_t)rights->uid : NO_USER,
                                rights ? (int64_t)rights->gid : NO_USER};
}

bool sources_add(struct sources *sources, const char *path, const struct rights *rights,
                 GError **error)
{
    if (!*path)
        return fail(error, "an empty path names no sources");
    struct source_root root = root_at(path, true, rights);
    for (guint i = sources->forgotten->len; i-- > 0;)
        if (is_under(sources->forgotten->pdata[i], root.path))
            log_index_forget(sources->index, g_ptr_array_remove_index(sources->forgotten, i),
                             false);
    if (!update(sources, &root, rights, error))
        return false;
    remember(sources, &root, rights);
    return true;
}

static void refresh(struct sources *sources, const struct source_root *root,
                    const struct rights *rights)
{
    g_autoptr(GError) error = NULL;
    bool walked =
        g_hash_table_contains(sources->walked, root->path) && !container_of(root->path, rights);
    if (walked || update(sources, root, rights, &error))
        return;
    if (root->whole)
        sources->say("%s; its sources stay as they were last indexed", error->message);
    else if (error->code != ENOENT)
        pass_over(sources, root->path, error);
}

void sources_add_library(struct sources *sources, const char *jar, const struct rights *rights)
{
    struct source_root root = root_at(jar, false, rights);
    remember(sources, &root, rights);
    refresh(sources, &root, rights);
}

static void refresh_known(struct sources *sources, bool whole)
{
    for (guint i = 0; i < sources->roots->len; i++) {
        const struct source_root *root = &g_array_index(sources->roots, struct source_root, i);
        if (root->whole == whole)
            refresh(sources, root, NULL);
    }
}

void sources_refresh(struct sources *sources)
{
    refresh_known(sources, true);
}

void sources_refresh_libraries(struct sources *sources)
{
    refresh_known(sources, false);
}

bool sources_forget(struct sources *sources, const char *path, GError **error)
{
    bool in_container = g_regex_match_simple("^" CONTAINER_PREFIX "\\d+:", path, G_REGEX_RAW, 0);
    const char *gone = in_container ? g_intern_string(path) : absolute(path, NULL);
    int64_t count = remove_unvisited(sources, spell(gone));
    for (guint i = sources->roots->len; i-- > 0;) {
        const char *root = g_array_index(sources->roots, struct source_root, i).path;
        if (!is_under(root, gone))
            continue;
        log_index_remove_root(sources->index, root);
        g_array_remove_index(sources->roots, i);
        count++;
    }
    log_index_forget(sources->index, gone, true);
    g_ptr_array_add(sources->forgotten, (gpointer)gone);
    return count || fail(error, "the log has no sources under %s", gone);
}

int64_t sources_count(const struct sources *sources)
{
    int64_t total = 0;
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        total += sources->counts[outcome];
    return total;
}

bool sources_finish(struct sources *sources, GError **error)
{
    static const char *const names[OUTCOMES] = {"added", "refreshed", "unchanged", "removed",
                                                "skipped"};
    int64_t frame_sources = frame_sources_link(sources->index, sources->frames, sources->say);
    if (!log_index_finish(sources->index, error))
        return false;
    if (!sources_count(sources))
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        g_autofree char *count = text_count(sources->counts[outcome], NULL);
        g_string_append_printf(text, "%s%s %s", outcome ? ", " : "", count, names[outcome]);
    }
    sources->say("source files: %s", text->str);
    if (!frame_sources && sources->frames->len)
        sources->say("no frame of any stack has its source in the log");
    return true;
}
