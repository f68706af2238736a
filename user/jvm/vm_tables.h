/*
 * The tables in which HotSpot describes its own C++ types, for its serviceability agent.
 *
 * A field is named "Type::field" and a type's size "Type". Where JDKs disagree, give the choices:
 * "nmethod::_method|CompiledMethod::_method".
 */
#pragma once

#include "user/process/library.h"

struct vm_tables;

struct vm_tables *vm_tables_read(pid_t pid, const struct library *libjvm, GError **error);
void vm_tables_free(struct vm_tables *tables);
typedef struct vm_tables VmTables;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VmTables, vm_tables_free)

bool vm_tables_has(const struct vm_tables *tables, const char *names);
/* A field's offset, a static field's address, a type's size or a constant; or else 0. */
uint64_t vm_tables_get(struct vm_tables *tables, const char *names);
/* Fails if vm_tables_get() was ever asked for something that the tables lack. */
bool vm_tables_check(const struct vm_tables *tables, GError **error);
