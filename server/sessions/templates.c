#include "sessions/templates.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/failure.h"

int templates_add(struct template **list, const char *pattern, struct text encoded,
                  struct error *error)
{
    struct template *template = calloc(1, sizeof *template);
    if (!template)
        return error_no_memory(error);
    LL_APPEND(*list, template);
    template->pattern = strdup(pattern);
    if (!template->pattern)
        return error_no_memory(error);

    struct settings *trial = NULL;
    int status = document_init(&template->document, encoded, error);
    if (status == 0)
        status =
            options_parse(&template->document.root, SESSION_OPTIONS, &template->options, error);
    if (status == 0)
        status = settings_derive(NULL, &template->options, &trial, error);
    settings_release(trial);
    return status;
}

void templates_free(struct template *list)
{
    while (list) {
        struct template *next = list->next;
        document_fini(&list->document);
        free(list->pattern);
        free(list);
        list = next;
    }
}

int templates_apply(const struct template *list, const char *name, const struct options *given,
                    struct settings **out, struct error *error)
{
    while (list && fnmatch(list->pattern, name, 0) != 0)
        list = list->next;
    unsigned method = list ? option_choice(&list->options, OPTION_METHOD, SUMMARY_KMEANS) : 0;
    bool applies = list && option_choice(given, OPTION_METHOD, method) == method;
    return settings_derive(applies ? &list->options : NULL, given, out, error);
}
