#include "reports/shell/dismiss.h"

#include "base/text.h"
#include "reports/common/json.h"
#include "reports/common/terminal.h"

bool dismiss_warnings(const struct request *request, char **numbers, guint highest,
                      GHashTable *dismissed, const char *holder, GError **error)
{
    if (!numbers[0])
        return fail(error, "warning rm takes the numbers that warning lists");
    for (int pass = 0; pass < 2; pass++) {
        for (char **text = numbers; *text; text++) {
            guint64 number;
            if (!g_ascii_string_to_unsigned(*text, 10, 1, G_MAXUINT, &number, NULL) ||
                number > highest)
                return fail(error, "there is no warning %s; warning lists them", *text);
            if (pass)
                g_hash_table_add(dismissed, GUINT_TO_POINTER(number));
        }
    }
    g_autofree char *count = text_count(g_hash_table_size(dismissed), "warning");
    g_autoptr(Json) out = json_new_object();
    json_add_integer(out, "dismissed", g_hash_table_size(dismissed));
    if (request->json)
        json_print(out);
    else
        terminal_line("%s dismissed, for as long as the %s stays loaded.", count, holder);
    return true;
}
