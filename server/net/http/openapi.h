/* The OpenAPI 3.0 document. openapi.json holds what no table knows: the shapes of points and
 * results, and the routes that are no command. The rest comes from the tables. */
#ifndef SHOAL_NET_HTTP_OPENAPI_H
#define SHOAL_NET_HTTP_OPENAPI_H

#include "proto/pack.h"

/* False, with `out` left empty, if memory runs out. */
bool openapi_print(struct pack *out);

#endif
