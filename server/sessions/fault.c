#include "sessions/fault.h"

#include <stdio.h>

static const struct {
    const char *name;
    const char *text; /* after the field's name, where there is one */
} reasons[FAULT_REASONS] = {
    [FAULT_NOT_A_POINT] = {"not_a_point", "the row is neither a list of numbers nor a record"},
    [FAULT_WIDTH] = {"wrong_width", NULL},
    [FAULT_UNNAMED] = {"no_fields", "the row is a record, but the session has no field names"},
    [FAULT_WEIGHT] = {"bad_weight", "the weight is not a number from 0 to 1e100"},
    [FAULT_TIME] = {"bad_time", "the time is neither Unix seconds nor a timestamp"},
    [FAULT_FUTURE] = {"future", "the time is over five minutes ahead; it must be in seconds"},
    [FAULT_TOO_OLD] = {"too_old",
                       "the time is too long before the session's latest to carry weight"},
    [FAULT_MISSING] = {"missing", "is missing"},
    [FAULT_NOT_A_NUMBER] = {"not_a_number", "is not a number"},
    [FAULT_NOT_FINITE] = {"not_finite", "is NaN or infinite"},
    [FAULT_MAGNITUDE] = {"too_large", "has a magnitude over 1e100"},
    [FAULT_RANGE] = {"out_of_range", "is outside its range"},
};

const char *fault_reason_name(enum fault_reason reason)
{
    return reasons[reason].name;
}

struct fault_text fault_describe(uint32_t fault, const struct fields *fields, uint32_t width)
{
    struct fault_text out;
    const char *text = reasons[fault_reason(fault)].text;
    uint32_t detail = fault_detail(fault);
    if (fault_has_field(fault))
        snprintf(out.text, sizeof out.text, "field %s %s", fields_label(fields, detail).text, text);
    else if (fault_reason(fault) == FAULT_WIDTH)
        snprintf(out.text, sizeof out.text, "wrong width: the row has %u value%s, not %u", detail,
                 detail == 1 ? "" : "s", width);
    else
        snprintf(out.text, sizeof out.text, "%s", text);
    return out;
}
