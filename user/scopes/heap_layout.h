/* How one running HotSpot lays out objects and locals. All that differs by JDK or flag is here. */
#pragma once

#include "user/jvm/hotspot.h"

struct heap_layout {
    struct hotspot vm;
    struct heap_abi abi;
    const char *concurrent_collector; /* the name of one that moves objects at any time, or NULL */

    bool compact_headers, compressed_classes;
    uint64_t class_base;
    unsigned class_shift;
    unsigned compressed_location; /* the type of a local that is a compressed reference */

    /* Offsets of fields, in bytes. */
    uint64_t class_super, class_layout_helper, class_pool, class_fields;
    int64_t class_field_count; /* NO_FIELD if the fields are a stream, which counts them itself */
    uint64_t const_max_locals;
    uint64_t nmethod_objects; /* of the offset of the objects that its code holds as constants */
};

bool heap_layout_read(struct heap_layout *layout, pid_t pid, const struct hotspot *vm,
                      struct vm_tables *tables, GError **error);
