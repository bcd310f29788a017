/* Files that are compiled into the daemon. */
#ifndef SHOAL_NET_HTTP_ASSETS_H
#define SHOAL_NET_HTTP_ASSETS_H

#include <stddef.h>

struct asset {
    const char *name;
    const unsigned char *data;
    size_t size;
};

/* deploy/embed.sh writes these lists. Each ends in an entry without a name. */
extern const struct asset dashboard_files[];
extern const struct asset openapi_files[];

/* The dashboard's file for "/" or "/assets/NAME"; NULL if there is none. */
const struct asset *asset_find(const char *path);
const char *asset_type(const struct asset *asset);

#endif
