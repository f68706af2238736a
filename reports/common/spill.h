/*
 * Text that comes in for many groups by turns, and goes out one group after another. All but a few
 * megabytes of it wait in a file.
 */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct spill;

/* Takes the descriptor of an empty file. */
struct spill *spill_new(int fd);
void spill_free(struct spill *spill);
typedef struct spill Spill;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spill, spill_free)

/* Groups count from 0. A piece is never split. False, with errno, if the file takes no more. */
bool spill_add(struct spill *spill, guint group, const GString *piece);

typedef void spill_taker(const char *text, size_t size, void *context);
/* Hands over a group's text, some pieces at a time, and forgets it. False, with errno. */
bool spill_drain(struct spill *spill, guint group, spill_taker *take, void *context);
