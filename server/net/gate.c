#include "net/gate.h"

#include "base/log.h"

int gate_load(struct gate *gate, const struct config *config, struct error *error)
{
    *gate = (struct gate){0};
    if (!config->tls_cert != !config->tls_key)
        return error_set(error, SHOAL_EINVALID, "--tls-cert and --tls-key go together; give both");
    if (config->tls_ca && !(config->tls_cert && config->tokens))
        return error_set(
            error, SHOAL_EINVALID,
            "--tls-ca needs --tls-cert, and --tokens to give certificates their roles");
    if (config->tokens && tokens_load(config->tokens, &gate->tokens, error) < 0)
        return error->code;
    if (!config->tls_cert)
        return 0;
    return credentials_load(config->tls_cert, config->tls_key, config->tls_ca, &gate->credentials,
                            error);
}

void gate_fini(struct gate *gate)
{
    tokens_release(gate->tokens);
    credentials_release(gate->credentials);
}

int gate_check_address(const struct gate *gate, const struct config *config,
                       struct socket_address address, struct error *error)
{
    if (address.loopback || (gate->tokens && gate->credentials))
        return 0;
    if (!config->insecure)
        return error_set(error, SHOAL_EUNAUTHORIZED,
                         "%s is not loopback, so it needs tokens and TLS: give --tokens FILE, with "
                         "a line such as \"admin SECRET\", and --tls-cert FILE --tls-key FILE. "
                         "See docs/security.md; --insecure does without",
                         address.text);
    log_line("warning: whoever can reach %s can %s", address.text,
             gate->tokens ? "read the tokens and points that pass"
                          : "read, change and drop every session");
    return 0;
}

#define SWAP(a, b)             \
    do {                       \
        __typeof__(a) t = (a); \
        (a) = (b);             \
        (b) = t;               \
    } while (0)

int gate_reload(struct gate *gate, struct config *config, struct sessions *sessions,
                struct error *error)
{
    struct config fresh;
    struct gate new_gate = {0};
    int status = config_init(&fresh, config->argc, config->argv, error);
    if (status == 0)
        status = gate_load(&new_gate, &fresh, error);
    if (status == 0 &&
        (!new_gate.tokens != !gate->tokens || !new_gate.credentials != !gate->credentials))
        status =
            error_set(error, SHOAL_EINVALID, "turning tokens or TLS on or off takes a restart");
    if (status == 0) {
        sessions_set_templates(sessions, fresh.templates);
        SWAP(config->templates, fresh.templates);
        SWAP(config->telegraf_rules, fresh.telegraf_rules);
        SWAP(*gate, new_gate);
    }
    gate_fini(&new_gate);
    config_fini(&fresh);
    return status;
}
