#include "net/http/assets.h"

#include "proto/text.h"

#define FOLDER "/assets/"

const struct asset *asset_find(const char *path)
{
    if (strcmp(path, "/") == 0)
        path = FOLDER "index.html";
    if (!text_starts_with(text_of(path), text_of(FOLDER)))
        return NULL;
    for (const struct asset *asset = dashboard_files; asset->name; asset++)
        if (strcmp(path + strlen(FOLDER), asset->name) == 0)
            return asset;
    return NULL;
}

const char *asset_type(const struct asset *asset)
{
    const char *suffix = strrchr(asset->name, '.');
    if (strcmp(suffix, ".css") == 0)
        return "text/css; charset=utf-8";
    if (strcmp(suffix, ".js") == 0)
        return "text/javascript; charset=utf-8";
    return strcmp(suffix, ".svg") == 0 ? "image/svg+xml" : "text/html; charset=utf-8";
}
