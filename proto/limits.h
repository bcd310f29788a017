/* The protocol's limits, which `info` reports. */
#ifndef SHOAL_PROTO_LIMITS_H
#define SHOAL_PROTO_LIMITS_H

#define LIMIT_FRAME_BYTES (64U << 20)
#define LIMIT_FRAME_VALUES (16U << 20) /* each takes 24 bytes once decoded */
#define LIMIT_FRAME_DEPTH 16
#define LIMIT_DIMS 8192
#define LIMIT_NAME_BYTES 200 /* of sessions, fields and producers */
#define LIMIT_K 16384
#define LIMIT_CAPACITY (1U << 20)
#define LIMIT_SUMMARY_VALUES (1U << 28) /* capacity times dimensions */
#define LIMIT_ROW_ERRORS 100            /* listed in one reply */

/* A producer's mark recognises this many of its latest batches, and lasts this long unused. */
#define LIMIT_RETRY_BATCHES 1024
#define LIMIT_MARK_SECONDS (7 * 24 * 3600)
#define LIMIT_PRODUCERS 65536 /* for each session */

#endif
