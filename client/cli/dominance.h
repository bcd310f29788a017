/* Notices when one field of an unscaled session outweighs all the others. */
#ifndef SHOAL_CLI_DOMINANCE_H
#define SHOAL_CLI_DOMINANCE_H

#include "shoal/shoal.h"

/* Says so on stderr, where `remedy` leads up to the flag: "run it with". It is only advice, so a
 * call that fails is passed over. */
void dominance_tell(struct shoal_client *client, const char *session, const char *remedy);

#endif
