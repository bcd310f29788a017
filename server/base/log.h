#ifndef SHOAL_BASE_LOG_H
#define SHOAL_BASE_LOG_H

#include <sys/syslog.h>

/* Writes one line to stderr, from any thread. Control characters in the arguments are masked.
 * `priority` is syslog's, and is shown only to systemd's journal. */
void log_at(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_error(...) log_at(LOG_ERR, __VA_ARGS__)    /* the operator has to act */
#define log_line(...) log_at(LOG_WARNING, __VA_ARGS__) /* something is amiss */
#define log_info(...) log_at(LOG_INFO, __VA_ARGS__)

#endif
