/*
 * Keeps a growing log out of the page cache. Private to store/.
 *
 * Values come by the gigabyte and are not read again soon. Left alone they would push out the
 * program's own files, and each would need a fresh page, which in a virtual machine can cost more
 * than all the rest of storing it. The writer never waits for the disk on this account.
 */
#pragma once

struct page_cache;

/* The descriptors must outlive it. */
struct page_cache *page_cache_new(int log, int spool);
void page_cache_free(struct page_cache *page_cache);
