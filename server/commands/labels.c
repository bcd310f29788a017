/* `labels` stores nothing: it assigns a page of kept rows by the model of the last solve on them.
 */
#include "base/failure.h"
#include "commands/labelling.h"
#include "proto/array.h"

#define DEFAULT_PAGE_ROWS 100000
#define MAX_PAGE_ROWS (1U << 20)

/* Labels the rows from `start` up to `end`; those that were rejected keep -1. */
static int label_page(struct session *session, uint64_t start, uint64_t end,
                      const struct assignment *out)
{
    const struct model *model = session->contents.on_kept->model;
    for (uint64_t i = 0; i < end - start; i++)
        out->labels[i] = -1;
    if (start < session->paging.first_row)
        session->paging = (struct kept_cursor){0};

    struct kept_cursor cursor = session->paging;
    for (size_t offset = cursor.offset;
         kept_next(session->contents.kept, model->dims, &cursor) && cursor.first_row < end;
         offset = cursor.offset) {
        session->paging = (struct kept_cursor){.offset = offset, .first_row = cursor.first_row};
        uint64_t run_end = cursor.first_row + cursor.run.rows.n;
        uint64_t from = start > cursor.first_row ? start : cursor.first_row;
        uint64_t to = end < run_end ? end : run_end;
        const struct assignment part = {out->labels + (from - start), out->distances, out->scores};
        if (from < to &&
            model_assign(model, rows_slice(cursor.run.rows, from - cursor.first_row, to - from),
                         &part) < 0)
            return -1;
    }
    return 0;
}

int command_labels(struct call *call)
{
    const struct contents *contents = &call->session->contents;
    if (!contents->on_kept)
        return error_set(call->error,
                         call->view.settings->keeps_points ? SHOAL_EEMPTY : SHOAL_EINVALID,
                         "labels needs a session with keep: \"points\", and centers with on: "
                         "\"kept\" first");
    uint64_t rows = contents->state->rows;
    uint64_t start = option_uint(&call->options, OPTION_START, 0);
    uint64_t n = option_uint(&call->options, OPTION_LIMIT, DEFAULT_PAGE_ROWS);
    start = start < rows ? start : rows;
    n = n < MAX_PAGE_ROWS ? n : MAX_PAGE_ROWS;
    n = n < rows - start ? n : rows - start;

    struct labelling page = {0};
    int status = labelling_init(&page, n, call->error);
    if (status == 0 && label_page(call->session, start, start + n, &page.rows) < 0)
        status = error_no_memory(call->error);
    if (status == 0) {
        struct pack_entries map = pack_entries(call->result);
        pack_uint(pack_key(&map, "revision"), contents->on_kept->revision);
        pack_uint(pack_key(&map, "start"), start);
        array_pack(pack_key(&map, "labels"), &(struct array){ARRAY_I64, 1, n, 1, page.rows.labels},
                   option_flag(&call->options, OPTION_PACKED));
        if (start + n < rows)
            pack_uint(pack_key(&map, "next"), start + n);
        else
            pack_nil(pack_key(&map, "next"));
    }
    labelling_fini(&page);
    return status;
}
