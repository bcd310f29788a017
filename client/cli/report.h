/* What the CLI says on stderr, and how it gives up. Messages are made safe for a terminal. */
#ifndef SHOAL_CLI_REPORT_H
#define SHOAL_CLI_REPORT_H

#include <stddef.h>
#include <stdint.h>

#define EXIT_USAGE 2
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

void note(const char *format, ...) PRINTF_LIKE;

/* These exit, with status 1 and 2, through the handlers of at_quick_exit. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE;
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE;

/* Hands on what was printed, or fails if stdout does not take it. */
void flush_output(void);

static inline const char *plural(uint64_t n)
{
    return n == 1 ? "" : "s";
}

#endif
