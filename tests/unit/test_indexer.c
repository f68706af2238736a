#include "base/fd.h"
#include "indexer/site.h"
#include "indexer/source_files.h"
#include "indexer/sources.h"
#include "tests/unit/sample_log.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zip.h>

#define LOG "run.db"
#define FRAME(class, method, file, line)                                                           \
    ((struct frame){g_intern_string(class), g_intern_string(method), g_intern_string(file), line})

enum { NOBODY = 65534 };

static char said[4096];

static void hear(const char *format, ...) G_GNUC_PRINTF(1, 2);
static void hear(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_strlcat(said, line, sizeof said);
    g_strlcat(said, "\n", sizeof said);
}

#define assert_said(text) assert_string_equal(strstr(said, text) ? (text) : said, text)
#define assert_sql(sql, rows) assert_text(sample_sql(LOG, sql), rows)

static void save(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0755), 0);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* `entries` are names and texts, in turn. */
static void save_jar(const char *path, const char *const *entries)
{
    zip_t *jar = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *entries; entries += 2) {
        zip_source_t *text = zip_source_buffer(jar, entries[1], strlen(entries[1]), 0);
        zip_set_file_compression(jar, zip_file_add(jar, entries[0], text, 0), ZIP_CM_STORE, 0);
    }
    assert_int_equal(zip_close(jar), 0);
}

/* A log with an op at each frame. */
static void record_at(const struct frame *frames, size_t count)
{
    struct log_writer *writer = sample_writer(LOG, &(struct log_options){.started_ns = INT64_MAX});
    for (size_t i = 0; i < count; i++) {
        struct stack *stack = stack_new();
        g_array_append_vals(stack->frames, &frames[i], 1);
        stack->id = (int64_t)i + 1;
        stack->site = 0;
        log_writer_add_stack(writer, stack);
        g_autoptr(Op) op = sample_op((int64_t)i, "add");
        op->stack = stack;
        log_writer_add_op(writer, op, false);
        stack_free(stack);
    }
    sample_finish(writer);
}

#define record(...)                                                                                \
    record_at((struct frame[]){__VA_ARGS__}, G_N_ELEMENTS(((struct frame[]){__VA_ARGS__})))

/* Adds a path, or with NULL refreshes. */
static bool try_index(const char *path, const struct rights *rights, GError **error)
{
    said[0] = '\0';
    g_autoptr(LogIndex) index = log_index_open(LOG, INDEX_WRITE, error);
    if (!index)
        return false;
    g_autoptr(Sources) sources = sources_new(index, hear);
    if (!path)
        sources_refresh(sources);
    else if (!sources_add(sources, path, rights, error))
        return false;
    sources_refresh_libraries(sources);
    return sources_finish(sources, error);
}

static void index_path(const char *path)
{
    assert_true(try_index(path, NULL, NULL));
}

#define assert_sites(rows) assert_sql("SELECT ifnull(sourceCodeLine, '-') FROM OpLogEvent", rows)

TEST(files_of_one_name_go_by_their_package)
{
    save("src/one/Main.java", "/*\n package b; */ package a.b;\nfirst();\n");
    save("src/two/Main.java", "package b;\n\n\tsecond();\n");
    save("src/Main.java", "class Main {\n// package a.b;\nthird();\n");
    struct frame inner = FRAME("a.b.Main$Inner", "run", "Main.java", 3);
    record(inner, FRAME("b.Secondary", "lambda$run$0", "Main.java", 3),
           FRAME("Main", "run", NULL, 3), FRAME("c.Main", "run", "Main.java", 3),
           FRAME("b.Main", "run", "Main.java", 4));
    index_path("src");
    assert_sites("first();\nsecond();\nthird();\n-\n-");
    assert_said("b.Main.run(Main.java:4) is past the end of");
    g_autoptr(LogReader) reader = sample_reader(LOG);
    assert_text(log_reader_source(reader, &inner, 1), "/*");
}

TEST(twins_go_by_evidence_or_are_called_ambiguous)
{
    save("src/one/T.java", "package a;\nclass T { void f() {\none();\nboth();\n}}\nclass Only {\n"
                           "only();\n}\n");
    save("src/two/T.java", "package a;\nclass T { void f() {\ntwo();\n  both();\n}\nvoid g() {\n"
                           "g2();\n}\nlonger();\n}\n");
    record(FRAME("a.T", "f", "T.java", 3), FRAME("a.T", "f", "T.java", 4),
           FRAME("a.Only$1", "run", "T.java", 7), FRAME("a.T", "g", "T.java", 7),
           FRAME("a.T", "<init>", "T.java", 9));
    index_path("src");
    assert_sites("-\nboth();\nonly();\ng2();\nlonger();");
    assert_said("a.T.f(T.java:3) is ambiguous");
    assert_said("src/one/T.java or /");
}

TEST(lines_keep_their_numbers_however_a_file_is_saved)
{
    const char *const texts[] = {
        "\ufeffpackage a;\r\n\r\ngo(\"\u00e9\");\r\n",
        "package a;\r\rgo(\"\u00e9\");",
        "package\ta;\r\n\r\t\tgo(\"\u00e9\");\n",
        "package a; // \u2028 \xc2\x85 caf\xe9\n\f\ngo(\"\u00e9\");\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        save("src/Main.java", texts[i]);
        record(FRAME("a.Main", "run", "Main.java", 3));
        index_path("src");
        assert_sites("go(\"\u00e9\");");
        assert_sql(
            "SELECT count(*), min(unicode(line)) FILTER (WHERE lineNumber = 1) = unicode('p')"
            " FROM SourceCodeLine",
            "3|1");
        assert_int_equal(strstr(said, "Main.java is not all UTF-8") != NULL, i == 3);
    }
}

TEST(odd_names_stay_apart)
{
    save("src/caf\xe9/A.java", "one");
    save("src/caf\xe8/A.java", "two");
    save("src/it's \n/\u00c9t\u00e9.java", "three");
    save("src/Folder.java/B.java", "four");
    record(FRAME("\u00c9t\u00e9", "run", "\u00c9t\u00e9.java", 1));
    index_path("src");
    assert_sites("three");
    assert_sql("SELECT substr(path, instr(path, '/src/') + 5) FROM source_file ORDER BY 1",
               "Folder.java/B.java\ncaf%E8/A.java\ncaf%E9/A.java\nit's %0A/\u00c9t\u00e9.java");
    index_path(NULL);
    assert_said("0 added, 0 refreshed, 4 unchanged, 0 removed, 0 skipped");
}

TEST(what_is_no_source_is_passed_over)
{
    save("src/a/Good.java", "good");
    save("src/.git/Hidden.java", "hidden");
    save("Outside.java", "outside");
    save("src/Huge.java", "");
    assert_int_equal(truncate("src/Huge.java", MAX_SOURCE_BYTES + 1), 0);
    assert_int_equal(mkfifo("src/Pipe.java", 0600), 0);
    assert_int_equal(symlink("..", "src/a/loop") || symlink("..", "src/up") ||
                         symlink("Self.java", "src/Self.java") || symlink("gone", "src/broken"),
                     0);
    record(FRAME("Good", "run", "Good.java", 1));
    index_path("src");
    assert_sql("SELECT line FROM SourceCodeLine", "good");
    assert_said("Huge.java is larger than 16 MiB");
    assert_said("Pipe.java is not a regular file");
    assert_said("Self.java: Too many levels");
    assert_said("1 added, 0 refreshed, 0 unchanged, 0 removed, 3 skipped");
}

/* Root takes the JVM's rights for it; anyone else has no more than those. */
TEST(what_a_jvm_names_is_read_with_its_rights_now_and_later)
{
    save("src/Open.java", "open");
    save("src/Secret.java", "secret");
    save("src/closed/Inner.java", "inner");
    assert_int_equal(chmod(".", 0755) || chmod("src/Open.java", 0644) ||
                         chmod("src/Secret.java", 0) || chmod("src/closed", 0),
                     0);
    record(FRAME("Open", "run", "Open.java", 1));
    g_autofree char *path = g_canonicalize_filename("src", NULL);
    assert_true(try_index(path, &(struct rights){.root = -1, .uid = NOBODY, .gid = NOBODY}, NULL));
    assert_said("Secret.java: Permission denied");
    assert_said("closed: Permission denied");
    index_path(NULL);
    assert_sql("SELECT line FROM SourceCodeLine", "open");
    assert_int_equal(chmod("src/closed", 0700), 0);
}

static void set_time(const char *path, long ns)
{
    const struct timespec times[] = {{86400, ns}, {86400, ns}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

TEST(a_refresh_reads_only_what_changed)
{
    const char *const paths[] = {"src/Time.java", "src/Size.java",      "src/Same.java",
                                 "src/Gone.java", "src/.gen/Made.java", "src2/Far.java"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        save(paths[i], "old");
        set_time(paths[i], 1);
    }
    record(FRAME("Time", "f", "Time.java", 1), FRAME("Size", "f", "Size.java", 1),
           FRAME("Same", "f", "Same.java", 1), FRAME("Gone", "f", "Gone.java", 1),
           FRAME("Made", "f", "Made.java", 1), FRAME("Far", "f", "Far.java", 1));
    index_path("src/.gen");
    index_path("src2");
    index_path("src");
    for (size_t i = 0; i < 3; i++) {
        save(paths[i], i == 1 ? "longer" : "new");
        set_time(paths[i], i == 0 ? 2 : 1);
    }
    save("src/Fresh.java", "fresh");
    assert_int_equal(unlink("src/Gone.java") || rename("src2", "elsewhere"), 0);
    index_path(NULL);
    assert_said("1 added, 2 refreshed, 2 unchanged, 1 removed, 0 skipped");
    assert_said("src2: No such file or directory; its sources stay");
    assert_sites("new\nlonger\nold\n-\nold\nold");
    assert_sql("SELECT lastUpdated FROM SourceCodeLine WHERE className = 'Far'",
               "1970-01-02 00:00:00");
}

static const char *const library[] = {"a/Used.java", "package a;\nused();\nlater();\nnever();",
                                      "b/Used.java", "package b;\nother();",
                                      "a/Idle.kt",   "package a",
                                      NULL};

TEST(a_library_gives_only_what_stacks_name_and_may_come_later)
{
    record(FRAME("a.Used", "run", "Used.java", 2));
    struct log_index *index = log_index_open(LOG, INDEX_WRITE, NULL);
    struct sources *sources = sources_new(index, hear);
    sources_add_library(sources, "x-sources.jar", NULL);
    assert_true(sources_finish(sources, NULL));
    assert_int_equal(sources_count(sources), 0);
    sources_free(sources);
    log_index_free(index);

    save_jar("x-sources.jar", library);
    index_path(NULL);
    assert_sites("used();");
    assert_sql("SELECT lineNumber, line FROM SourceCodeLine", "2|used();");
    index_path(NULL);
    assert_said("0 added, 0 refreshed, 1 unchanged, 0 removed");

    /* As after a breakpoint, when more stacks have come. */
    assert_sql("INSERT INTO frame VALUES (9, 'a.Used', 'f', 'Used.java', 3, NULL)", "");
    index_path(NULL);
    assert_sql("SELECT lineNumber, line FROM SourceCodeLine", "2|used();\n3|later();");

    index_path("x-sources.jar");
    assert_said("2 added, 1 refreshed, 0 unchanged, 0 removed");
    assert_sql("SELECT count(*) FROM SourceCodeLine WHERE packageName = 'a'", "5");
}

TEST(a_refresh_does_not_take_our_files_for_a_containers)
{
    g_autofree char *path = g_canonicalize_filename("src", NULL);
    g_autofree char *inside = g_strconcat("container", path, "/A.java", NULL);
    save(inside, "theirs");
    save("src/A.java", "ours, and longer");
    save("src/Private.java", "ours");
    record(FRAME("A", "run", "A.java", 1));
    auto_close int root = open("container", O_PATH);
    assert_true(try_index(path, &(struct rights){root, geteuid(), getegid(), NULL, 7}, NULL));
    index_path(NULL);
    assert_sql("SELECT line, fileName GLOB 'container-7:/*/src/A.java' FROM SourceCodeLine",
               "theirs|1");
}

TEST(a_path_that_is_no_use_changes_nothing)
{
    g_autoptr(GError) error = NULL;
    save_jar("x.jar", library);
    record(FRAME("a.Used", "run", "Used.java", 2));
    index_path("x.jar");
    assert_int_equal(truncate("x.jar", 100), 0);
    assert_false(try_index("x.jar", NULL, &error));
    assert_error(error, "nor a sound jar");
    assert_false(try_index("missing", NULL, &error));
    assert_error(error, "missing: No such file");
    save("empty/notes.txt", "");
    assert_false(try_index("empty", NULL, &error));
    assert_error(error, "empty holds no Java");
    index_path(NULL);
    assert_sites("used();");
}

TEST(a_damaged_entry_is_not_taken_for_source)
{
    save_jar("x.jar", library);
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents("x.jar", &bytes, &size, NULL));
    *(char *)memmem(bytes, size, "used()", strlen("used()")) = 'X';
    assert_true(g_file_set_contents("x.jar", bytes, (gssize)size, NULL));
    record(FRAME("a.Used", "run", "Used.java", 2));
    index_path("x.jar");
    assert_said("x.jar!/a/Used.java is damaged");
    assert_sites("-");
}

TEST(a_kill_leaves_the_log_as_it_was)
{
    /* More than SQLite's cache holds, so that some of it reaches the disk. */
    g_autofree char *text = g_strnfill(MAX_SOURCE_BYTES / 2, 'x');
    save("big/Big.java", text);
    save("src/A.java", "kept");
    record(FRAME("A", "run", "A.java", 1));
    index_path("src");
    pid_t child = fork();
    if (child == 0) {
        sources_add(sources_new(log_index_open(LOG, INDEX_WRITE, NULL), hear), "big", NULL, NULL);
        raise(SIGKILL);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WTERMSIG(status), SIGKILL);
    struct log_reader *reader = sample_reader(LOG);
    struct source_line line;
    assert_true(log_reader_next_source(reader, &line));
    assert_string_equal(line.text, "kept");
    assert_false(log_reader_next_source(reader, &line));
    log_reader_free(reader);
    index_path(NULL);
    assert_false(g_file_test(LOG "-wal", G_FILE_TEST_EXISTS));
}

TEST(only_a_log_at_rest_is_changed_and_its_triggers_do_not_run)
{
    g_autoptr(GError) error = NULL;
    save("src/A.java", "text");
    assert_sql("CREATE TABLE mine (x)", "");
    assert_false(try_index("src", NULL, &error));
    assert_error(error, "is not an oplog log");
    assert_sql("SELECT name FROM sqlite_schema; PRAGMA journal_mode", "mine\ndelete");
    unlink(LOG);

    struct log_writer *writer = sample_writer(LOG, NULL);
    assert_false(try_index("src", NULL, &error));
    assert_error(error, "is being recorded");
    sample_finish(writer);

    assert_sql("CREATE TRIGGER t AFTER INSERT ON source_line BEGIN DELETE FROM run; END", "");
    index_path("src");
    assert_sql("SELECT count(*) FROM run, source_line", "1");
}

TEST(a_recording_keeps_the_sources_of_a_log_with_no_ops)
{
    save("src/A.java", "before");
    record_at(NULL, 0);
    index_path("src");
    save("src/A.java", "since then");
    assert_int_equal(chmod(LOG, 0644), 0);
    record(FRAME("A", "run", "A.java", 1));
    assert_sites("-");
    index_path(NULL);
    assert_sites("since then");
    struct stat status;
    assert_int_equal(stat(LOG, &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0600);

    record(FRAME("A", "run", "A.java", 1));
    assert_sql("SELECT count(*) FROM source_file", "0");
    assert_text(sample_sql(LOG ".old", "SELECT line FROM SourceCodeLine"), "since then");
}

TEST(sites_follow_the_skipped_prefixes)
{
    record(FRAME("a.A", "run", "A.java", 1), FRAME("b.B", "run", "B.java", 1));
    struct log_index *index = log_index_open(LOG, INDEX_WRITE, NULL);
    assert_int_equal(log_index_skip(index, (const char *[]){"a.", NULL}, site_choose_site), 1);
    assert_true(log_index_finish(index, NULL));
    log_index_free(index);
    assert_sql("SELECT ifnull(site, '-') FROM stack; SELECT * FROM skipped_prefix", "-\n0\na.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(files_of_one_name_go_by_their_package),
        folder_test(twins_go_by_evidence_or_are_called_ambiguous),
        folder_test(lines_keep_their_numbers_however_a_file_is_saved),
        folder_test(odd_names_stay_apart),
        folder_test(what_is_no_source_is_passed_over),
        folder_test(what_a_jvm_names_is_read_with_its_rights_now_and_later),
        folder_test(a_refresh_reads_only_what_changed),
        folder_test(a_library_gives_only_what_stacks_name_and_may_come_later),
        folder_test(a_refresh_does_not_take_our_files_for_a_containers),
        folder_test(a_path_that_is_no_use_changes_nothing),
        folder_test(a_damaged_entry_is_not_taken_for_source),
        folder_test(a_kill_leaves_the_log_as_it_was),
        folder_test(only_a_log_at_rest_is_changed_and_its_triggers_do_not_run),
        folder_test(a_recording_keeps_the_sources_of_a_log_with_no_ops),
        folder_test(sites_follow_the_skipped_prefixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
