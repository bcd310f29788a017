/* Writes the public types as MessagePack. */
#ifndef SHOAL_CLIENT_WRITER_H
#define SHOAL_CLIENT_WRITER_H

#include "proto/pack.h"
#include "shoal/shoal.h"

void write_value(struct pack *pack, const struct shoal_value *value);
void write_names(struct pack *pack, struct shoal_names names);

/* Each adds an option, unless it is zero, which leaves it to the server. */
void option_bool(struct pack_entries *options, const char *key, bool value);
void option_uint(struct pack_entries *options, const char *key, uint64_t value);
void option_double(struct pack_entries *options, const char *key, double value);
void option_text(struct pack_entries *options, const char *key, const char *value);
void option_names(struct pack_entries *options, const char *key, struct shoal_names value);
void option_numbers(struct pack_entries *options, const char *key, struct shoal_numbers value,
                    bool packed);
void option_k(struct pack_entries *options, uint64_t k);

/* Those of a call that may solve. It asks for progress, which holds off the timeout. */
void options_solve(struct pack_entries *options, const struct shoal_centers_options *solve);

#endif
