#include "store/model/allocation.h"

const char *const allocation_kind_names[ALLOCATION_KINDS] = {"array", "workspace", "javacpp",
                                                             "cache"};

const char *const sample_kind_names[SAMPLE_KINDS] = {"resident", "collection", "limit"};
