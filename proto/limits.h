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

#define LIMIT_KEPT_BYTES (8ULL << 30) /* for each session */
#define LIMIT_CALL_WORK (1ULL << 36)  /* rows x dimensions x centers, to label a batch */
#define LIMIT_SOLVE_WORK (1ULL << 40) /* facilities x dimensions x k */
#define LIMIT_EXAMPLES 1000           /* for each cluster */
#define LIMIT_CLUSTER_NAMES 4096
#define LIMIT_MERGE_SOURCES 1024

/* Where tokens are needed, a connection has this long and this little until it shows one. */
#define LIMIT_TOKEN_BYTES 1024
#define LIMIT_STRANGER_FRAME_BYTES 4096
#define LIMIT_STRANGER_SECONDS 10

/* So many different watches each keep their latest events, this long after their watchers left. */
#define LIMIT_FEEDS 256
#define LIMIT_FEED_EVENTS 4096
#define LIMIT_RESUME_SECONDS 600

/* A producer's mark recognises this many of its latest batches, and lasts this long unused. */
#define LIMIT_RETRY_BATCHES 1024
#define LIMIT_MARK_SECONDS (7 * 24 * 3600)
#define LIMIT_PRODUCERS 65536 /* for each session */

#endif
