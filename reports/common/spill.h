/*
 * Text that comes in for many groups by turns, and goes out one group after another. All but a few
 * megabytes of it wait in a file.
 */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct spool;

/* Takes the descriptor of an empty file. */
struct spool *spool_new(int fd);
void spool_free(struct spool *spool);
typedef struct spool Spool;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* Groups count from 0. A piece is never split. False, with errno, if the file takes no more. */
bool spool_add(struct spool *spool, guint group, const GString *piece);

typedef void spool_taker(const char *text, size_t size, void *context);
/* Hands over a group's text, some pieces at a time, and forgets it. False, with errno. */
bool spool_drain(struct spool *spool, guint group, spool_taker *take, void *context);
