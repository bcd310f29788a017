/* Option values as people type them, in a config file or a query string. */
#include <ctype.h>
#include <stdlib.h>

#include "sessions/options.h"

static struct text trim(struct text text)
{
    while (text.size > 0 && isspace((unsigned char)text.data[0]))
        text = (struct text){text.data + 1, text.size - 1};
    while (text.size > 0 && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    return text;
}

/* 0 if it is no unit. */
static double seconds_in(struct text unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (text_is(unit, units[i].name))
            return units[i].seconds;
    return 0;
}

/* The text ends at a comma or a NUL, where strtod stops too. What is no number stays text, for
 * options_parse to take as a word or to refuse. */
static void pack_item(struct pack *pack, struct text item, enum option_type type)
{
    char *end;
    double number = strtod(item.data, &end);
    size_t used = (size_t)(end - item.data);
    struct text rest = used <= item.size ? trim((struct text){end, item.size - used}) : item;
    if (type == OPTION_TYPE_NAMES || item.size == 0 || used == 0)
        pack_text(pack, item);
    else if (type == OPTION_TYPE_INTEGER && item.size < 20 &&
             strspn(item.data, "0123456789") == item.size)
        pack_uint(pack, strtoull(item.data, NULL, 10));
    else if (rest.size == 0)
        pack_double(pack, number);
    else if (type == OPTION_TYPE_SECONDS && seconds_in(rest) > 0)
        pack_double(pack, number * seconds_in(rest));
    else
        pack_text(pack, item);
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
    else if (type == OPTION_TYPE_NAMES || (type == OPTION_TYPE_OTHER && strchr(text, ',')))
        pack_items(pack, text, type);
    else
        pack_item(pack, trim(whole), type);
}
