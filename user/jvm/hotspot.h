/* Where one running HotSpot keeps its code and its classes. All that differs by JDK is here. */
#pragma once

#include "bpf/events.h"
#include "user/jvm/vm_tables.h"

/*
 * How to find one part of an nmethod: start from the address in the field `base`, or from the
 * nmethod itself, and add the 32-bit number in the field `offset`, if there is one.
 */
struct nmethod_part {
    int64_t base, offset;
};
enum { NO_FIELD = -1 };

/* But for the first four, these are offsets of fields and sizes of types, in bytes. */
struct hotspot {
    struct jvm_abi abi;
    const char *version;  /* interned */
    unsigned number_bias; /* added to each byte of a compressed number */
    unsigned hidden_bit;

    uint64_t blob_name, nmethod_method;
    struct nmethod_part code, pc_descs, pc_descs_end, scopes, metadata;
    int64_t metadata_in_data; /* a 16-bit number to add to that as well, or NO_FIELD */
    uint64_t pc_desc_size, pc_desc_pc, pc_desc_scope;

    uint64_t method_const, method_access_flags;
    int64_t method_hidden; /* NO_FIELD if the bit is among the ConstMethod's flags */
    uint64_t const_size, const_words, const_pool, const_flags, const_code_size, const_name;
    uint64_t pool_size, pool_holder;
    int64_t pool_source_file, class_source_file; /* one of them is NO_FIELD */
    uint64_t class_name, symbol_length, symbol_body;
};

/*
 * The JVM must have finished starting, as it has by the time that Java code loads a library.
 * `kept`, unless NULL, gets the tables that this was read from.
 */
bool hotspot_read(struct hotspot *hotspot, const struct proc *proc, const GPtrArray *mappings,
                  struct vm_tables **kept, GError **error);
