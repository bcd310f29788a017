/* Tokens are kept and compared only as HMACs under a key that this process drew at random. So the
 * time that a comparison takes says nothing about any token, and none stays in memory. */
#include "commands/access.h"

#include <errno.h>
#include <gnutls/crypto.h>
#include <gnutls/gnutls.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/failure.h"
#include "proto/limits.h"
#include "sessions/options.h"

#define CERTIFICATE_MARK "cert:"
#define BLANKS " \t\r\n"

struct grant {
    struct identity identity;
    enum role role;
    bool is_prefix;
    char name[LIMIT_NAME_BYTES + 1];
};

struct tokens {
    atomic_uint references;
    size_t n;
    struct grant *grants; /* in the order of their digests */
};

static const char *const role_names[] = {"none", "read", "write", "admin"};

const char *role_name(enum role role)
{
    return role_names[role];
}

/* One for tokens and one for certificates, so that no token can pass for a certificate. */
static uint8_t keys[2][32];

static void draw_keys(void)
{
    if (gnutls_rnd(GNUTLS_RND_KEY, keys, sizeof keys) < 0)
        abort();
}

static struct identity identity_of(struct text text, bool certificate)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, draw_keys);
    struct identity identity;
    if (gnutls_hmac_fast(GNUTLS_MAC_SHA256, keys[certificate], sizeof *keys, text.data, text.size,
                         identity.digest) < 0)
        return (struct identity){0};
    return identity;
}

struct identity identity_of_token(struct text token)
{
    return identity_of(token, false);
}

struct identity identity_of_certificate(struct text common_name)
{
    return identity_of(common_name, true);
}

static bool is_shown(const struct identity *identity)
{
    return memcmp(identity, &(struct identity){0}, sizeof *identity) != 0;
}

static struct text take_word(const char **line)
{
    struct text word = {*line, strcspn(*line, BLANKS)};
    *line += word.size + strspn(*line + word.size, BLANKS);
    return word;
}

/* Returns what is wrong with the line, or NULL. The session is the rest, so it may hold spaces. */
static const char *parse_grant(const char *line, struct grant *out)
{
    struct text role = take_word(&line);
    struct text token = take_word(&line);
    struct text name = text_of(line);
    while (name.size > 0 && strchr(BLANKS, name.data[name.size - 1]))
        name.size--;
    *out = (struct grant){.is_prefix = name.size == 0 || name.data[name.size - 1] == '*'};
    for (enum role i = ROLE_READ; i <= ROLE_ADMIN; i++)
        if (text_is(role, role_names[i]))
            out->role = i;
    if (out->role == ROLE_NONE || token.size == 0)
        return "a line is ROLE TOKEN [SESSION], where ROLE is read, write or admin";
    if (token.size > LIMIT_TOKEN_BYTES)
        return "the token is longer than 1,024 bytes";
    if (name.size > 0 && (!name_is_valid(name) || name.data[0] == '#'))
        return "the session must be a name, or a prefix and *; a comment needs a line of its own";

    size_t mark = text_starts_with(token, text_of(CERTIFICATE_MARK)) ? strlen(CERTIFICATE_MARK) : 0;
    out->identity = identity_of((struct text){token.data + mark, token.size - mark}, mark > 0);
    if (name.size > 0)
        memcpy(out->name, name.data, name.size - out->is_prefix);
    return is_shown(&out->identity) ? NULL : "the server is out of memory";
}

static int read_grants(struct tokens *tokens, FILE *file, const char *path, struct error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    int status = 0;
    for (size_t number = 1; status == 0 && getline(&line, &capacity, file) >= 0; number++) {
        const char *start = line + text_bom_size(text_of(line));
        start += strspn(start, BLANKS);
        if (!*start || *start == '#')
            continue;
        struct grant *grants = reallocarray(tokens->grants, tokens->n + 1, sizeof *grants);
        const char *problem = "the server is out of memory";
        if (grants) {
            tokens->grants = grants;
            problem = parse_grant(start, &grants[tokens->n++]);
        }
        if (problem)
            status = error_set(error, SHOAL_ESTORAGE, "%s:%zu: %s", path, number, problem);
    }
    if (status == 0 && !feof(file))
        status = error_set(error, SHOAL_ESTORAGE, "cannot read %s: %s", path, strerror(errno));
    if (line)
        explicit_bzero(line, capacity);
    free(line);
    return status;
}

static int compare_grants(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct identity));
}

static void tokens_free(struct tokens *tokens)
{
    if (tokens)
        free(tokens->grants);
    free(tokens);
}

int tokens_load(const char *path, struct tokens **out, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_set(error, SHOAL_ESTORAGE, "cannot read %s: %s", path, strerror(errno));
    struct tokens *tokens = calloc(1, sizeof *tokens);
    int status = tokens ? read_grants(tokens, file, path, error) : error_no_memory(error);
    fclose(file);
    if (status < 0) {
        tokens_free(tokens);
        return status;
    }
    tokens->references = 1;
    if (tokens->n > 0)
        qsort(tokens->grants, tokens->n, sizeof *tokens->grants, compare_grants);
    *out = tokens;
    return 0;
}

struct tokens *tokens_retain(struct tokens *tokens)
{
    if (tokens)
        tokens->references++;
    return tokens;
}

void tokens_release(struct tokens *tokens)
{
    if (tokens && --tokens->references == 0)
        tokens_free(tokens);
}

enum scope {
    ANY_SESSION,
    ONE_SESSION,
    ALL_WITH_PREFIX,
};

static bool covers(const struct grant *grant, enum scope scope, struct text name)
{
    if (scope == ANY_SESSION)
        return true;
    return grant->is_prefix ? text_starts_with(name, text_of(grant->name))
                            : scope == ONE_SESSION && text_is(name, grant->name);
}

/* A token may stand on several lines. */
static enum role best_role(const struct access *access, enum scope scope, struct text name)
{
    const struct tokens *tokens = access->tokens;
    if (!tokens)
        return ROLE_ADMIN;
    size_t first = 0;
    for (size_t end = tokens->n; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (compare_grants(&tokens->grants[middle], &access->identity) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    enum role best = ROLE_NONE;
    for (size_t i = first; i < tokens->n && gnutls_memcmp(&tokens->grants[i], &access->identity,
                                                          sizeof access->identity) == 0;
         i++)
        if (tokens->grants[i].role > best && covers(&tokens->grants[i], scope, name))
            best = tokens->grants[i].role;
    return best;
}

enum role access_role(const struct access *access)
{
    return best_role(access, ANY_SESSION, (struct text){0});
}

enum role access_role_on(const struct access *access, struct text name)
{
    return best_role(access, ONE_SESSION, name);
}

enum role access_role_under(const struct access *access, struct text prefix)
{
    return best_role(access, ALL_WITH_PREFIX, prefix);
}

int access_require(const struct access *access, enum role held, enum role needed, struct text what,
                   struct error *error)
{
    if (held >= needed)
        return 0;
    if (access_role(access) != ROLE_NONE)
        return error_set(error, SHOAL_EFORBIDDEN, "that needs a token with the role %s on \"%.*s\"",
                         role_name(needed), TEXT_ARGS(what));
    return error_set(error, SHOAL_EUNAUTHORIZED, "%s",
                     is_shown(&access->identity) ? "the token or certificate is not known"
                                                 : "this server needs a token");
}
