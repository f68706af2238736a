#include "reports/shell/commands/help.h"

#include "reports/common/json.h"
#include "reports/shell/commands.h"
#include "reports/shell/render/table.h"
#include "reports/shell/request.h"

static char *option_usage(const struct option *option)
{
    GString *usage = g_string_new(NULL);
    if (option->letter)
        g_string_printf(usage, "-%c, ", option->letter);
    g_string_append_printf(usage, "--%s", option->name);
    if (option->value)
        g_string_append_printf(usage, " %s", option->value);
    return g_string_free(usage, FALSE);
}

static char *option_help(const struct option *option)
{
    g_autofree char *choices = option->choices ? g_strjoinv(", ", (char **)option->choices) : NULL;
    return g_strconcat(option->help, choices ? ": " : NULL, choices, NULL);
}

static void add_command(struct json *out, const struct command *command)
{
    json_begin_object(out, NULL);
    json_add_text(out, "command", command->name);
    json_add_text(out, "operands", command->operands);
    json_add_text(out, "summary", command->summary);
    json_add_text(out, "details", command->details);
    json_add_text(out, "examples", command->examples);
    json_begin_array(out, "options");
    g_autoptr(GPtrArray) options = request_options(command);
    for (guint i = 0; i < options->len; i++) {
        const struct option *option = options->pdata[i];
        g_autofree char *help = option_help(option);
        json_begin_object(out, NULL);
        json_add_text(out, "option", option->name);
        json_add_text(out, "value", option->value);
        json_add_text(out, "help", help);
        json_end(out);
    }
    json_end(out);
    json_end(out);
}

static void print_lines(const char *indent, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++)
        terminal_line("%s%s", **line ? indent : "", *line);
}

static void print_options(const struct command *command)
{
    g_autoptr(GPtrArray) options = request_options(command);
    g_autoptr(Table) table = TABLE(2, "", "");
    for (guint i = 0; i < options->len; i++) {
        table_take(table, STYLE_KIND, option_usage(options->pdata[i]));
        table_take(table, STYLE_PLAIN, option_help(options->pdata[i]));
    }
}

void help_explain(const struct command *command, bool json)
{
    if (json) {
        g_autoptr(Json) out = json_new();
        add_command(out, command);
        json_print(out);
        return;
    }
    terminal_print(STYLE_NAME, "%s", command->name);
    terminal_line("%s%s", command->operands ? " " : "", command->operands ?: "");
    terminal_line("  %s.", command->summary);
    if (command->details) {
        terminal_newline();
        print_lines("  ", command->details);
    }
    terminal_heading("Options");
    print_options(command);
    terminal_heading("Examples");
    print_lines("  ", command->examples);
}

static void list_commands(const struct session *session)
{
    g_autoptr(Table) table = TABLE(0, "", "");
    for (const struct command *const *command = commands; *command; command++) {
        table_add(table, STYLE_NAME, "%s", (*command)->name);
        table_add(table, STYLE_PLAIN, "%s",
                  commands_find_in(session, (*command)->name, NULL)->summary);
    }
}

static bool help(struct request *request, GError **error)
{
    if (request->operands[0]) {
        const struct command *command =
            commands_find_in(request->session, request->operands[0], error);
        if (command)
            help_explain(command, request->json);
        return command;
    }
    if (request->json) {
        g_autoptr(Json) out = json_new_array();
        for (const struct command *const *command = commands; *command; command++)
            add_command(out, commands_find_in(request->session, (*command)->name, NULL));
        json_print(out);
        return true;
    }
    list_commands(request->session);
    terminal_newline();
    terminal_line("Every command takes --json. For options and examples: help COMMAND");
    return true;
}

const struct command command_help = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "List the commands, or explain one",
    .examples = "help ls\n",
    .topic = TOPIC_COMMAND,
    .most_operands = 1,
    .run = help,
};
