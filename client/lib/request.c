#include "client/lib/request.h"

#include <stdlib.h>

void request_free(struct request *request)
{
    pack_fini(&request->frame);
    pack_fini(&request->answer);
    free(request);
}

void request_stamp(struct request *request)
{
    request->frame.size = request->unstamped_size;
    request->in_doubt = false;
    struct pack_entries options = request->options;
    if (request->producer)
        request->seq = producer_stamp(request->producer, options);
    else if (request->watch->has_after)
        pack_uint(pack_key(&options, "after"), request->watch->after);
}

bool request_answer(struct request *request, const struct message *reply)
{
    struct text answer = reply->error.data ? reply->error : reply->body;
    request->answered = true;
    request->code = reply->error.data ? error_code_parse(answer.data, answer.size) : 0;
    request->answer.size = 0;
    pack_raw(&request->answer, answer.data, answer.size);
    return !request->answer.failed;
}

void request_error(const struct request *request, struct error *error)
{
    const char *text = request->answer.data;
    const char *end = text + request->answer.size;
    if (request->code != SHOAL_EPROTOCOL)
        text += strlen(shoal_code_name(request->code)) + strlen(":");
    if (text < end && *text == ' ')
        text++;
    error_format(error, request->code, "%.*s", (int)(end - text), text);
}
