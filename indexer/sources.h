/*
 * Bringing the sources in a log up to date with their roots, so that it explains itself anywhere.
 * A file is read again only if its size or its time has changed, and goes if it has vanished.
 */
#pragma once

#include "indexer/frame_sources.h"
#include "indexer/open_as_user.h"

struct sources;

/* Whatever is passed over, altered or in doubt is said at once. */
struct sources *sources_new(struct log_index *index, say_function *say);
void sources_free(struct sources *sources);
typedef struct sources Sources;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/*
 * Indexes a folder, a jar or a file, whole. `rights` are those of the JVM that named it, by an
 * absolute path, or NULL for the user's own. Fails if it cannot be read or holds no sources.
 * What a JVM finds in another file system than ours is kept as "container-PID:PATH", and is never
 * refreshed.
 */
bool sources_add(struct sources *sources, const char *path, const struct rights *rights,
                 GError **error);
/* Takes the lines that stacks name from a jar, which need not exist yet. */
void sources_add_library(struct sources *sources, const char *jar, const struct rights *rights);

/* These go over the roots that the log knew. One that cannot be read keeps its files. */
void sources_refresh(struct sources *sources);
void sources_refresh_libraries(struct sources *sources);

/* Drops all at or under a path, until it or a folder above is added again. Fails if none is. */
bool sources_forget(struct sources *sources, const char *path, GError **error);

/* Links the frames to their files again, finishes the index, and only then says what was done. */
bool sources_finish(struct sources *sources, GError **error);
/* How many files were met, whatever came of them. */
int64_t sources_count(const struct sources *sources);
