#include "nd4j/releases.h"

#include <glib.h>

#define VERSION "1.0.0-"

const struct known_release known_releases[KNOWN_RELEASES] = {
    {VERSION "beta6", "execCustomOp2", CONVENTION_POINTER, "0.3.7-1.5.2"},
    {VERSION "beta7", "dbPrimaryBuffer", CONVENTION_BUFFER, "0.3.9-1-1.5.3"},
    {VERSION "M1", "buildInfo", CONVENTION_BUFFER, "0.3.13-1.5.5"},
    {VERSION "M1.1", "_ZN2sd3ops3eigC1Ev", CONVENTION_BUFFER, "0.3.13-1.5.5"},
    {VERSION "M2", "getRandomGeneratorNextInt", CONVENTION_BUFFER, "0.3.19-1.5.7"},
    {VERSION "M2.1", "dbUseCount", CONVENTION_BUFFER, "0.3.19-1.5.7"},
};

/* Snapshots after M2.1 keep the entry points' names, with other layouts. They export this. */
static const char later_marker[] = "toggleOpTrace";

static const struct published_build published_builds[] = {
    {"8063cd2697e9abb9c7e3260429136d85334f1879", "beta6", "plain"},
    {"b2241be7f03132ea9b9406444fd355186732140b", "beta7", "plain"},
    {"2abb312acf5a478cb78c74aab6b719f0e1f4d752", "M1", "plain"},
    {"6bb614c0231c675c78e5d07ef29f315e643920a3", "M1.1", "plain"},
    {"a2b71ec88578f863a1809c1306fa395e83828608", "M1.1", "compat"},
    {"66a518338eca4dbd0c5e451062458da4768baba0", "M2", "plain"},
    {"6539ce808effc7f108aeebf3b2c2f568687aadf2", "M2.1", "plain"},
    {"a64699bcb11c6081a0aa438d4b407ddb438a3196", "M2.1", "avx2"},
    {"a39196c3e9e007a7e8a5727f8f337e80e0aa0364", "M2.1", "onednn"},
    {"ad75c1470f0fc3dd944878f471909219dc31ee64", "M2.1", "avx512"},
    {"eac6ce5bf304064d406188d5858e68730c0ba019", "M2.1", "onednn-avx2"},
    {"439a90a11c7b0c9666f8bfba7146cabde7a818a6", "M2.1", "compat"},
    {"4e9681d2767924168724dfc98f97260eb9f3748e", "M2.1", "cuda-11.6"},
};

const struct known_release *known_release_named(const char *name)
{
    for (const struct known_release *each = known_releases; each < known_releases + KNOWN_RELEASES;
         each++)
        if (g_str_equal(name, each->name) || g_str_equal(name, each->name + strlen(VERSION)))
            return each;
    return NULL;
}

const struct known_release *known_release_of(const void *(*look_up)(const void *library,
                                                                    const char *symbol),
                                             const void *library)
{
    if (!look_up(library, known_releases[0].marker) || look_up(library, later_marker))
        return NULL;
    const struct known_release *release = &known_releases[KNOWN_RELEASES - 1];
    while (!look_up(library, release->marker))
        release--;
    return release;
}

const struct published_build *published_build_with(const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(published_builds); i++)
        if (g_strcmp0(id, published_builds[i].id) == 0)
            return &published_builds[i];
    return NULL;
}
