/* The system properties that a JVM was started with. */
#pragma once

#include "indexer/open_as_user.h"
#include "user/process/proc.h"

/*
 * The value of -DNAME= on its command line, in an @file there, or in JAVA_TOOL_OPTIONS and its kin;
 * NULL if it has none. Files are read with `rights`, from the JVM's working `folder`.
 */
char *property_find(const struct proc *proc, const struct rights *rights, const char *folder,
                    const char *name);
