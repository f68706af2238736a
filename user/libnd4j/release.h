/* Telling which release a libnd4j is, and so how to read it. */
#pragma once

#include "bpf/events.h"
#include "nd4j/releases.h"
#include "user/process/library.h"

struct release {
    const char *name;   /* of the release whose layout it has */
    const char *build;  /* such as "plain" or "avx2"; "unknown" for a library built elsewhere */
    const char *prefix; /* the C++ namespace, mangled */
    enum convention convention;
    const struct nd4j_abi *abi;
    bool on_device;
};

/* Fails for a library whose layout is not known, rather than let it be misread. */
bool release_identify(const struct library *library, struct release *release, GError **error);
