/* A comparison as one self-contained page. Its layout and behaviour are in page/. */
#pragma once

#include "analysis/compare.h"

struct html_file;

/* Finds out early whether the path can be written. What it holds stays until html_file_write(). */
struct html_file *html_file_open(const char *path, GError **error);
bool html_file_write(struct html_file *file, const struct comparison *comparison, GError **error);
/* Removes a file that was created and then not written. */
void html_file_free(struct html_file *file);
typedef struct html_file HtmlFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlFile, html_file_free)
