/* Telling which release a libnd4j is, and so how to read it. */
#pragma once

#include "bpf/events.h"
#include "user/process/library.h"

/* How arrays are passed to the entry points. */
enum convention {
    CONVENTION_BUFFER,  /* an InteropDataBuffer and two shapeInfos */
    CONVENTION_POINTER, /* two pointers and two shapeInfos */
    CONVENTIONS,
    CONVENTION_BLAS = CONVENTIONS,
};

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
