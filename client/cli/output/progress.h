/* A progress bar on stderr, drawn only on a terminal, and only once the work has taken a while. */
#ifndef SHOAL_CLI_OUTPUT_PROGRESS_H
#define SHOAL_CLI_OUTPUT_PROGRESS_H

#include <stdint.h>

void progress_start(void);
/* `fraction` is negative if it is unknown. Call these as often as convenient. */
void progress_show(const char *doing, double fraction);
void progress_show_rows(uint64_t rows, double fraction);
/* Erases the bar, until the next update. */
void progress_clear(void);

#endif
