/* An export of one part, as sessions/transfer.h draws it: this head, the capture, a checksum. */
#ifndef SHOAL_FUZZ_PART_H
#define SHOAL_FUZZ_PART_H

#define PART_HEAD      \
    "SHOALEXP\1\0\0\0" \
    "\0\0\0\0\1\0\0\0" \
    "any id.."
#define PART_HEAD_BYTES (sizeof PART_HEAD - 1)

#endif
