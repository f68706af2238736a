/* The worker's side of replay/request.h. Only this process ever loads a libnd4j. */
#pragma once

/* Takes the words after WORKER_OPTION, and returns the exit status. */
int worker_serve(char **words);
