/* The config file, and the templates that it yields. */
#include "config/config.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct config config = {0};
    struct error error;
    struct settings *settings = NULL;
    if (config_read_file(&config, target_file(data, size), &error) == 0)
        templates_apply(config.templates, "pump-1", &(struct options){0}, &settings, &error);
    settings_release(settings);
    config_fini(&config);
    return 0;
}
