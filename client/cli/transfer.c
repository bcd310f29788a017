#include "client/cli/transfer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/cli/input/source.h"
#include "client/cli/interrupt.h"
#include "client/cli/output/progress.h"
#include "client/cli/server.h"
#include "proto/frame.h"

#define LONGEST_HEAD_BYTES 5
#define LONGEST_PART_BYTES (1U << 20)

/* A file is written under this name, so that a failure leaves an earlier export as it was. */
static char *draft;

static void remove_draft(void)
{
    if (draft)
        remove(draft);
}

_Noreturn static void fail_to_write(const char *path)
{
    fail("cannot write %s: %s", path, strerror(errno));
}

static FILE *open_target(const char *path)
{
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (!exists || S_ISREG(status.st_mode)) {
        draft = format_string("%s.%d.part", path, (int)getpid());
        at_quick_exit(remove_draft);
    }
    FILE *file = draft ? fopen(draft, "wx") : fopen(path, "w");
    if (!file || (draft && exists && fchmod(fileno(file), status.st_mode & ACCESSPERMS) != 0))
        fail_to_write(path);
    return file;
}

static void close_target(FILE *file, const char *path)
{
    if (fflush(file) != 0 || (draft && fsync(fileno(file)) != 0) || fclose(file) != 0 ||
        (draft && rename(draft, path) != 0))
        fail_to_write(path);
    free(draft);
    draft = NULL;
}

static size_t write_part(const struct shoal_part *part, FILE *file, const char *path)
{
    struct pack bin = {0};
    pack_bin(&bin, part->size);
    append(&bin, (struct text){part->data, part->size});
    size_t size = bin.size;
    if (fwrite(bin.data, size, 1, file) != 1)
        fail_to_write(path);
    pack_fini(&bin);
    return size;
}

int run_export(const struct arguments *arguments)
{
    const char *session = arguments->operands[0];
    const char *path = arguments->operands[1];
    bool to_stdout = !path || strcmp(path, "-") == 0;
    if (to_stdout && isatty(STDOUT_FILENO))
        fail_usage("an export is binary; name a file, as in `shoal export SESSION FILE`");
    struct shoal_client *client = server_connect(arguments, (struct shoal_settings){0});
    FILE *file = to_stdout ? stdout : open_target(path);
    interrupt_catch(client);

    struct shoal_part part = {0};
    uint64_t bytes = 0;
    do {
        int code = shoal_export(client, session, &part.next, &part);
        if (code)
            server_fail(client, code, session);
        bytes += write_part(&part, file, to_stdout ? "the output" : path);
        progress_show("exporting", (double)part.part / (double)part.parts);
    } while (part.next.kind != SHOAL_NIL);
    server_disconnect(client);
    if (to_stdout)
        return EXIT_SUCCESS;

    close_target(file, path);
    if (arguments_have(arguments, WITH(JSON)))
        printf("{\"parts\": %" PRIu64 ", \"bytes\": %" PRIu64 "}\n", part.parts, bytes);
    else
        printf("exported %s, %" PRIu64 " bytes\n", session, bytes);
    return EXIT_SUCCESS;
}

static bool await(struct source *source, size_t size)
{
    while (source_size(source) < size && !source->ended)
        source_fill(source, SOURCE_FOREVER);
    return source_size(source) >= size;
}

/* Part `number`, from 1, which lasts until the source is read again. */
static struct text take_part(struct source *source, uint64_t number)
{
    await(source, LONGEST_HEAD_BYTES);
    struct frame_head head;
    enum frame_status status = frame_head(source->at, source_size(source), &head);
    bool is_part = status == FRAME_COMPLETE && head.type == MSGPACK_OBJECT_BIN &&
                   head.length <= LONGEST_PART_BYTES;
    if (source->bytes_read == 0)
        fail("%s is empty; nothing was imported", source->name);
    if (!is_part && number == 1)
        fail("%s is not from `shoal export`; for a file of points, use `shoal add`", source->name);
    if (!is_part && status != FRAME_PARTIAL)
        fail("%s is damaged after part %" PRIu64 "; nothing was imported", source->name,
             number - 1);
    if (!is_part || !await(source, head.size + head.length))
        fail("%s is cut short, in part %" PRIu64 "; nothing was imported", source->name, number);
    const struct text part = {source->at + head.size, head.length};
    source->at = part.data + part.size;
    return part;
}

/* Ctrl-C is not caught: hanging up before the last part changes nothing. */
int run_import(const struct arguments *arguments)
{
    struct source source;
    source_open(&source, arguments->operands[1]);
    struct shoal_client *client = server_connect(arguments, (struct shoal_settings){0});
    struct shoal_import import = {0};
    for (uint64_t number = 1; !import.is_complete; number++) {
        struct text part = take_part(&source, number);
        int code = shoal_import(client, arguments->operands[0], part.data, part.size,
                                arguments_have(arguments, WITH(REPLACE)), &import);
        if (code == SHOAL_EINVALID)
            fail("%s, part %" PRIu64 ": %s; nothing was imported", source.name, number,
                 shoal_client_error(client));
        if (code)
            server_fail(client, code, NULL);
        progress_show("importing", (double)number / (double)import.parts);
    }
    server_show(arguments, &import.session.reply, view_holdings);
    if (await(&source, 1))
        note("%s goes on after the end of the export; the rest was not read", source.name);
    source_close(&source);
    server_disconnect(client);
    return EXIT_SUCCESS;
}
