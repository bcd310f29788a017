/* The config file. inih parses the keys; section headings are read here, since it cuts long ones
 * short and passes over empty sections. */
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/failure.h"
#include "config/config.h"
#include "proto/limits.h"

#define MAX_LINE_BYTES (1 << 18)

/* An option of a template: one value, or the entries of a map. */
struct draft_option {
    struct pack bytes;
    size_t n_entries;
};

struct reader {
    struct config *config;
    FILE *file;
    int line;
    struct error error; /* the first, which is at `error_line` */
    int error_line;

    const struct section_kind *section;
    int section_line;
    char pattern[LIMIT_NAME_BYTES + 1];
    struct draft_option options[OPTION_COUNT];
    char *session;
};

static int server_key(struct reader *reader, const char *name, const char *value)
{
    return config_set(reader->config, name, value, &reader->error);
}

/* Alone, most values can be checked on their own line. */
static int check_value(enum option_id option, const struct pack *value, struct error *error)
{
    struct pack map = {0};
    pack_map(&map, 1);
    pack_string(&map, option_name(option));
    pack_raw(&map, value->data, value->size);
    struct document document;
    struct options options;
    struct columns columns = {0};
    int status = document_init(&document, (struct text){map.data, map.size}, error);
    if (status == 0)
        status = options_parse(&document.root, SESSION_OPTIONS, &options, error);
    if (status == 0 && option != OPTION_SITE_COSTS)
        status = columns_init(&columns, &options, 0, &(struct fields){0}, error);
    columns_fini(&columns);
    document_fini(&document);
    pack_fini(&map);
    return status;
}

static int template_key(struct reader *reader, const char *name, const char *value)
{
    size_t length = strcspn(name, ".");
    const char *key = name[length] ? name + length + 1 : NULL;
    enum option_id option;
    if (option_find((struct text){name, length}, SESSION_OPTIONS, &option, &reader->error) < 0)
        return reader->error.code;
    struct draft_option *draft = &reader->options[option];
    if (draft->bytes.size > 0 && !(key && draft->n_entries > 0))
        return error_set(&reader->error, SHOAL_EINVALID, "%s is given twice", option_name(option));

    struct pack alone = {0};
    if (key) {
        pack_map(&alone, 1);
        pack_string(&alone, key);
        draft->n_entries++;
    }
    option_pack_typed(option, value, &alone);
    int status = alone.failed ? error_no_memory(&reader->error)
                              : check_value(option, &alone, &reader->error);
    size_t head = key ? 1 : 0;
    if (status == 0)
        pack_raw(&draft->bytes, alone.data + head, alone.size - head);
    pack_fini(&alone);
    return status;
}

static int template_end(struct reader *reader)
{
    struct pack pack = {0};
    struct pack_entries map = pack_entries(&pack);
    for (enum option_id option = 0; option < OPTION_COUNT; option++) {
        struct draft_option *draft = &reader->options[option];
        if (draft->bytes.size > 0)
            pack_key(&map, option_name(option));
        if (draft->n_entries > 0)
            pack_map(&pack, draft->n_entries);
        pack_raw(&pack, draft->bytes.data, draft->bytes.size);
        pack.failed |= draft->bytes.failed;
        pack_fini(&draft->bytes);
        draft->n_entries = 0;
    }
    int status = pack.failed ? error_no_memory(&reader->error)
                             : templates_add(&reader->config->templates, reader->pattern,
                                             (struct text){pack.data, pack.size}, &reader->error);
    pack_fini(&pack);
    return status;
}

static int telegraf_key(struct reader *reader, const char *name, const char *value)
{
    if (strcmp(name, "session") != 0 || reader->session)
        return error_set(&reader->error, SHOAL_EINVALID,
                         "a [telegraf] section has one key, session, not \"%s\"", name);
    const char *last = strrchr(value, '{');
    if (!name_is_valid(text_of(value)) || (last && !strchr(last, '}')))
        return error_set(&reader->error, SHOAL_EINVALID,
                         "session must be a name, in which {TAG} stands for a tag's value");
    reader->session = strdup(value);
    return reader->session ? 0 : error_no_memory(&reader->error);
}

static int telegraf_end(struct reader *reader)
{
    if (!reader->session)
        return error_set(&reader->error, SHOAL_EINVALID, "the section needs session = NAME");
    struct telegraf_rule *rule = calloc(1, sizeof *rule);
    if (!rule)
        return error_no_memory(&reader->error);
    LL_APPEND(reader->config->telegraf_rules, rule);
    rule->session = reader->session;
    reader->session = NULL;
    rule->pattern = strdup(reader->pattern);
    return rule->pattern ? 0 : error_no_memory(&reader->error);
}

static const struct section_kind {
    const char *name;
    int (*key)(struct reader *reader, const char *name, const char *value);
    int (*end)(struct reader *reader); /* NULL for a section without a pattern */
} section_kinds[] = {
    {"server", server_key, NULL},
    {"session", template_key, template_end},
    {"telegraf", telegraf_key, telegraf_end},
};

static void end_section(struct reader *reader)
{
    if (!reader->error_line && reader->section && reader->section->end &&
        reader->section->end(reader) < 0)
        reader->error_line = reader->section_line;
    reader->section = NULL;
}

/* `heading` follows the '['. The pattern may hold brackets of its own. */
static void start_section(struct reader *reader, const char *heading)
{
    const char *end = heading + strcspn(heading, ";#");
    while (end > heading && *end != ']')
        end--;
    struct text kind = {heading, strcspn(heading, " \t]")};
    const char *start = heading + kind.size + strspn(heading + kind.size, " \t");
    struct text pattern = {start, end > start ? (size_t)(end - start) : 0};
    while (pattern.size > 0 && pattern.data[pattern.size - 1] == ' ')
        pattern.size--;

    for (size_t i = 0; *end == ']' && i < sizeof section_kinds / sizeof *section_kinds; i++)
        if (text_is(kind, section_kinds[i].name) &&
            (section_kinds[i].end ? name_is_valid(pattern) : pattern.size == 0))
            reader->section = &section_kinds[i];
    reader->section_line = reader->line;
    snprintf(reader->pattern, sizeof reader->pattern, "%.*s", (int)pattern.size, pattern.data);
    if (!reader->section) {
        reader->error_line = reader->line;
        error_format(&reader->error, SHOAL_EINVALID,
                     "a section is [server], [session PATTERN] or [telegraf PATTERN]");
    }
}

static char *read_line(char *line, int size, void *context)
{
    struct reader *reader = context;
    if (reader->error_line || !fgets(line, size, reader->file))
        return NULL;
    reader->line++;
    if (strlen(line) + 1 == (size_t)size) {
        reader->error_line = reader->line;
        error_format(&reader->error, SHOAL_EINVALID, "the line is too long");
    }
    const char *start = line + text_bom_size(text_of(line));
    start += strspn(start, " \t");
    if (*start == '[')
        end_section(reader);
    if (*start == '[' && !reader->error_line)
        start_section(reader, start + 1);
    return reader->error_line ? NULL : line;
}

static int on_key(void *context, const char *section, const char *name, const char *value)
{
    (void)section;
    struct reader *reader = context;
    int status = reader->section ? reader->section->key(reader, name, value)
                                 : error_set(&reader->error, SHOAL_EINVALID,
                                             "%s must be in a section, such as [server]", name);
    if (status < 0)
        reader->error_line = reader->line;
    return status == 0;
}

int config_read_file(struct config *config, const char *path, struct error *error)
{
    struct reader reader = {.config = config, .file = fopen(path, "re")};
    if (!reader.file)
        return error_set(error, SHOAL_ESTORAGE, "cannot read %s: %s", path, strerror(errno));
    ini_allow_multiline = false;
    ini_max_line = MAX_LINE_BYTES;
    ini_inline_comment_prefixes = ";#";
    ini_stop_on_first_error = true;
    int bad_line = ini_parse_stream(read_line, &reader, on_key, &reader);
    int cause = ferror(reader.file) ? errno : 0;
    if (bad_line != 0 && !reader.error_line) {
        reader.error_line = bad_line;
        error_format(&reader.error, SHOAL_EINVALID, "expected KEY = VALUE, or a [section]");
    }
    end_section(&reader);

    fclose(reader.file);
    free(reader.session);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        pack_fini(&reader.options[option].bytes);
    if (cause)
        return error_set(error, SHOAL_ESTORAGE, "cannot read %s: %s", path, strerror(cause));
    if (reader.error_line)
        return error_set(error, SHOAL_ESTORAGE, "%s:%d: %s", path, reader.error_line,
                         reader.error.text);
    return 0;
}
