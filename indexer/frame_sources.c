#include "indexer/frame_sources.h"

#include "indexer/resolve.h"
#include "indexer/source_files.h"

#include <string.h>

/* Why the files that were found for a frame do not settle its line, or NULL if they do. */
static char *doubt_about(struct log_index *index, const struct frame *frame, const GArray *files)
{
    const struct source_file *file = (struct source_file *)files->data;
    g_autofree char *location = frame_text(frame);
    if (files->len > 1) {
        g_autofree char *paths = resolve_list_paths(files);
        return g_strdup_printf("%s is ambiguous, and gets no source: it may be in %s; drop one "
                               "with oplog-index LOG --forget PATH",
                               location, paths);
    }
    g_autofree char *text = log_index_line(index, file->id, frame->line);
    /* Kotlin numbers the lines of inlined functions on from the file's end. */
    if (!text && !g_str_has_suffix(file->name, ".kt"))
        return g_strdup_printf("%s is past the end of %s, so that is not the text that ran",
                               location, file->path);
    /* A jar's time tells when it was fetched, not when it was made. */
    if (file->modified_ns > log_index_started_ns(index) && !strstr(file->path, JAR_SEPARATOR))
        return g_strdup_printf("%s was saved after the recording began, and may not be what ran",
                               file->path);
    return NULL;
}

int64_t frame_sources_link(struct log_index *index, const GArray *frames, say_function *say)
{
    g_autoptr(GHashTable) doubted = g_hash_table_new(NULL, NULL);
    int64_t frame_sources = 0;
    for (guint i = 0; i < frames->len; i++) {
        const struct stored_frame *stored = &g_array_index(frames, struct stored_frame, i);
        g_autoptr(GArray) files = resolve_frame(index, &stored->frame);
        const struct source_file *file = (struct source_file *)files->data;
        log_index_link(index, stored->id, files->len == 1 ? file->id : 0);
        frame_sources += files->len == 1;
        g_autofree char *doubt = files->len ? doubt_about(index, &stored->frame, files) : NULL;
        if (doubt && g_hash_table_add(doubted, (gpointer)file->path))
            say("%s", doubt);
    }
    return frame_sources;
}
