/* What a replay found, in words. */
#pragma once

#include "replay/survey.h"

/* "1.0.0-beta7"; or where that would not tell it from another of the survey's, as it was named. */
const char *replay_library_name(const struct survey *survey, const struct native_library *library);

/* To follow the op's name: "gives another result when its input is contiguous: it ignores strides".
 */
char *replay_deviation_text(const struct op *op, const struct deviation *deviation,
                            const char *library);
/* "[0,1] is 3 as recorded and 5 in float64"; NULL if no element shows it. */
char *replay_element_text(struct log_reader *reader, const struct op *op,
                          const struct deviation *deviation, const char *library);

const char *replay_outcome_name(enum outcome outcome);
const char *replay_skip_name(enum skip reason);
const char *replay_skip_text(enum skip reason);
