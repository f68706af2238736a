/* An input is a perf map, in which the numbers that start its lines are then looked up. */
#include "user/jvm/perf_map.h"
#include "tests/fuzz/fuzz.h"

void fuzz_start(void)
{
    FUZZ_SEED_TEXT("0x1000 0x100 Interpreter\n0x2000 0x80 void app.Demo.main(java.lang.String[])\n"
                   "0x3000 0x10 void app.Demo$$Lambda$1/0x08.run()\n");
    FUZZ_SEED_TEXT("1000 20 app/Demo.step(I)V_warm\n1010 20 Lapp/Demo;::step\n");
}

static void look_up(const struct perf_map *map, uint64_t address)
{
    struct frame frame;
    if (perf_map_find(map, address, &frame) != CODE_JAVA)
        return;
    g_assert_true(g_utf8_validate(frame.class_name, -1, NULL));
    g_assert_true(g_utf8_validate(frame.method, -1, NULL));
}

void fuzz_one(struct cursor *input)
{
    if (!input->size)
        return;
    FILE *file = fmemopen((void *)input->data, input->size, "r");
    g_autoptr(PerfMap) map = perf_map_read(file);
    fclose(file);
    g_assert_false(perf_map_is_cut(map));

    g_autofree char *text = g_strndup((const char *)input->data, input->size);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        uint64_t start = strtoull(line, NULL, 16);
        look_up(map, start);
        look_up(map, start + 1);
    }
}
