/* jansson's builders take NULL for any part, and fail or leave it out. */
#include "net/http/openapi.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>

#include "net/http/head.h"
#include "net/http/route.h"

static json_t *reference(const char *section, const char *name, const char *suffix)
{
    return json_pack("{ss++++}", "$ref", "#/components/", section, "/", name, suffix);
}

static json_t *bound(double number)
{
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

/* Many tools read the document as YAML, in which 1e100 is text, so extreme bounds are left out. */
static json_t *number_schema(const struct option_spec *spec)
{
    return json_pack("{ss so so*}", "type",
                     spec->type == OPTION_TYPE_INTEGER ? "integer" : "number", "minimum",
                     bound(spec->min < 1e-4 ? 0 : spec->min), "maximum",
                     spec->max < 1e15 ? bound(spec->max) : NULL);
}

static json_t *choices_schema(const struct option_spec *spec)
{
    json_t *words = json_array();
    for (const char *const *word = spec->choices; *word; word++)
        json_array_append_new(words, json_string(*word));
    return json_pack("{ss so}", "type", "string", "enum", words);
}

static json_t *type_schema(const struct option_spec *spec)
{
    switch (spec->type) {
    case OPTION_TYPE_FLAG:
        return json_pack("{ss}", "type", "boolean");
    case OPTION_TYPE_CHOICE:
        return choices_schema(spec);
    case OPTION_TYPE_TEXT:
        return json_pack("{ss}", "type", "string");
    case OPTION_TYPE_NAME:
        return json_pack("{s[o]}", "allOf", reference("schemas", "Name", ""));
    case OPTION_TYPE_NAMES:
        return json_pack("{ss so si si}", "type", "array", "items",
                         reference("schemas", "Name", ""), "minItems", (int)spec->min, "maxItems",
                         (int)spec->max);
    case OPTION_TYPE_OTHER:
        return json_pack("{s[o]}", "allOf", reference("schemas", spec->name, ".value"));
    default:
        return number_schema(spec);
    }
}

static json_t *option_schema(const struct option_spec *spec)
{
    json_t *schema = type_schema(spec);
    if (spec->type != OPTION_TYPE_CHOICE && json_object_get(schema, "type"))
        json_object_set_new(schema, "nullable", json_true());
    if (spec->choices && spec->type != OPTION_TYPE_CHOICE)
        schema = json_pack("{s[oo]}", "anyOf", schema, choices_schema(spec));
    json_object_set_new(schema, "description", json_string(spec->help));
    return schema;
}

/* A response has no room for notifications of progress. */
static bool offers(uint64_t options, enum option_id option)
{
    return options & ~OPT(PROGRESS) & OPTION_BIT(option);
}

/* `param` may be NULL. */
static json_t *options_schema(uint64_t options, const char *param)
{
    json_t *properties = json_object();
    if (param)
        json_object_set_new(properties, param, reference("schemas", param, ".value"));
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (offers(options, option))
            json_object_set_new(properties, option_name(option),
                                option_schema(&option_specs[option]));
    return json_pack("{ss so so* sb}", "type", "object", "properties", properties, "required",
                     param ? json_pack("[s]", param) : NULL, "additionalProperties", false);
}

static json_t *in_both_formats(json_t *schema)
{
    return json_pack("{s{sO} s{so}}", TYPE_JSON, "schema", schema, TYPE_MSGPACK, "schema", schema);
}

static bool takes_points(const struct command *command)
{
    return body_param(command) && strcmp(body_param(command), "points") == 0;
}

static json_t *request_body(const struct command *command)
{
    const char *param = body_param(command);
    if (!param && !(command->options & ~OPT(PROGRESS)))
        return NULL;
    json_t *content = in_both_formats(options_schema(command->options, param));
    if (takes_points(command))
        json_object_set_new(
            content, TYPE_NPY,
            json_pack("{s{ss ss}}", "schema", "type", "string", "format", "binary"));
    return json_pack("{sb so}", "required", param != NULL, "content", content);
}

static json_t *parameters(const struct command *command, struct endpoint endpoint)
{
    json_t *list = json_array();
    if (endpoint.in_session)
        json_array_append_new(list, reference("parameters", command->params[0], ""));
    if (command->run == command_watch)
        json_array_append_new(list, reference("parameters", "Last-Event-ID", ""));
    if (command->run == command_centers)
        json_array_append_new(list, reference("parameters", "If-None-Match", ""));
    bool in_query = endpoint.methods & METHOD_GET || takes_points(command);
    for (enum option_id option = 0; in_query && option < OPTION_COUNT; option++)
        if (offers(command->options, option))
            json_array_append_new(list, json_pack("{ss ss sb ss so}", "name", option_name(option),
                                                  "in", "query", "explode", false, "description",
                                                  option_specs[option].help, "schema",
                                                  option_schema(&option_specs[option])));
    return list;
}

static json_t *responses(const struct command *command)
{
    json_t *result = reference("schemas", command->name, ".result");
    json_t *content = command->run == command_watch
                          ? json_pack("{s{so}}", TYPE_EVENTS, "schema", result)
                          : in_both_formats(result);
    return json_pack(
        "{s{ss so} so* so* so}", "200", "description", "The result.", "content", content, "304",
        command->run == command_centers ? reference("responses", "NotModified", "") : NULL, "422",
        command->run == command_add ? reference("responses", "NothingAccepted", "") : NULL,
        "default", reference("responses", "Error", ""));
}

/* A command that takes both GET and POST is described once, by the first. */
static bool add_operation(json_t *paths, const struct command *command)
{
    struct endpoint endpoint = endpoint_of(command);
    if (!endpoint.methods)
        return true;
    char path[64];
    snprintf(path, sizeof path, "/v1%s%s%s", endpoint.in_session ? "/sessions/{name}" : "",
             *endpoint.leaf ? "/" : "", endpoint.leaf);
    char method[8] = "";
    const char *name = method_names[__builtin_ctz(endpoint.methods)];
    for (size_t i = 0; name[i]; i++)
        method[i] = (char)tolower(name[i]);

    if (!json_object_get(paths, path))
        json_object_set_new(paths, path, json_object());
    json_t *operation =
        json_pack("{ss ss so so* so}", "operationId", command->name, "summary", command->summary,
                  "parameters", parameters(command, endpoint), "requestBody",
                  endpoint.methods & METHOD_GET ? NULL : request_body(command), "responses",
                  responses(command));
    return json_object_set_new(json_object_get(paths, path), method, operation) == 0;
}

static int append(const char *text, size_t size, void *out)
{
    pack_raw(out, text, size);
    return ((struct pack *)out)->failed ? -1 : 0;
}

bool openapi_print(struct pack *out)
{
    json_t *document = json_loadb((const char *)openapi_files->data, openapi_files->size, 0, NULL);
    json_t *schemas = json_object_get(json_object_get(document, "components"), "schemas");
    bool done =
        json_object_set_new(json_object_get(document, "info"), "version",
                            json_string(SHOAL_VERSION)) == 0 &&
        json_object_set_new(schemas, "SessionOptions", options_schema(SESSION_OPTIONS, NULL)) == 0;
    for (size_t i = 0; done && command_at(i); i++)
        done = add_operation(json_object_get(document, "paths"), command_at(i));
    done = done &&
           json_dump_callback(document, append, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) == 0;
    json_decref(document);
    if (!done)
        pack_fini(out);
    return done;
}
