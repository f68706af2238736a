/* An input is one event of the Log Analyzer's JSON. */
#include "reports/analyzer/read_event.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static int file;

void fuzz_start(void)
{
    file = memfd_create("event", 0);
    FUZZ_SEED_TEXT("{\"eventId\":1,\"opName\":\"add\",\"stackTrace\":[\"a.B.c(B.java:1)\"],"
                   "\"inputs\":{\"0\":[[1,2.5],[\"NaN\",\"-\u221e\"]],\"1\":\"[[1],[2]]\"},"
                   "\"outputs\":{\"0\":[true,false],\"1\":null,\"2\":[\"a\",\"\"]},\"x\":[{}]}");
    FUZZ_SEED_TEXT(
        "{\"eventId\":2,\"inputs\":{\"0\":[]},\"oplog\":{\"stream\":0,\"thread\":\"t\","
        "\"status\":\"failed\",\"error\":\"e\",\"partial\":true,\"site\":0,"
        "\"args\":{\"i\":[1],\"t\":[0.5],\"rng\":[1,2]},\"inputs\":[{\"dtype\":\"int32\","
        "\"shape\":[0,2],\"missing\":\"lost\",\"unread\":false}]}}");
}

static void convert(const struct event *event, enum side side, guint position)
{
    const struct json_array *array = event->arrays[side]->pdata[position];
    if (!array || array->is_null)
        return;
    const struct dtype *recorded = event_array_details(event, side, position)->dtype;
    struct elements elements;
    void *data = json_array_elements(array, json_array_dtype(array, recorded), &elements);
    g_assert_true(elements_are_sound(&elements));
    g_free(data);
    g_assert_true(layout_is_sound(&array->layout));
}

void fuzz_one(struct cursor *input)
{
    g_assert_true(ftruncate(file, 0) == 0 &&
                  pwrite(file, input->data, input->size, 0) == (ssize_t)input->size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(Tokens) tokens = tokens_open(path);
    tokens_expect(tokens, TOKEN_OBJECT, "an event");
    g_autoptr(Event) event = event_read(tokens, "op", true);
    if (!tokens_check(tokens, NULL))
        return;
    for (enum side side = INPUTS; side < SIDES; side++)
        for (guint i = 0; i < event->arrays[side]->len; i++)
            convert(event, side, i);
}
