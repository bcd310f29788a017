/* Option values as people type them, in a config file or a query string. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "proto/duration.h"
#include "sessions/options.h"

static struct text trim(struct text text)
{
    while (text.size > 0 && isspace((unsigned char)text.data[0]))
        text = (struct text){text.data + 1, text.size - 1};
    while (text.size > 0 && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    return text;
}

/* The text ends at a comma or a NUL, where strtod stops too. What is no number stays text, for
 * options_parse to take as a word or to refuse. */
static void pack_item(struct pack *pack, struct text item, enum option_type type)
{
    char *end;
    double number = strtod(item.data, &end);
    size_t used = (size_t)(end - item.data);
    struct text rest = used <= item.size ? trim((struct text){end, item.size - used}) : item;
    bool numeric = type != OPTION_TYPE_NAMES && item.size > 0 && used > 0;
    if (numeric && type == OPTION_TYPE_INTEGER && item.size < 20 &&
        strspn(item.data, "0123456789") == item.size)
        pack_uint(pack, strtoull(item.data, NULL, 10));
    else if (numeric && (rest.size == 0 ||
                         (type == OPTION_TYPE_SECONDS && duration_parse(item.data, &number))))
        pack_double(pack, number);
    else
        pack_text(pack, item);
}

/* MIN..MAX, as the command line has it; either end may be left open. */
static void pack_range(struct pack *pack, const char *text, const char *dots)
{
    const struct text ends[] = {trim((struct text){text, (size_t)(dots - text)}),
                                trim(text_of(dots + 2))};
    pack_list(pack, 2);
    for (size_t i = 0; i < 2; i++) {
        char end[64];
        snprintf(end, sizeof end, "%.*s", (int)ends[i].size, ends[i].data);
        if (*end)
            pack_item(pack, text_of(end), OPTION_TYPE_NUMBER);
        else
            pack_nil(pack);
    }
}

static void pack_items(struct pack *pack, const char *text, enum option_type type)
{
    size_t n = 1;
    for (const char *at = text; *at; at++)
        n += *at == ',';
    pack_list(pack, n);
    for (size_t i = 0; i < n; i++) {
        size_t size = strcspn(text, ",");
        pack_item(pack, trim((struct text){text, size}), type);
        text += size + 1;
    }
}

void option_pack_typed(enum option_id option, const char *text, struct pack *pack)
{
    enum option_type type = option_specs[option].type;
    struct text whole = text_of(text);
    if (type == OPTION_TYPE_TEXT || type == OPTION_TYPE_NAME || option == OPTION_NAMES)
        pack_text(pack, whole);
    else if (type == OPTION_TYPE_FLAG && (text_is(whole, "true") || text_is(whole, "false")))
        pack_bool(pack, text_is(whole, "true"));
    else if (option == OPTION_RANGES && strstr(text, ".."))
        pack_range(pack, text, strstr(text, ".."));
    else if (type == OPTION_TYPE_NAMES || (type == OPTION_TYPE_OTHER && strchr(text, ',')))
        pack_items(pack, text, type);
    else
        pack_item(pack, trim(whole), type);
}
