#include "user/process/environment.h"

#include "base/text.h"
#include "base/units.h"
#include "user/probes/kernel.h"
#include "user/process/masking.h"

#include <inttypes.h>
#include <sched.h>
#include <string.h>

/* The variables that steer numerics. No others are kept, since any of them may hold a secret. */
static char *const numeric_variables[] = {
    "OMP_*",
    "GOMP_*",
    "KMP_*",
    "OPENBLAS_*",
    "GOTO_NUM_THREADS",
    "MKL_*",
    "DNNL_*",
    "ONEDNN_*",
    "MKLDNN_*",
    "SD_*_THREADS",
    "SD_FORBID_HELPERS",
    "ND4J_FALLBACK",
    "ND4J_SKIP_BLAS_THREADS",
    "BACKEND_PRIORITY_*",
    NULL,
};

static char *const blas_libraries[] = {"libopenblas*", "libmkl_rt*", "libblas*", "libcublas*",
                                       NULL};

static char *replace(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL) ?: g_strdup("unknown");
}

const char *environment_command(char *const *words, const struct options *options)
{
    g_auto(GStrv) kept = !words                  ? NULL
                         : options->keep_command ? g_strdupv((char **)words)
                                                 : masking_command(words);
    g_autoptr(GString) command = g_string_new(NULL);
    for (size_t i = 0; kept && kept[i]; i++) {
        g_autofree char *valid = g_utf8_make_valid(kept[i], -1);
        g_autofree char *quoted = text_for_shell(valid);
        g_string_append_printf(command, "%s%s", i ? " " : "", quoted);
    }
    return g_intern_string(command->str);
}

static const char *word_after(char *const *words, const char *option)
{
    while (*words && !g_str_equal(*words, option))
        words++;
    g_autofree char *valid = *words && words[1] ? g_utf8_make_valid(words[1], -1) : NULL;
    return g_intern_string(valid);
}

void environment_find_executor(char *const *words, struct process *process)
{
    for (; words && *words; words++) {
        if (g_pattern_match_simple("org.apache.spark.*ExecutorBackend", *words)) {
            process->application = word_after(words, "--app-id");
            process->executor = word_after(words, "--executor-id");
        }
    }
}

static char *cpu_model(void)
{
    g_autofree char *info = NULL;
    if (!g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL))
        return g_strdup("unknown");
    return replace(info, "^.*?\nmodel name\\s*: ([^\n]*).*", "\\1");
}

static void add_time(struct catalog *catalog, const char *option, int64_t ns)
{
    g_autofree char *time = units_format_time(ns);
    catalog_add_setting(catalog, WHOLE_RUN, option, "%s", time);
}

void environment_add_run(struct catalog *catalog, const struct options *options)
{
    g_autofree char *kernel = kernel_release();
    g_autofree char *cpu = cpu_model();
    catalog_add_setting(catalog, WHOLE_RUN, "oplog", "%s", OPLOG_VERSION);
    catalog_add_setting(catalog, WHOLE_RUN, "kernel", "%s", kernel);
    catalog_add_setting(catalog, WHOLE_RUN, "cpu", "%s", cpu);
    if (options->command)
        catalog_add_setting(catalog, WHOLE_RUN, "command", "%s",
                            environment_command(options->command, options));
    else
        catalog_add_setting(catalog, WHOLE_RUN, "--pid", "%d", options->pid);

    catalog_add_setting(catalog, WHOLE_RUN, "--values", "%s", values_name(options->values));
    catalog_add_setting(catalog, WHOLE_RUN, "--budget", "%" PRId64, options->budget);
    if (options->keep != KEEP_BOTH)
        catalog_add_setting(catalog, WHOLE_RUN, "--keep", "%s", keep_name(options->keep));
    if (options->memory)
        catalog_add_setting(catalog, WHOLE_RUN, SETTING_MEMORY, "on");
    if (options->every)
        catalog_add_setting(catalog, WHOLE_RUN, SETTING_EVERY, "%" PRId64, options->every);
    if (options->perf_map)
        catalog_add_setting(catalog, WHOLE_RUN, "--perf-map", "on");
    if (options->op_globs) {
        g_autofree char *globs = g_strjoinv(" ", options->op_globs);
        catalog_add_setting(catalog, WHOLE_RUN, "--op", "%s", globs);
    }
    if (options->call_globs) {
        g_autofree char *globs = g_strjoinv(" ", options->call_globs);
        catalog_add_setting(catalog, WHOLE_RUN, SETTING_TRACE_CALLS, "%s", globs);
    }
    if (options->first_op > 0)
        catalog_add_setting(catalog, WHOLE_RUN, "--from", "%" PRId64, options->first_op);
    if (options->last_op < INT64_MAX)
        catalog_add_setting(catalog, WHOLE_RUN, "--to", "%" PRId64, options->last_op);
    if (options->hang_after_ns)
        add_time(catalog, "--hang-after", options->hang_after_ns);
    if (options->duration_ns)
        add_time(catalog, "--duration", options->duration_ns);
}

/* JavaCPP unpacks a jar into a folder of the jar's name, which tells the library's version. */
static void add_blas(struct catalog *catalog, int64_t id, const GPtrArray *mappings)
{
    for (char *const *glob = blas_libraries; *glob; glob++) {
        const struct mapping *blas = mappings_find(mappings, *glob);
        if (!blas)
            continue;
        g_autofree char *path = g_utf8_make_valid(blas->path, -1);
        g_autofree char *name = replace(path, "^.*/([^/]+)\\.jar/.*", "\\1");
        catalog_add_setting(catalog, id, "blas", "%s", name);
    }
}

void environment_add_process(struct catalog *catalog, int64_t id, const struct proc *proc,
                             const GPtrArray *mappings)
{
    add_blas(catalog, id, mappings);
    cpu_set_t cpus;
    if (sched_getaffinity(proc->pid, sizeof cpus, &cpus) == 0)
        catalog_add_setting(catalog, id, "cores", "%d", CPU_COUNT(&cpus));

    g_auto(GStrv) variables = proc_read_words(proc, "environ");
    if (!variables)
        catalog_add_setting(catalog, id, "variables", "could not be read");
    for (char **variable = variables; variable && *variable; variable++) {
        char *value = *variable;
        const char *name = strsep(&value, "=");
        if (value && text_matches_any(numeric_variables, name))
            catalog_add_setting(catalog, id, name, "%s", masking_variable(name, value));
    }
}
