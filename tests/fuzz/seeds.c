/* Writes the fuzzers' first inputs into the folders of those names in the working directory. */
#include "part.h"
#include "tests/unit/server/require.h"
#include "tests/unit/server/rig.h"
#include "tests/unit/server/script.h"

#define BYTES(literal) ((struct text){(literal), sizeof(literal) - 1})
#define NO_HEAD BYTES("")

static void write_seed(const char *target, struct text head, struct text body)
{
    static unsigned number;
    char path[64];
    snprintf(path, sizeof path, "%s/seed-%u", target, ++number);
    FILE *file = fopen(path, "we");
    require(file);
    fwrite(head.data, 1, head.size, file);
    fwrite(body.data, 1, body.size, file);
    require(fclose(file) == 0);
}

static void write_capture(struct rig *rig, const json_t *params)
{
    json_t *outcome = rig_call(rig, "export", json_pack("[O?]", json_array_get(params, 0)));
    struct text part = json_text(json_object_get(outcome, "data"));
    if (part.data)
        write_seed("import", NO_HEAD,
                   (struct text){part.data + PART_HEAD_BYTES,
                                 part.size - PART_HEAD_BYTES - sizeof(uint64_t)});
    json_decref(outcome);
}

static void write_scene(const struct scene *scene)
{
    struct rig *rig = rig_new(1);
    struct pack calls = {0};
    json_t *outcome = NULL;
    for (const struct step *step = scene->steps; step->method; step++) {
        json_t *params = step_params(step, outcome);
        rig_pack(rig, step->method, params, &calls);
        write_seed("calls", NO_HEAD, (struct text){calls.data, calls.size});
        json_decref(outcome);
        outcome = rig_call(rig, step->method, json_incref(params));
        write_capture(rig, params);
        json_decref(params);
    }
    write_seed("framing", BYTES("\7\0\0"), (struct text){calls.data, calls.size});
    json_decref(outcome);
    pack_fini(&calls);
    rig_free(rig);
}

static void write_streams(void)
{
    write_seed("calls", NO_HEAD,
               BYTES("\x84\xa4name\xa4pump\xa4time\xd6\xff\x60\0\0\0\xa4tags\x81\xa7machine\xa1m"
                     "\xa6"
                     "fields\x82\xa1x\1\xa1y\xca\x3f\x80\0\0"));
    /* A frame of 64 KiB between two small ones. */
    write_seed("framing", BYTES("\xff\x40\x0f"),
               BYTES("\x93\2\xa1m\x90\x93\2\xa1m\x91\xc6\0\1\0\0\x93\2\xa1m\x90"));
}

static void write_files(void)
{
    const struct text files[] = {
        BYTES("time,x,y,w,note\n2024-01-01 00:00,1.5,2e3,1,\"a, \"\"b\"\"\nc\"\n2,NA,-999,2,d\n"),
        BYTES("\xef\xbb\xbfreport\r\nx;y;w\r\n1,5;2.000,25;1\r\n3,5;4;1\r\n"),
        BYTES("# comment\n1 2  3\n4\t5 nan\n"),
        BYTES("x\ty\ttemp \xb0\n1\t2\t3\n"),
        BYTES("{\"x\": 1, \"y\": 2.5, \"w\": 1, \"z\": {\"a\": \"b\"}}\n{\"y\": null, \"x\": 2}\n"),
        BYTES("[1, 2]\n[3, 4e1]\n"),
        BYTES("\x93NUMPY\1\0\x3c\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }\n"
              "AAAABBBBCCCCDDDD"),
        BYTES("\x93NUMPY\2\0\x3a\0\0\0{'descr': '>i2', 'fortran_order': False, 'shape': (3,), }\n"
              "AABBCC"),
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        write_seed("files", BYTES("\0"), files[i]);
        write_seed("files", BYTES("\7"), files[i]);
    }
    write_seed("config", NO_HEAD,
               BYTES("[server]\ndb = x.db\nlisten = [::1]:0\nthreads = 2 ; comment\n"
                     "[telegraf pump]\nsession = pump-{machine}\n"));
    write_seed("config", NO_HEAD,
               BYTES("[session pump-*]\nfields = x, y\nscale.x = 2\nscale.y = 3\nk = auto\n"
                     "half_life = 7d\nranges.x = -40, 150\nnames.0 = idle\nkeep = points\n"
                     "[session *]\nmethod = facility\nfacility_cost = 2.5\n"));
}

int main(void)
{
    for (const struct scene *scene = script; scene->name; scene++)
        write_scene(scene);
    write_streams();
    write_files();
    return 0;
}
