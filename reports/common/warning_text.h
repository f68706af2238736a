/* Warnings in words, for the recorder and the shell alike. */
#pragma once

#include "analysis/checks/warning.h"
#include "store/read/reader.h"

/* What is wrong. The reader must see the log as the one that found it did. */
char *warning_message(struct log_reader *reader, const struct warning *warning);
/* That with its op and its repeats, as one line. */
char *warning_text(struct log_reader *reader, const struct warning *warning);
