#include "user/memory/lifetimes.h"

#include "nd4j/data_types.h"

/* An allocation that has not been freed. */
struct region {
    int64_t id;
    enum allocation_kind kind;
    uint64_t address, bytes;
    GTree *arrays; /* the set of those that live in it, by address; NULL if there never was one */
};

struct buffer {
    uint64_t address, bytes;
    struct region *region; /* NULL once it is dead */
    bool is_owner, is_reused;
    const struct stack *made, *ended;
    struct stale *original; /* if Java has filled it from a dead one, until an op uses it */
};

struct address_space {
    GTree *regions;      /* a set, by address */
    GHashTable *buffers; /* by identity */
    GHashTable *cached;  /* the sizes of the caches' entries whose address has not been seen */
    uint64_t full_collections;
};

struct lifetimes {
    struct log_writer *writer;
    GHashTable *spaces; /* by process */
    GPtrArray *processes;
    uint32_t lost;
};

static gint compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static gint order_regions(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    return compare(((const struct region *)a)->address, ((const struct region *)b)->address);
}

static gint order_buffers(gconstpointer a, gconstpointer b)
{
    return compare(((const struct buffer *)a)->address, ((const struct buffer *)b)->address)
               ?: compare((uintptr_t)a, (uintptr_t)b);
}

static void region_free(gpointer data)
{
    struct region *region = data;
    g_clear_pointer(&region->arrays, g_tree_unref);
    g_free(region);
}

static void buffer_free(gpointer buffer)
{
    g_free(((struct buffer *)buffer)->original);
    g_free(buffer);
}

static void space_free(gpointer data)
{
    struct address_space *space = data;
    g_tree_unref(space->regions);
    g_hash_table_unref(space->buffers);
    g_hash_table_unref(space->cached);
    g_free(space);
}

struct lifetimes *lifetimes_new(struct log_writer *writer)
{
    struct lifetimes lifetimes = {writer, g_hash_table_new_full(NULL, NULL, NULL, space_free),
                                  g_ptr_array_new(), 0};
    return g_memdup2(&lifetimes, sizeof lifetimes);
}

void lifetimes_free(struct lifetimes *lifetimes)
{
    g_hash_table_unref(lifetimes->spaces);
    g_ptr_array_unref(lifetimes->processes);
    g_free(lifetimes);
}

GPtrArray *lifetimes_processes(const struct lifetimes *lifetimes)
{
    return lifetimes->processes;
}

static struct address_space *space_of(struct lifetimes *lifetimes, const struct process *process)
{
    struct address_space *space = g_hash_table_lookup(lifetimes->spaces, process);
    if (space)
        return space;
    space = g_new(struct address_space, 1);
    *space = (struct address_space){g_tree_new_full(order_regions, NULL, region_free, NULL),
                                    g_hash_table_new_full(NULL, NULL, NULL, buffer_free),
                                    g_hash_table_new(NULL, NULL), 1};
    g_hash_table_insert(lifetimes->spaces, (gpointer)process, space);
    g_ptr_array_add(lifetimes->processes, (gpointer)process);
    return space;
}

static gpointer key_at(GTreeNode *node)
{
    return node ? g_tree_node_key(node) : NULL;
}

/* The last that comes before a key. */
static gpointer key_before(GTree *tree, gconstpointer key)
{
    GTreeNode *next = g_tree_lower_bound(tree, key);
    return key_at(next ? g_tree_node_previous(next) : g_tree_node_last(tree));
}

/* The last region that has any of these bytes, or NULL. */
static struct region *region_in(const struct address_space *space, uint64_t address, uint64_t bytes)
{
    struct region *region =
        key_before(space->regions, &(struct region){.address = address + bytes});
    return region && region->address + region->bytes > address ? region : NULL;
}

static void end_buffer(struct buffer *buffer, const struct stack *stack, bool is_reused)
{
    if (buffer->region)
        g_tree_remove(buffer->region->arrays, buffer);
    buffer->region = NULL;
    buffer->ended = stack;
    buffer->is_reused = is_reused;
}

static void end_region(struct lifetimes *lifetimes, struct address_space *space,
                       struct region *region, const struct allocation *origin, bool is_reused)
{
    for (struct buffer *buffer;
         region->arrays && (buffer = key_at(g_tree_node_first(region->arrays)));)
        end_buffer(buffer, origin->stack, is_reused);
    log_writer_free_allocation(lifetimes->writer, region->id, origin->at_ns);
    g_tree_remove(space->regions, region);
}

/* Whatever lay there has been freed unseen. Java wraps a cache's entry, which is counted already.
 */
static struct region *add_region(struct lifetimes *lifetimes, struct address_space *space,
                                 uint64_t address, const struct allocation *allocation)
{
    for (struct region *old; (old = region_in(space, address, allocation->bytes));)
        end_region(lifetimes, space, old, allocation, true);
    gpointer size = GSIZE_TO_POINTER(allocation->bytes), id = NULL;
    bool is_cached = allocation->kind == ALLOCATION_JAVACPP &&
                     g_hash_table_steal_extended(space->cached, size, NULL, &id);
    struct region *region = g_new(struct region, 1);
    *region = (struct region){is_cached ? (int64_t)GPOINTER_TO_SIZE(id)
                                        : log_writer_add_allocation(lifetimes->writer, allocation),
                              allocation->kind, address, allocation->bytes, NULL};
    g_tree_insert(space->regions, region, NULL);
    return region;
}

static void forget_buffer(struct address_space *space, uint64_t identity)
{
    struct buffer *old = g_hash_table_lookup(space->buffers, GSIZE_TO_POINTER(identity));
    if (old)
        end_buffer(old, NULL, false);
    g_hash_table_remove(space->buffers, GSIZE_TO_POINTER(identity));
}

static void add_buffer(struct address_space *space, uint64_t identity, struct buffer made)
{
    struct buffer *buffer = g_memdup2(&made, sizeof made);
    made.region->arrays = made.region->arrays ?: g_tree_new(order_buffers);
    g_tree_insert(made.region->arrays, buffer, NULL);
    g_hash_table_insert(space->buffers, GSIZE_TO_POINTER(identity), buffer);
}

/* An array that grows frees its old memory by itself. */
static void allocate_array(struct lifetimes *lifetimes, struct address_space *space,
                           const struct memory_event *change, const struct allocation *allocation)
{
    const struct buffer *old =
        g_hash_table_lookup(space->buffers, GSIZE_TO_POINTER(change->identity));
    if (old && old->region && old->is_owner && change->has_grown)
        end_region(lifetimes, space, old->region, allocation, false);
    forget_buffer(space, change->identity);
    add_buffer(space, change->identity,
               (struct buffer){change->address, change->bytes,
                               add_region(lifetimes, space, change->address, allocation), true,
                               .made = allocation->stack});
}

/* Those of a workspace never overlap, so the one before an address is the only one to reach it. */
static void reuse(struct region *region, uint64_t address, uint64_t bytes,
                  const struct stack *stack)
{
    for (GTreeNode *node; region->arrays;) {
        node = g_tree_lower_bound(region->arrays, &(struct buffer){.address = address + bytes - 1});
        while (node && ((struct buffer *)key_at(node))->address < address + bytes)
            node = g_tree_node_next(node);
        struct buffer *last =
            key_at(node ? g_tree_node_previous(node) : g_tree_node_last(region->arrays));
        if (!last || last->address + last->bytes <= address)
            return;
        end_buffer(last, stack, true);
    }
}

/* A workspace hands memory out only through ND4J's own code. */
static bool wraps_a_pointer(const struct stack *stack)
{
    const struct frame *frame, *inner = NULL;
    for (int depth = 0;
         (frame = stack_frame(stack, depth)) && g_str_has_prefix(frame->class_name, "org.nd4j.");
         depth++)
        inner = frame;
    return frame && inner && g_str_equal(inner->method, "createBuffer");
}

/* Memory that was not seen to be allocated is JavaCPP's, as far as can be told. */
static void borrow(struct lifetimes *lifetimes, struct address_space *space,
                   const struct memory_event *change, struct allocation origin)
{
    forget_buffer(space, change->identity);
    const struct dtype *dtype = data_type_numbered(change->data_type);
    uint64_t address = change->address, bytes = change->bytes * (dtype ? dtype->size : 0);
    if (!address || !bytes || change->bytes > MAX_ARRAY_BYTES || address + bytes < address)
        return;
    struct region *region = region_in(space, address, 1);
    if (!region) {
        const struct region *next =
            key_at(g_tree_lower_bound(space->regions, &(struct region){.address = address}));
        origin.kind = ALLOCATION_JAVACPP;
        origin.bytes = (int64_t)(next ? MIN(bytes, next->address - address) : bytes);
        region = add_region(lifetimes, space, address, &origin);
    }
    if (region->kind == ALLOCATION_WORKSPACE && !wraps_a_pointer(origin.stack))
        reuse(region, address, bytes, origin.stack);
    add_buffer(space, change->identity,
               (struct buffer){address, bytes, region, .made = origin.stack});
}

static void allocate(struct lifetimes *lifetimes, struct address_space *space,
                     const struct memory_event *change, struct allocation origin)
{
    origin.bytes = (int64_t)change->bytes;
    origin.kind = change->change == MEMORY_ARRAY   ? ALLOCATION_ARRAY
                  : change->change == MEMORY_BLOCK ? ALLOCATION_WORKSPACE
                                                   : ALLOCATION_CACHE;
    if (origin.bytes <= 0 || change->address + change->bytes < change->address)
        return;
    if (change->change == MEMORY_ARRAY)
        allocate_array(lifetimes, space, change, &origin);
    else if (change->change == MEMORY_BLOCK)
        add_region(lifetimes, space, change->address, &origin);
    else
        g_hash_table_insert(
            space->cached, GSIZE_TO_POINTER(origin.bytes),
            GSIZE_TO_POINTER(log_writer_add_allocation(lifetimes->writer, &origin)));
}

/* A DataBuffer that frees its own memory forgets its address, and keeps its length. */
static bool is_dead(const struct buffer *buffer, uint64_t address, uint64_t bytes)
{
    return buffer && !buffer->region && address == (buffer->is_owner ? 0 : buffer->address) &&
           bytes == buffer->bytes;
}

static struct stale staleness_of(const struct buffer *buffer)
{
    return (struct stale){
        .is_reused = buffer->is_reused, .made = buffer->made, .ended = buffer->ended};
}

static void note_copy(const struct address_space *space, const struct memory_event *change)
{
    const struct buffer *original =
        g_hash_table_lookup(space->buffers, GSIZE_TO_POINTER(change->original));
    struct buffer *copy = g_hash_table_lookup(space->buffers, GSIZE_TO_POINTER(change->identity));
    if (copy && !copy->original &&
        is_dead(original, change->original_address, change->original_bytes)) {
        copy->original =
            g_memdup2((struct stale[]){staleness_of(original)}, sizeof *copy->original);
        copy->original->is_copy = true;
    }
}

/* After a lost event, any DataBuffer may have been made anew unseen. */
static void forget_buffers(G_GNUC_UNUSED gpointer process, gpointer data,
                           G_GNUC_UNUSED gpointer unused)
{
    struct address_space *space = data;
    GHashTableIter each;
    g_hash_table_iter_init(&each, space->buffers);
    for (gpointer buffer; g_hash_table_iter_next(&each, NULL, &buffer);
         g_hash_table_iter_remove(&each))
        end_buffer(buffer, NULL, false);
}

/* A young collection passes over dead arrays that have grown old, and so proves nothing. */
static bool is_full_collection(struct address_space *space, const struct memory_event *change)
{
    bool is_full = !change->bytes || change->bytes != space->full_collections;
    space->full_collections = change->bytes;
    return is_full;
}

void lifetimes_take(struct lifetimes *lifetimes, const struct process *process,
                    const struct memory_event *change, struct allocation origin)
{
    if (change->lost > lifetimes->lost)
        g_hash_table_foreach(lifetimes->spaces, forget_buffers, NULL);
    lifetimes->lost = MAX(lifetimes->lost, change->lost);
    struct address_space *space = space_of(lifetimes, process);
    if (change->change == MEMORY_COLLECTED && !is_full_collection(space, change))
        return;
    if (change->change == MEMORY_COLLECTED || change->change == MEMORY_AT_LIMIT) {
        log_writer_add_memory_sample(
            lifetimes->writer,
            &(struct memory_sample){
                process, origin.at_ns,
                change->change == MEMORY_COLLECTED ? SAMPLE_COLLECTION : SAMPLE_LIMIT, 0});
    } else if (change->change == MEMORY_FREED) {
        struct region *region = key_at(
            g_tree_lookup_node(space->regions, &(struct region){.address = change->address}));
        if (region)
            end_region(lifetimes, space, region, &origin, false);
    } else if (origin.thread && change->change == MEMORY_BORROWED) {
        borrow(lifetimes, space, change, origin);
    } else if (origin.thread && change->change < MEMORY_BORROWED) {
        allocate(lifetimes, space, change, origin);
    }
    if (change->original)
        note_copy(space, change);
}

void lifetimes_check(struct lifetimes *lifetimes, const struct op *op, enum side side,
                     unsigned position, const struct array_event *array)
{
    const struct address_space *space = g_hash_table_lookup(lifetimes->spaces, op->thread->process);
    struct buffer *buffer =
        space ? g_hash_table_lookup(space->buffers, GSIZE_TO_POINTER(array->identity)) : NULL;
    if (!buffer || array->flags & ARRAY_EMPTY)
        return;
    g_autofree struct stale *original = g_steal_pointer(&buffer->original);
    bool is_own = is_dead(buffer, array->buffer, array->buffer_bytes);
    if (!is_own && (!original || side == OUTPUTS))
        return;
    struct stale stale = is_own ? staleness_of(buffer) : *original;
    stale.op = op->id;
    stale.side = side;
    stale.position = position;
    log_writer_add_stale(lifetimes->writer, &stale);
}
