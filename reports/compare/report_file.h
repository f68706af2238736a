/* A file that an option names for a report. It holds what the logs hold, and is as private. */
#pragma once

#include "analysis/compare/comparison.h"

#include <stdio.h>

struct report_file;

typedef void report_writer(FILE *stream, const struct comparison *comparison);

/* Finds out early whether the path can be written. What it holds stays until the report is ready.
 */
struct report_file *report_file_open(const char *option, const char *path, GError **error);
/* Does nothing if there is no file. */
bool report_file_write(struct report_file *file, report_writer *write,
                       const struct comparison *comparison, GError **error);
/* Removes a file that was created and then not written. */
void report_file_free(struct report_file *file);
typedef struct report_file ReportFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportFile, report_file_free)
