/* A survey, for people and for programs. */
#pragma once

#include "replay/survey.h"

void replay_print_as_text(const struct survey *survey, struct log_reader *reader);
void replay_print_as_json(const struct survey *survey, struct log_reader *reader);
