/* What the files about one AOT cache say, joined. Elements go by their numbers. */
#pragma once

#include "aot/file.h"

#include <stdint.h>

/* Those that have a meaning here. Every element also keeps the map's own name for its type. */
enum aot_type {
    AOT_OTHER,
    AOT_CLASS,
    AOT_METHOD,
    AOT_SYMBOL,
    AOT_OBJECT,
    AOT_CONSTANT_POOL,
    AOT_METHOD_COUNTERS,
    AOT_METHOD_DATA,
    AOT_CLASS_TRAINING,
    AOT_METHOD_TRAINING,
    AOT_COMPILATION,
    AOT_TYPES,
};

extern const char *const aot_type_names[AOT_TYPES];

enum aot_flag {
    AOT_HEAP_ROOT = 1 << 0,
    AOT_RUN = 1 << 1,     /* the JVM counted its calls in training; or, of a class, a method's */
    AOT_TRAINED = 1 << 2, /* it has training data; or, of a class, a method has */
    AOT_LINKED = 1 << 3,  /* the training log has its constant pool */
    AOT_SHARED = 1 << 4,  /* production loaded it from a cache */
};

enum { AOT_NONE = -1, AOT_LEVELS = 5 };

struct aot_element {
    const char *name;      /* a class's has dots; NULL if it has none */
    const char *type_name; /* interned */
    uint64_t address;      /* 0 unless it is in the map */
    int32_t size;          /* AOT_NONE if it is not known */
    int32_t owner;         /* a method's class, or what training data is about; or AOT_NONE */
    uint8_t type, flags;
    uint8_t files;  /* a bit for each kind of file that has it */
    uint8_t levels; /* a bit for each level at which training compiled it */
};

enum aot_relation {
    AOT_EXTENDS,
    AOT_LINKS,    /* by an entry of its constant pool that is resolved in the cache */
    AOT_MENTIONS, /* by one that is not */
    AOT_OWNS,     /* its methods, its training data, its object */
    AOT_USES,     /* a symbol, or a class in a signature */
    AOT_HOLDS,    /* an object in a field */
    AOT_INSTANCE_OF,
    AOT_RELATIONS,
};

struct aot_reference {
    int32_t from, to;
    enum aot_relation relation;
};

/* An entry of a constant pool that training resolved, and the cache holds unresolved. */
struct aot_reverted {
    int32_t owner;
    const char *target;
};

struct aot_cache {
    GArray *files;    /* of struct aot_file, in order of kind */
    GArray *elements; /* of struct aot_element */
    /* Of struct aot_reference, each once: in order of `from`, and of `to`. */
    GArray *references, *back_references;
    GHashTable *classes, *methods; /* numbers, from 1, by name */
    GHashTable *sources;           /* by class: where production loaded it from, if not a cache */
    GHashTable *skipped;           /* by class: the JVM's last reason */
    GArray *reverted;              /* of struct aot_reverted */
    const char *jvms[AOT_FILE_KINDS];     /* as each map names its JVM; or NULL */
    int64_t code_entries[AOT_FILE_KINDS]; /* that each log has written or loaded; or 0 */
    GStringChunk *strings;
};

struct aot_cache *aot_cache_new(void);
void aot_cache_free(struct aot_cache *cache);
typedef struct aot_cache AotCache;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AotCache, aot_cache_free)

/* The pointer lasts until an element is added. */
static inline struct aot_element *aot_element(const struct aot_cache *cache, int32_t number)
{
    return &g_array_index(cache->elements, struct aot_element, number);
}

static inline bool aot_is_in(const struct aot_element *element, enum aot_file_kind kind)
{
    return element->files & 1 << kind;
}

/* NULL if none is loaded. */
const struct aot_file *aot_file_of(const struct aot_cache *cache, enum aot_file_kind kind);

/* A class or a method by its whole name; or AOT_NONE. */
int32_t aot_named(const struct aot_cache *cache, enum aot_type type, const char *name);
/* A class itself, or the class of a method or of training data; or AOT_NONE. */
int32_t aot_class_of(const struct aot_cache *cache, int32_t number);

/* The references from an element, or to it. Returns the first of *count. */
const struct aot_reference *aot_references(const struct aot_cache *cache, int32_t number,
                                           bool backward, guint *count);

enum aot_answer { AOT_NO, AOT_YES, AOT_UNKNOWN };

enum aot_answer aot_is_cached(const struct aot_cache *cache, int32_t number);

bool aot_is_lambda(const char *class_name);
/* Its name has a number that holds for one JVM only. */
bool aot_is_hidden(const char *class_name);
bool aot_is_of_jdk(const char *class_name);

/* For the parsers. The name is copied. */
int32_t aot_add_element(struct aot_cache *cache, enum aot_type type, const char *type_name,
                        const char *name);
/* Finds or adds a class, by a name in any of the JVM's spellings, which this changes. */
int32_t aot_add_class(struct aot_cache *cache, char *name);
void aot_spell_class(char *name);
/* It ignores AOT_NONE, and an element's reference to itself. */
void aot_add_reference(struct aot_cache *cache, int32_t from, int32_t to,
                       enum aot_relation relation);
/* Once all have been added. */
void aot_index_references(struct aot_cache *cache);
