#pragma once

#include <stddef.h>

/* Blocks the signals and returns a signalfd for them. Under nohup, SIGHUP stays ignored. */
int signals_catch(const int *signals, size_t count);
