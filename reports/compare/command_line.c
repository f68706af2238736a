/* What oplog-compare and the shell's compare do alike, apart from printing. */
#include "reports/compare/command_line.h"

#include "reports/common/filter_options.h"
#include "reports/common/terminal.h"

#include <math.h>

static bool parse_limit(const char *option, const char *text, double *limit, GError **error)
{
    if (!text)
        return true;
    char *end;
    *limit = g_ascii_strtod(text, &end);
    return (end != text && !*end && isfinite(*limit) && *limit >= 0) ||
           fail(error, "%s takes a number from 0, such as 1e-3, not '%s'", option, text);
}

bool tolerance_parse(const char *rtol, const char *atol, struct tolerance *tolerance,
                     GError **error)
{
    *tolerance = (struct tolerance){.rtol = DEFAULT_RTOL};
    return parse_limit("--rtol", rtol, &tolerance->rtol, error) &&
           parse_limit("--atol", atol, &tolerance->atol, error);
}

bool parts_parse(const char *const texts[RUNS], struct filter *const filters[RUNS],
                 struct comparison_options *options, GError **error)
{
    for (int run = A; run < RUNS; run++) {
        if (!texts[run])
            continue;
        if (!filter_parse(texts[run], filters[run], error)) {
            g_prefix_error(error, "--%s-only: ", run == A ? "a" : "b");
            return false;
        }
        options->only[run] = (struct selection){filters[run], texts[run]};
    }
    return true;
}

int verdict_exit_status(enum verdict verdict)
{
    static const int exit_statuses[VERDICTS] = {
        [VERDICT_IDENTICAL] = 0, [VERDICT_NOISE] = 0,     [VERDICT_ACCEPTED] = 0,
        [VERDICT_DRIFT] = 1,     [VERDICT_DIFFERENT] = 1, [VERDICT_INCOMPLETE] = 3,
    };
    return exit_statuses[verdict];
}

double tolerance_passing(double error)
{
    if (error == 0 || !isfinite(error))
        return error;
    char digits[32];
    double unit = pow(10, floor(log10(error)) - 1);
    g_ascii_formatd(digits, sizeof digits, "%.2g", (floor(error / unit) + 1) * unit);
    return g_ascii_strtod(digits, NULL);
}

void progress_of_comparison(double share)
{
    terminal_progress("comparing", share);
}
