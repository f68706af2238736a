#include "user/catalog.h"

#include "indexer/site.h"

enum news_kind { NEWS_PROCESS, NEWS_STACK, NEWS_SETTING, NEWS_LOSS, NEWS_PARAMETER };

struct news {
    enum news_kind kind;
    union {
        const struct process *process;
        const struct stack *stack;
        struct setting setting;
        struct loss loss;
        struct parameter parameter;
    };
};

struct noted_scope {
    uint64_t op;
    struct op_scope scope;
};

struct noted_test {
    uint64_t op;
    uint32_t number;
};

struct catalog {
    const char *const *skipped_prefixes, *const *packages;
    struct messages *messages;
    GAsyncQueue *news;
    struct libraries *libraries;
    GMutex lock; /* guards the rest */
    GHashTable *processes, *op_names;
    GPtrArray *stacks; /* by id - 1 */
    GHashTable *stack_set;
    GPtrArray *renamed;
    GPtrArray *scopes; /* by number - 1 */
    GHashTable *scope_set;
    GHashTable *noted_scopes; /* by thread */
    GAsyncQueue *late_scopes;
    GPtrArray *tests; /* as for scopes */
    GHashTable *noted_tests;
};

struct catalog *catalog_new(const char *const *skipped_prefixes, struct messages *messages)
{
    struct catalog *catalog = g_new(struct catalog, 1);
    *catalog = (struct catalog){
        .skipped_prefixes = skipped_prefixes,
        .messages = messages,
        .news = g_async_queue_new_full(g_free),
        .libraries = libraries_new(),
        .processes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .op_names = g_hash_table_new(NULL, NULL),
        .stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free),
        .renamed = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free),
        .stack_set = g_hash_table_new(stack_hash, stack_equal),
        .scopes = g_ptr_array_new_with_free_func(g_free),
        .scope_set = g_hash_table_new(scope_hash, scope_equal),
        .late_scopes = g_async_queue_new_full(g_free),
        .noted_scopes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .tests = g_ptr_array_new_with_free_func(g_free),
        .noted_tests = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    g_mutex_init(&catalog->lock);
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    g_async_queue_unref(catalog->news);
    libraries_free(catalog->libraries);
    g_hash_table_unref(catalog->processes);
    g_hash_table_unref(catalog->op_names);
    g_hash_table_unref(catalog->stack_set);
    g_ptr_array_unref(catalog->stacks);
    g_ptr_array_unref(catalog->renamed);
    g_hash_table_unref(catalog->scope_set);
    g_ptr_array_unref(catalog->scopes);
    g_hash_table_unref(catalog->noted_scopes);
    g_async_queue_unref(catalog->late_scopes);
    g_ptr_array_unref(catalog->tests);
    g_hash_table_unref(catalog->noted_tests);
    g_mutex_clear(&catalog->lock);
    g_free(catalog);
}

void catalog_set_packages(struct catalog *catalog, const char *const *packages)
{
    catalog->packages = packages;
}

static void announce(struct catalog *catalog, struct news news)
{
    g_async_queue_push(catalog->news, g_memdup2(&news, sizeof news));
}

static gpointer look_up(struct catalog *catalog, GHashTable *table, uint64_t key)
{
    g_mutex_lock(&catalog->lock);
    gpointer value = g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
    g_mutex_unlock(&catalog->lock);
    return value;
}

static void insert(struct catalog *catalog, GHashTable *table, uint64_t key, gconstpointer value)
{
    g_mutex_lock(&catalog->lock);
    g_hash_table_insert(table, GSIZE_TO_POINTER(key), (gpointer)value);
    g_mutex_unlock(&catalog->lock);
}

void catalog_add_process(struct catalog *catalog, const struct process *process)
{
    struct process *copy = g_memdup2(process, sizeof *process);
    announce(catalog, (struct news){NEWS_PROCESS, .process = copy});
    insert(catalog, catalog->processes, process->id, copy);
}

const struct process *catalog_process(struct catalog *catalog, uint32_t id)
{
    return look_up(catalog, catalog->processes, id);
}

static gboolean is_no_executor(G_GNUC_UNUSED gpointer id, gpointer process,
                               G_GNUC_UNUSED gpointer unused)
{
    return !((struct process *)process)->executor;
}

bool catalog_has_only_executors(struct catalog *catalog)
{
    g_mutex_lock(&catalog->lock);
    bool only = g_hash_table_size(catalog->processes) &&
                !g_hash_table_find(catalog->processes, is_no_executor, NULL);
    g_mutex_unlock(&catalog->lock);
    return only;
}

struct libraries *catalog_libraries(const struct catalog *catalog)
{
    return catalog->libraries;
}

uint32_t catalog_add_stack(struct catalog *catalog, struct stack *stack)
{
    g_mutex_lock(&catalog->lock);
    const struct stack *known = g_hash_table_lookup(catalog->stack_set, stack);
    if (known) {
        stack_free(stack);
    } else {
        g_ptr_array_add(catalog->stacks, stack);
        g_hash_table_add(catalog->stack_set, stack);
        stack->id = catalog->stacks->len;
        site_choose(stack, catalog->skipped_prefixes, catalog->packages);
        announce(catalog, (struct news){NEWS_STACK, .stack = stack});
        known = stack;
    }
    g_mutex_unlock(&catalog->lock);
    return known->id;
}

void catalog_rename_stack(struct catalog *catalog, uint32_t id, struct stack *stack)
{
    stack->id = id;
    site_choose(stack, catalog->skipped_prefixes, catalog->packages);
    g_mutex_lock(&catalog->lock);
    g_ptr_array_add(catalog->renamed, stack);
    g_mutex_unlock(&catalog->lock);
    announce(catalog, (struct news){NEWS_STACK, .stack = stack});
}

const struct stack *catalog_stack(struct catalog *catalog, uint32_t id)
{
    g_mutex_lock(&catalog->lock);
    const struct stack *stack =
        id - 1 < catalog->stacks->len ? catalog->stacks->pdata[id - 1] : NULL;
    g_mutex_unlock(&catalog->lock);
    return stack;
}

uint32_t catalog_add_scope(struct catalog *catalog, const struct scope *scope)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    struct scope *known = g_hash_table_lookup(catalog->scope_set, scope);
    if (!known) {
        known = g_memdup2(scope, sizeof *scope);
        g_ptr_array_add(catalog->scopes, known);
        g_hash_table_add(catalog->scope_set, known);
        known->id = catalog->scopes->len;
    }
    return known->id;
}

const struct scope *catalog_scope(struct catalog *catalog, uint32_t number)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    return number - 1 < catalog->scopes->len ? catalog->scopes->pdata[number - 1] : NULL;
}

void catalog_note_op_scope(struct catalog *catalog, uint32_t thread, uint64_t op,
                           struct op_scope scope)
{
    struct noted_scope noted = {op, scope};
    insert(catalog, catalog->noted_scopes, thread, g_memdup2(&noted, sizeof noted));
}

bool catalog_op_scope(struct catalog *catalog, uint32_t thread, uint64_t op, struct op_scope *scope)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    const struct noted_scope *noted =
        g_hash_table_lookup(catalog->noted_scopes, GUINT_TO_POINTER(thread));
    if (!noted || noted->op != op)
        return false;
    *scope = noted->scope;
    return true;
}

uint32_t catalog_add_test(struct catalog *catalog, const struct test *test)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    g_ptr_array_add(catalog->tests, g_memdup2(test, sizeof *test));
    return catalog->tests->len;
}

const struct test *catalog_test(struct catalog *catalog, uint64_t number)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    return number - 1 < catalog->tests->len ? catalog->tests->pdata[number - 1] : NULL;
}

void catalog_note_op_test(struct catalog *catalog, uint32_t thread, uint64_t op, uint32_t number)
{
    struct noted_test noted = {op, number};
    insert(catalog, catalog->noted_tests, thread, g_memdup2(&noted, sizeof noted));
}

uint32_t catalog_op_test(struct catalog *catalog, uint32_t thread, uint64_t op)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    const struct noted_test *noted =
        g_hash_table_lookup(catalog->noted_tests, GUINT_TO_POINTER(thread));
    return noted && noted->op == op ? noted->number : 0;
}

void catalog_forget_thread(struct catalog *catalog, uint32_t thread)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    g_hash_table_remove(catalog->noted_scopes, GUINT_TO_POINTER(thread));
    g_hash_table_remove(catalog->noted_tests, GUINT_TO_POINTER(thread));
}

void catalog_add_late_scope(struct catalog *catalog, const struct late_scope *late)
{
    g_async_queue_push(catalog->late_scopes, g_memdup2(late, sizeof *late));
}

struct late_scope *catalog_take_late_scope(struct catalog *catalog)
{
    return g_async_queue_try_pop(catalog->late_scopes);
}

void catalog_add_parameter(struct catalog *catalog, const struct parameter *parameter)
{
    announce(catalog, (struct news){NEWS_PARAMETER, .parameter = *parameter});
}

void catalog_add_op_name(struct catalog *catalog, uint64_t key, const char *name)
{
    insert(catalog, catalog->op_names, key, g_intern_string(name));
}

const char *catalog_op_name(struct catalog *catalog, uint64_t key)
{
    return look_up(catalog, catalog->op_names, key);
}

G_GNUC_PRINTF(1, 0) static const char *intern_printf(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_intern_string(valid);
}

void catalog_add_setting(struct catalog *catalog, int64_t process, const char *name,
                         const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct setting setting = {process, g_intern_string(name), intern_printf(format, args)};
    va_end(args);
    announce(catalog, (struct news){NEWS_SETTING, .setting = setting});
}

void catalog_add_loss(struct catalog *catalog, const char *kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct loss loss = {kind, intern_printf(format, args), 0, NO_OP};
    va_end(args);
    messages_say(catalog->messages, "%s", loss.message);
    announce(catalog, (struct news){NEWS_LOSS, .loss = loss});
}

void catalog_flush(struct catalog *catalog, struct log_writer *writer)
{
    for (struct news *news; (news = g_async_queue_try_pop(catalog->news)); g_free(news)) {
        switch (news->kind) {
        case NEWS_PROCESS:
            log_writer_add_process(writer, news->process);
            break;
        case NEWS_STACK:
            log_writer_add_stack(writer, news->stack);
            break;
        case NEWS_SETTING:
            log_writer_add_setting(writer, &news->setting);
            break;
        case NEWS_LOSS:
            log_writer_add_loss(writer, &news->loss);
            break;
        case NEWS_PARAMETER:
            log_writer_add_parameter(writer, &news->parameter);
            break;
        }
    }
}
