#include "script.h"

#include <stdlib.h>

#include "engine/base/random.h"

const struct scene script[] = {
    {"server",
     {{"ping", "[]"},
      {"auth", "['any token']"},
      {"info", "[]"},
      {"add", "['a', [1, 2]]"},
      {"list", "[{'sort': 'worst_score', 'limit': 5}]"},
      {"describe", "['a']"},
      {"cancel", "[12345]"},
      {"drop", "['a']"}}},
    {"kmeans",
     {{"create", "['a', {'k': 3, 'capacity': 16}]"},
      {"add", "['a', '@10', {'producer': 'p', 'seq': 1}]"},
      {"add", "['a', '@90', {'producer': 'p', 'seq': 2, 'weights': 2}]"},
      {"centers", "['a', {'examples': 2, 'progress': true}]"},
      {"assign", "['a', '@3', {'top': 2, 'explain': true, 'packed': true}]"},
      {"add", "['a', '@5', {'assign': true}]"},
      {"pin", "['a']"},
      {"configure", "['a', {'capacity': 32, 'k': 2, 'names': {'0': 'idle'}}]"},
      {"unpin", "['a']"},
      {"centers", "['a', {'refine': 'ball'}]"},
      {"summary", "['a']"}}},
    {"records",
     {{"create", "['a', {'k': 2, 'capacity': 16, 'scale': 'standard', 'pin_after': 8,"
                 "       'fields': ['x', 'y'], 'ranges': {'x': [-100, null]}, 'expire': 9999}]"},
      {"add", "['a', [{'x': 1, 'y': 2, 'z': 3}, {'x': 'text'}, {'x': -200, 'y': 0}]]"},
      {"add", "['a', '@30', {'fields': ['y', 'x']}]"},
      {"assign", "['a', {'x': 1, 'y': 2}]"},
      {"add", "['b', [{'u': 1, 'v': 2}, {'v': 3, 'u': 4}, {'w': 5}]]"},
      {"add", "['b', {'type': '<f4', 'shape': [1, 2], 'data': 'AAAABBBB'}]"},
      {"curve", "['b']"},
      {"centers", "['b']"}}},
    {"decay",
     {{"create", "['a', {'k': 2, 'capacity': 16, 'half_life': 60, 'objective': 'median',"
                 "       'scale': [1, 2]}]"},
      {"add", "['a', '@40', {'time': 1000}]"},
      {"add", "['a', '@2', {'time': [1100, 9000], 'weights': [1, 3]}]"},
      {"centers", "['a']"}}},
    {"center",
     {{"create", "['a', {'k': 2, 'capacity': 16, 'objective': 'center'}]"},
      {"add", "['a', '@40']"},
      {"centers", "['a']"}}},
    {"facility",
     {{"create", "['a', {'method': 'facility', 'facility_cost': 20, 'capacity': 16}]"},
      {"add", "['a', '@30', {'assign': true, 'producer': 'p', 'seq': 1}]"},
      {"add", "['a', '@30', {'assign': true, 'producer': 'p', 'seq': 1}]"},
      {"centers", "['a']"},
      {"create", "['b', {'method': 'facility', 'sites': [[0, 0], [20, 5]], 'site_costs': [1, 2]}]"},
      {"add", "['b', '@9']"},
      {"assign", "['b', '@2']"}}},
    {"phased",
     {{"create", "['a', {'method': 'phased', 'k': 2, 'capacity': 16}]"},
      {"add", "['a', '@70']"},
      {"centers", "['a']"},
      {"merge", "['b', ['a']]"}}},
    {"coreset",
     {{"create", "['a', {'method': 'coreset', 'k': 2, 'capacity': 16}]"},
      {"add", "['a', '@70']"},
      {"centers", "['a']"},
      {"merge", "['b', ['a']]"}}},
    {"kept",
     {{"create", "['a', {'k': 2, 'capacity': 16, 'keep': 'points'}]"},
      {"add", "['a', '@20']"},
      {"centers", "['a', {'on': 'kept'}]"},
      {"labels", "['a', {'start': 2, 'limit': 9}]"},
      {"copy", "['a', 'b']"},
      {"merge", "['b', ['a'], {'producer': 'p', 'seq': 1}]"},
      {"centers", "['b', {'on': 'kept', 'k': 3}]"}}},
    {"moves",
     {{"create", "['a', {'k': 2, 'capacity': 16}]"},
      {"add", "['a', '@30']"},
      {"centers", "['a']"},
      {"export", "['a']"},
      {"import", "['b', '@data']"},
      {"copy", "['a', 'b', {'replace': true}]"},
      {"merge", "['c', ['a', 'b']]"}}},
    {"watch",
     {{"create", "['a', {'k': 2, 'capacity': 16, 'pin_after': 20}]"},
      {"add", "['a', '@20']"},
      {"watch", "['a*', {'score': 3, 'silence': 60}]"},
      {"add", "['a', [[500, 500], [0, 0]]]"}}},
    {0},
};

/* Three clusters along a line. */
static json_t *simulate(unsigned long n)
{
    json_t *rows = json_array();
    for (unsigned long i = 0; i < n; i++) {
        double x = 20.0 * (double)(i % 3) + random_uniform(n, 2 * i);
        json_array_append_new(rows, json_pack("[ff]", x, x / 4 + random_uniform(n, 2 * i + 1)));
    }
    return rows;
}

json_t *step_params(const struct step *step, const json_t *previous)
{
    json_t *params = json_of(step->params);
    const char *second = json_string_value(json_array_get(params, 1));
    if (second && strcmp(second, "@data") == 0)
        json_array_set(params, 1, json_object_get(previous, "data"));
    else if (second && *second == '@')
        json_array_set_new(params, 1, simulate(strtoul(second + 1, NULL, 10)));
    return params;
}
