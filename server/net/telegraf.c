#include "net/telegraf.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/document.h"
#include "base/failure.h"
#include "proto/limits.h"
#include "proto/message.h"

#define MAX_METRIC_BYTES (1U << 20) /* it is decoded on the loop */

struct metric {
    struct text name;
    const msgpack_object *time, *tags, *fields;
};

bool telegraf_may_start_with(char first)
{
    uint8_t byte = (uint8_t)first;
    return (byte >= 0x82 && byte <= 0x8f) || byte == 0xde || byte == 0xdf; /* a map */
}

static int name_by_rule(const struct metric *metric, const char *rule, struct pack *name,
                        struct error *error)
{
    for (const char *open; (open = strchr(rule, '{')); rule = strchr(open, '}') + 1) {
        char key[LIMIT_NAME_BYTES + 1];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(open + 1, "}"), open + 1);
        struct text value = metric->name;
        if (strcmp(key, "name") != 0 && !value_text(value_get(metric->tags, key), &value))
            return error_set(error, SHOAL_EINVALID,
                             "dropping Telegraf's \"%.*s\" metrics that lack the tag \"%s\"",
                             TEXT_ARGS(metric->name), key);
        pack_raw(name, rule, (size_t)(open - rule));
        pack_raw(name, value.data, value.size);
    }
    pack_raw(name, rule, strlen(rule));
    return 0;
}

/* Telegraf writes the tags in no fixed order. */
static int name_by_tags(const struct metric *metric, struct pack *name, struct error *error)
{
    msgpack_object_map tags = {0};
    value_map(metric->tags, &tags);
    struct field *keys = calloc(tags.size + 1, sizeof *keys);
    if (!keys)
        return error_no_memory(error);
    fields_sort_keys(tags, keys);
    pack_raw(name, metric->name.data, metric->name.size);
    for (uint32_t i = 0; i < tags.size; i++) {
        struct text value = {0};
        value_text(&tags.ptr[keys[i].dim].val, &value);
        pack_raw(name, "/", 1);
        pack_raw(name, value.data, value.size);
    }
    free(keys);
    return 0;
}

static int name_session(const struct telegraf_rule *rules, const struct metric *metric,
                        struct pack *name, struct error *error)
{
    if (!rules)
        return name_by_tags(metric, name, error);
    char measurement[LIMIT_NAME_BYTES + 1];
    snprintf(measurement, sizeof measurement, "%.*s", (int)metric->name.size, metric->name.data);
    for (; rules; rules = rules->next)
        if (fnmatch(rules->pattern, measurement, 0) == 0)
            return name_by_rule(metric, rules->session, name, error);
    return error_set(
        error, SHOAL_EINVALID,
        "dropping Telegraf's \"%s\" metrics, and any others that no [telegraf] section "
        "matches",
        measurement);
}

static int translate(const struct telegraf_rule *rules, const msgpack_object *root,
                     struct pack *out, struct error *error)
{
    struct metric metric = {
        .time = value_get(root, "time"),
        .tags = value_get(root, "tags"),
        .fields = value_get(root, "fields"),
    };
    if (!value_text(value_get(root, "name"), &metric.name) ||
        !value_map(metric.fields, &(msgpack_object_map){0}))
        return SHOAL_EPROTOCOL;

    struct pack name = {0};
    int status = name_session(rules, &metric, &name, error);
    message_pack_notification(out, "add");
    pack_list(out, 3);
    pack_text(out, (struct text){name.data, name.size});
    pack_list(out, 1);
    pack_object(out, metric.fields);
    struct pack_entries options = pack_entries(out);
    if (metric.time)
        pack_object(pack_key(&options, "time"), metric.time);
    if (status == 0 && (name.failed || out->failed))
        status = error_no_memory(error);
    pack_fini(&name);
    return status;
}

int telegraf_translate(const struct telegraf_rule *rules, struct text frame, struct pack *out,
                       struct error *error)
{
    if (frame.size > MAX_METRIC_BYTES)
        return SHOAL_EPROTOCOL;
    struct document document;
    int status = document_init(&document, frame, error);
    if (status == 0)
        status = translate(rules, &document.root, out, error);
    document_fini(&document);
    return status;
}
