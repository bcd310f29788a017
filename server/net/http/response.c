#include "net/http/response.h"

#include <inttypes.h>

#include "base/checksum.h"
#include "base/words.h"
#include "net/http/route.h"

#define STREAM_BLOCK_BYTES (8U << 10)
#define PAGE_POLICY                                                                \
    "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'; " \
    "frame-ancestors 'none'"

struct etag_text {
    char text[20];
};

static struct etag_text etag_text(uint64_t etag)
{
    struct etag_text quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%016" PRIx64 "\"", etag);
    return quoted;
}

uint64_t etag_of(struct text content, enum format format)
{
    return checksum(content.data, content.size, format) | 1ULL << 63;
}

bool etag_is_known(uint64_t etag, const struct head *head)
{
    return head->if_none_match && (strcmp(head->if_none_match, "*") == 0 ||
                                   strstr(head->if_none_match, etag_text(etag).text));
}

static struct words method_list(unsigned methods)
{
    struct words list = {""};
    for (unsigned i = 0; i < N_METHODS; i++)
        if (methods & 1U << i)
            words_add(&list, method_names[i]);
    return list;
}

#define ADD(name, value) (MHD_add_response_header(response, (name), (value)) == MHD_YES)

static bool add_sharing(struct MHD_Response *response, unsigned methods, const char *origin)
{
    if (!ADD("Access-Control-Allow-Origin", origin) ||
        !ADD("Access-Control-Expose-Headers", "ETag, Retry-After"))
        return false;
    return !methods || (ADD("Access-Control-Allow-Methods", method_list(methods).text) &&
                        ADD("Access-Control-Allow-Headers",
                            "Authorization, Content-Type, If-None-Match, Last-Event-ID") &&
                        ADD("Access-Control-Max-Age", "600"));
}

static struct MHD_Response *with_headers(struct MHD_Response *response, const struct answer *answer,
                                         const char *origin)
{
    bool added = response && ADD("X-Content-Type-Options", "nosniff");
    if (added && answer->type)
        added = ADD("Content-Type", answer->type);
    if (added && answer->etag)
        added = ADD("ETag", etag_text(answer->etag).text) && ADD("Cache-Control", "no-cache") &&
                ADD("Vary", "Accept, Origin");
    if (added && answer->is_page)
        added =
            ADD("Content-Security-Policy", PAGE_POLICY) && ADD("Referrer-Policy", "no-referrer");
    if (added && answer->methods)
        added = ADD("Allow", method_list(answer->methods).text);
    if (added && answer->status == MHD_HTTP_SERVICE_UNAVAILABLE)
        added = ADD("Retry-After", "1");
    if (added && answer->status == MHD_HTTP_UNAUTHORIZED)
        added = ADD("WWW-Authenticate", "Bearer");
    if (added && origin)
        added = add_sharing(response, answer->methods, origin);
    if (!added)
        MHD_destroy_response(response);
    return added ? response : NULL;
}

struct MHD_Response *response_new(struct answer *answer, const char *origin)
{
    if (answer->body.failed)
        return NULL;
    if (answer->file.data)
        return with_headers(MHD_create_response_from_buffer(answer->file.size,
                                                            (void *)answer->file.data,
                                                            MHD_RESPMEM_PERSISTENT),
                            answer, origin);
    struct MHD_Response *response = MHD_create_response_from_buffer(
        answer->body.size, answer->body.data, MHD_RESPMEM_MUST_FREE);
    if (response)
        answer->body = (struct pack){0};
    return with_headers(response, answer, origin);
}

struct MHD_Response *response_new_stream(const struct answer *answer, const char *origin,
                                         MHD_ContentReaderCallback read, void *context)
{
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read, context, NULL);
    /* The second asks a proxy in front not to hold it back. */
    if (response && !(ADD("Cache-Control", "no-store") && ADD("X-Accel-Buffering", "no"))) {
        MHD_destroy_response(response);
        return NULL;
    }
    return with_headers(response, answer, origin);
}

void response_cache_fini(struct response_cache *cache)
{
    for (size_t i = 0; i < RESPONSE_CACHE_SLOTS; i++)
        MHD_destroy_response(cache->slots[i].response);
}

struct MHD_Response *response_cache_find(const struct response_cache *cache, uint64_t etag)
{
    size_t slot = etag % RESPONSE_CACHE_SLOTS;
    return cache->slots[slot].etag == etag ? cache->slots[slot].response : NULL;
}

void response_cache_put(struct response_cache *cache, uint64_t etag, struct MHD_Response *response)
{
    size_t slot = etag % RESPONSE_CACHE_SLOTS;
    MHD_destroy_response(cache->slots[slot].response);
    cache->slots[slot].etag = etag;
    cache->slots[slot].response = response;
}
