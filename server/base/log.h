#ifndef SHOAL_BASE_LOG_H
#define SHOAL_BASE_LOG_H

/* Writes one line to stderr, from any thread. Control characters in the arguments are masked. */
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
