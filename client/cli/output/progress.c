#include "client/cli/output/progress.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "client/lib/clock.h"

#define FIRST_DRAW_MS 300
#define REDRAW_MS 100
#define BAR_WIDTH 24
#define ERASE_LINE "\r\033[K"

static struct {
    bool is_on, is_drawn;
    int64_t started_ms, next_draw_ms;
} bar;

void progress_start(void)
{
    bar.is_on = isatty(STDERR_FILENO);
    bar.started_ms = clock_now_ms();
    bar.next_draw_ms = bar.started_ms + FIRST_DRAW_MS;
}

static int terminal_width(void)
{
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_col ? size.ws_col : 80;
}

void progress_show(const char *doing, double fraction)
{
    int64_t now_ms = clock_now_ms();
    if (!bar.is_on || now_ms < bar.next_draw_ms)
        return;
    bar.next_draw_ms = now_ms + REDRAW_MS;
    bar.is_drawn = true;

    char line[128];
    int size = 0;
    if (fraction >= 0) {
        fraction = fraction < 1 ? fraction : 1; /* the file may have grown */
        size = snprintf(line, sizeof line, "[%-*.*s] %3.0f%%  ", BAR_WIDTH,
                        (int)(fraction * BAR_WIDTH), "########################", 100 * fraction);
    }
    snprintf(line + size, sizeof line - (size_t)size, "%s", doing);
    fprintf(stderr, ERASE_LINE "%.*s", terminal_width() - 1, line);
}

void progress_show_rows(uint64_t rows, double fraction)
{
    char doing[80];
    snprintf(doing, sizeof doing, "%" PRIu64 " rows, %.0f a second", rows,
             1000 * (double)rows / (double)(clock_now_ms() - bar.started_ms + 1));
    progress_show(doing, fraction);
}

void progress_clear(void)
{
    if (bar.is_drawn)
        fputs(ERASE_LINE, stderr);
    bar.is_drawn = false;
}
