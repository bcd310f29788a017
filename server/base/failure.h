#ifndef SHOAL_BASE_FAILURE_H
#define SHOAL_BASE_FAILURE_H

#include "proto/error.h"

static inline int error_no_memory(struct error *error)
{
    return error_set(error, SHOAL_EBUSY, "the server is out of memory; try again later");
}

#endif
