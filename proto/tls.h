#ifndef SHOAL_PROTO_TLS_H
#define SHOAL_PROTO_TLS_H

/* What both sides accept, as a GnuTLS priority string: TLS 1.2 or later, with forward secrecy and
 * authenticated ciphers, the fastest first. */
#define TLS_PRIORITIES                                                                       \
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:-CIPHER-ALL:+AES-128-GCM:+AES-256-GCM:" \
    "+CHACHA20-POLY1305"

#endif
