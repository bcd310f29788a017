#include "client/lib/writer.h"

#include "proto/array.h"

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

void write_names(struct pack *pack, struct shoal_names names)
{
    pack_list(pack, names.n);
    for (size_t i = 0; i < names.n; i++)
        pack_string(pack, names.items[i]);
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
    if (value.n)
        write_names(pack_key(options, key), value);
}

void option_numbers(struct pack_entries *options, const char *key, struct shoal_numbers value,
                    bool packed)
{
    if (value.items && value.n)
        array_pack(pack_key(options, key), &(struct array){ARRAY_F64, 1, value.n, 1, value.items},
                   packed);
}

void option_k(struct pack_entries *options, uint64_t k)
{
    if (k == SHOAL_K_AUTO)
        option_text(options, "k", "auto");
    else
        option_uint(options, "k", k);
}

void options_solve(struct pack_entries *options, const struct shoal_centers_options *solve)
{
    option_bool(options, "progress", true);
    option_k(options, solve->k);
    option_double(options, "max_age", solve->max_age_s);
    option_text(options, "objective", solve->objective);
    option_text(options, "on", solve->on);
    option_text(options, "refine", solve->refine);
    option_uint(options, "examples", solve->examples);
}
