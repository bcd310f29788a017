shoald(8)

# NAME

shoald - streaming clustering server

# SYNOPSIS

*shoald* [_OPTION_]...

# DESCRIPTION

*shoald* keeps a bounded summary of each named stream of points, and answers
with its cluster centers and with labels for new points. It speaks
MessagePack-RPC and HTTP. A write that it has acknowledged is on disk.

It runs in the foreground, logs to stderr, and needs no option. It listens off
loopback only with tokens and TLS, or with *--insecure*.

# OPTIONS

@HELP@

# SIGNALS

*SIGTERM*, *SIGINT*
	Answer what has been asked, save and stop.

*SIGHUP*
	Read the templates, tokens and certificates again.

# SYSTEMD

_shoald.service_ runs it as the user *shoal*, and restarts it if it fails or a
thread is stuck. With the optional _shoald.socket_ and _shoald-http.socket_,
systemd holds the ports: sockets passed under the names *rpc* and *http* take
the place of *--listen* and *--http*.

# FILES

_@SYSCONFDIR@/shoal/shoald.conf_
	The service's settings.

_/var/lib/shoal/shoal.db_
	The service's database. Otherwise the default is _shoal.db_ in
	*$STATE_DIRECTORY*, else in *$XDG_STATE_HOME*/shoal or
	_~/.local/state/shoal_.

# EXIT STATUS

0 after a clean stop, 1 for a failure, 2 for wrong usage.

# SEE ALSO

*shoal*(1), *shoald.conf*(5)

The manual in _@DOCDIR@_, above all _operations.md_ and _security.md_.
