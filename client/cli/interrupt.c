#include "client/cli/interrupt.h"

#include <signal.h>

static volatile sig_atomic_t caught;
static struct shoal_client *_Atomic to_cancel;

static void take_signal(int number)
{
    caught = number;
    if (to_cancel)
        shoal_cancel(to_cancel);
}

/* A signal that is ignored, or has a handler, is left as it is. */
static void catch_signal(int number)
{
    const struct sigaction action = {.sa_handler = take_signal,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    struct sigaction before;
    if (!caught && sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

void interrupt_catch(struct shoal_client *client)
{
    to_cancel = client;
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
}

bool interrupt_came(void)
{
    return caught != 0;
}

void interrupt_pass_on(void)
{
    if (caught)
        raise(caught);
}
