/* The releases of ND4J, and the builds of libnd4j that were published for them. */
#pragma once

/* How arrays are passed to the entry points. */
enum convention {
    CONVENTION_BUFFER,  /* an InteropDataBuffer and two shapeInfos */
    CONVENTION_POINTER, /* two pointers and two shapeInfos */
    CONVENTIONS,
    CONVENTION_BLAS = CONVENTIONS,
};

struct known_release {
    const char *name;
    const char *marker; /* a function that it was the first to export */
    enum convention convention;
    const char *openblas; /* the version of org.bytedeco:openblas that it depends on */
};

enum { KNOWN_RELEASES = 6 };

/* Oldest first. */
extern const struct known_release known_releases[KNOWN_RELEASES];

/* By "1.0.0-M1.1" or "M1.1". NULL if there is none. */
const struct known_release *known_release_named(const char *name);
/* That of a library, given a way to look up its symbols. NULL if it is older or newer than all. */
const struct known_release *known_release_of(const void *(*look_up)(const void *library,
                                                                    const char *symbol),
                                             const void *library);

struct published_build {
    const char *id, *release;
    const char *build; /* "plain", or the end of its jar's classifier */
};

/* By a build id in hex, which may be NULL. NULL if there is none. */
const struct published_build *published_build_with(const char *id);
