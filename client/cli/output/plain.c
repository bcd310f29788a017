#include "client/cli/output/plain.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "client/cli/memory.h"
#include "client/cli/output/views.h"

static void append_value(struct pack *out, const struct shoal_value *value);

static void append_members(struct pack *out, const struct shoal_value *value)
{
    for (size_t i = 0; i < value->size; i++) {
        append(out, text_of(i ? ", " : ""));
        if (value->kind == SHOAL_MAP) {
            append(out, text_of(value->entries[i].key));
            append(out, text_of(" = "));
        }
        append_value(out, value->kind == SHOAL_MAP ? &value->entries[i].value : &value->items[i]);
    }
}

static void append_value(struct pack *out, const struct shoal_value *value)
{
    char text[32] = "-";
    if (value->kind == SHOAL_BOOL)
        snprintf(text, sizeof text, "%s", value->boolean ? "yes" : "no");
    else if (value->kind == SHOAL_UINT)
        snprintf(text, sizeof text, "%" PRIu64, value->uint);
    else if (value->kind == SHOAL_INT || value->kind == SHOAL_REAL)
        snprintf(text, sizeof text, "%.15g", shoal_value_number(value));

    if (value->kind == SHOAL_TEXT)
        append(out, (struct text){value->text, value->size});
    else if ((value->kind == SHOAL_LIST || value->kind == SHOAL_MAP) && value->size > 0)
        append_members(out, value);
    else
        append(out, text_of(text));
}

char *in_words(const struct shoal_value *value)
{
    struct pack text = {0};
    append_value(&text, value);
    text_make_printable(text.data, text.size);
    return text.data;
}

char *time_in_words(double unix_seconds)
{
    char text[64] = "-";
    struct tm local;
    if (unix_seconds >= 0 && unix_seconds < 1e12 &&
        localtime_r(&(time_t){(time_t)unix_seconds}, &local))
        strftime(text, sizeof text, "%F %T", &local);
    return format_string("%s", text);
}

static void print_line(const char *key, int key_width, const struct shoal_value *value)
{
    char *label = in_words(&(struct shoal_value){SHOAL_TEXT, strlen(key), .text = key});
    char *text = in_words(value);
    printf("%-*s%s\n", key_width, label, text);
    free(label);
    free(text);
}

static void print_entries(const struct shoal_value *map, int indent, int key_width)
{
    for (size_t i = 0; i < map->size; i++) {
        const struct shoal_entry *entry = &map->entries[i];
        bool nests = entry->value.kind == SHOAL_MAP && entry->value.size > 0;
        printf("%*s", indent, "");
        if (!nests) {
            print_line(entry->key, key_width - indent, &entry->value);
            continue;
        }
        print_line(entry->key, 0, &(struct shoal_value){SHOAL_TEXT, .text = ""});
        print_entries(&entry->value, indent + 2, key_width);
    }
}

static int widest_key(const struct shoal_value *map)
{
    int widest = 0;
    for (size_t i = 0; map->kind == SHOAL_MAP && i < map->size; i++) {
        int own = (int)strlen(map->entries[i].key);
        int inner = widest_key(&map->entries[i].value) + 2;
        widest = own > widest ? own : widest;
        widest = inner > widest ? inner : widest;
    }
    return widest;
}

void view_plain(const struct shoal_value *reply)
{
    if (reply->kind == SHOAL_MAP)
        print_entries(reply, 0, widest_key(reply) + 2);
    else
        print_line("", 0, reply);
}
