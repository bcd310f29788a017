#include "client/lib/writer.h"

void write_value(struct pack *pack, const struct shoal_value *value)
{
    switch (value->kind) {
    case SHOAL_NIL:
        pack_nil(pack);
        break;
    case SHOAL_BOOL:
        pack_bool(pack, value->boolean);
        break;
    case SHOAL_UINT:
        pack_uint(pack, value->uint);
        break;
    case SHOAL_INT:
        pack_int(pack, value->integer);
        break;
    case SHOAL_REAL:
        pack_double(pack, value->real);
        break;
    case SHOAL_TEXT:
        pack_text(pack, (struct text){value->text, value->size});
        break;
    case SHOAL_BYTES:
        pack_bin(pack, value->size);
        pack_raw(pack, value->text, value->size);
        break;
    case SHOAL_LIST:
        pack_list(pack, value->size);
        for (size_t i = 0; i < value->size; i++)
            write_value(pack, &value->items[i]);
        break;
    case SHOAL_MAP:
        pack_map(pack, value->size);
        for (size_t i = 0; i < value->size; i++) {
            pack_string(pack, value->entries[i].key);
            write_value(pack, &value->entries[i].value);
        }
        break;
    }
}

void option_bool(struct pack_entries *options, const char *key, bool value)
{
    if (value)
        pack_bool(pack_key(options, key), value);
}

void option_uint(struct pack_entries *options, const char *key, uint64_t value)
{
    if (value)
        pack_uint(pack_key(options, key), value);
}

void option_double(struct pack_entries *options, const char *key, double value)
{
    if (value != 0)
        pack_double(pack_key(options, key), value);
}

void option_text(struct pack_entries *options, const char *key, const char *value)
{
    if (value)
        pack_string(pack_key(options, key), value);
}

void option_names(struct pack_entries *options, const char *key, struct shoal_names value)
{
    if (value.n == 0)
        return;
    pack_list(pack_key(options, key), value.n);
    for (size_t i = 0; i < value.n; i++)
        pack_string(options->pack, value.items[i]);
}
