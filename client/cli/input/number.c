#include "client/cli/input/number.h"

#include <ctype.h>

static bool take_prefix(struct text *text, const char *prefix)
{
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = (struct text){text->data + size, text->size - size};
    return true;
}

/* Takes a minus that decimal_scan does not know. */
static bool take_minus(struct text *text)
{
    if (text->size < 2)
        return false;
    char last = text->data[text->size - 1];
    if (last == '-' || (last == ')' && take_prefix(text, "("))) {
        text->size--;
        return true;
    }
    return take_prefix(text, "\u2212") || take_prefix(text, "\u2013");
}

static size_t count_digits(struct text text)
{
    size_t n = 0;
    while (n < text.size && isdigit((unsigned char)text.data[n]))
        n++;
    return n;
}

/* Takes a thousands mark, if exactly three digits follow it. */
static bool take_group_mark(struct text *text, struct number_style style)
{
    const char *const marks[] = {" ", "'", "\u00a0", "\u202f", "\u2019", "\xa0"};
    struct text rest = *text;
    bool found = style.grouped && take_prefix(&rest, style.decimal == '.' ? "," : ".");
    for (size_t i = 0; !found && i < sizeof marks / sizeof *marks; i++)
        found = take_prefix(&rest, marks[i]);
    if (!found || count_digits(rest) != 3)
        return false;
    *text = rest;
    return true;
}

static char *move_bytes(char *to, struct text *from, size_t size)
{
    to = mempcpy(to, from->data, size);
    *from = (struct text){from->data + size, from->size - size};
    return to;
}

bool number_parse(struct text text, struct number_style style, double *out)
{
    if (text.size == 0 || text.size > DECIMAL_LONGEST)
        return false;
    char plain[DECIMAL_LONGEST + 2] = "";
    char *end = plain;
    if (take_minus(&text))
        *end++ = '-';
    else if (*text.data == '-' || *text.data == '+')
        end = move_bytes(end, &text, 1);

    size_t leading = count_digits(text);
    if (leading >= 1 && leading <= 3 && *text.data != '0') {
        end = move_bytes(end, &text, leading);
        while (take_group_mark(&text, style))
            end = move_bytes(end, &text, 3);
    }
    end = move_bytes(end, &text, text.size);
    return decimal_scan(plain, end, style.decimal, out) == end && end[-1] != ',';
}
