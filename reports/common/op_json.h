/* An op as JSON: the one object that every JSON output uses. */
#pragma once

#include "reports/common/json.h"
#include "store/read/reader.h"

#include <stdio.h>

struct op_json;

/*
 * Values are written only with a `spill`: the file that the text is bound for. Text is moved there
 * as it grows, so that an op of any size takes little memory.
 */
struct op_json *op_json_new(struct log_reader *reader, FILE *spill);
void op_json_free(struct op_json *json);
typedef struct op_json OpJson;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpJson, op_json_free)

void op_json_add(struct op_json *json, struct json *out, const char *name, const struct op *op);
/* The same, left open so that more members can follow. */
void op_json_begin(struct op_json *json, struct json *out, const char *name, const struct op *op);
/* Only its member "args". */
void op_json_add_arguments(struct json *out, const struct op *op);
/* Only the members that tell its process. */
void op_json_add_process(struct json *out, const struct process *process);
/* A frame, or null. One with a `name` has its line of source too. */
void op_json_add_frame(struct log_reader *reader, struct json *out, const char *name,
                       const struct frame *frame);
