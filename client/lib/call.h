/* A blocking call in three steps: begin it, write its params, and run it. */
#ifndef SHOAL_CLIENT_CALL_H
#define SHOAL_CLIENT_CALL_H

#include "client/lib/client.h"
#include "client/lib/reader.h"
#include "client/lib/writer.h"

typedef void result_reader(struct reader reader, void *out);

/* Starts a request whose params are `session`, unless NULL, and `n_more` that must follow. NULL if
 * memory runs out. */
struct request *call_begin(struct shoal_client *client, const char *method, const char *session,
                           size_t n_more);

/* Likewise, for `session` and then the request's `options`. */
struct request *call_begin_options(struct shoal_client *client, const char *method,
                                   const char *session);

/* Takes the request, or the NULL of one that could not be begun. Reads nothing if `out` is NULL. */
int call_run(struct shoal_client *client, struct request *request, result_reader *read, void *out);

/* Into a struct shoal_description. */
result_reader read_description;

#endif
