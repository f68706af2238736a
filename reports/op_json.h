/* An op as JSON: the one object that every JSON output uses. */
#pragma once

#include "store/reader.h"

#include <stdio.h>

struct op_json;

struct op_json *op_json_new(struct log_reader *reader, bool with_values);
void op_json_free(struct op_json *json);
typedef struct op_json OpJson;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpJson, op_json_free)

/* With no newline after it. Values are streamed, so an op of any size takes little memory. */
void op_json_print(struct op_json *json, const struct op *op, FILE *file);
