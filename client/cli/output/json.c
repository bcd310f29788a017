#include "client/cli/output/json.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#include "client/cli/memory.h"
#include "proto/decimal.h"

void print_json_number(FILE *file, double number)
{
    char text[DECIMAL_PRINT_BYTES];
    if (isfinite(number))
        fwrite(text, 1, decimal_print(number, text), file);
    else
        fputs("null", file);
}

char *json_quote(const char *text)
{
    json_t *string = json_string(text);
    if (!string)
        fail("the reply holds text that is not UTF-8");
    char *quoted = must(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    json_decref(string);
    return quoted;
}

void print_json_text(const char *text)
{
    char *quoted = json_quote(text);
    fputs(quoted, stdout);
    free(quoted);
}

void print_json_names(struct shoal_names names)
{
    putchar('[');
    for (size_t i = 0; i < names.n; i++) {
        fputs(i ? ", " : "", stdout);
        print_json_text(names.items[i]);
    }
    putchar(']');
}

static void print_list(const struct shoal_value *list)
{
    putchar('[');
    for (size_t i = 0; i < list->size; i++) {
        fputs(i ? ", " : "", stdout);
        print_json(&list->items[i]);
    }
    putchar(']');
}

static void print_map(const struct shoal_value *map)
{
    putchar('{');
    for (size_t i = 0; i < map->size; i++) {
        fputs(i ? ", " : "", stdout);
        print_json_text(map->entries[i].key);
        fputs(": ", stdout);
        print_json(&map->entries[i].value);
    }
    putchar('}');
}

void print_json(const struct shoal_value *value)
{
    switch (value->kind) {
    case SHOAL_NIL:
        fputs("null", stdout);
        break;
    case SHOAL_BOOL:
        fputs(value->boolean ? "true" : "false", stdout);
        break;
    case SHOAL_UINT:
        printf("%" PRIu64, value->uint);
        break;
    case SHOAL_INT:
        printf("%" PRId64, value->integer);
        break;
    case SHOAL_REAL:
        print_json_number(stdout, value->real);
        break;
    case SHOAL_TEXT:
    case SHOAL_BYTES:
        print_json_text(value->text);
        break;
    case SHOAL_LIST:
        print_list(value);
        break;
    case SHOAL_MAP:
        print_map(value);
        break;
    }
}
