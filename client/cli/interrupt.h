/* Ctrl-C and SIGTERM. The first asks the work to stop, and a second ends the program. */
#ifndef SHOAL_CLI_INTERRUPT_H
#define SHOAL_CLI_INTERRUPT_H

#include "shoal/shoal.h"

/* From now on, the first also cancels the calls of `client`, unless that is NULL. */
void interrupt_catch(struct shoal_client *client);
bool interrupt_came(void);
/* Ends the program by the signal that came, if one did, so that a shell's loop stops too. */
void interrupt_pass_on(void);

#endif
