shoal(1)

# NAME

shoal - cluster files and streams of points

# SYNOPSIS

*shoal* _COMMAND_ [_OPERAND_]... [_OPTION_]...

# DESCRIPTION

*shoal* is the command line of *shoald*(8). It reads CSV and its like, JSON
Lines and NumPy files. *shoal* _COMMAND_ *--help* gives each command's
operands, options and examples.

# COMMANDS AND COMMON OPTIONS

@HELP@

# ENVIRONMENT

*SHOAL_SERVER*
	The daemon, as _HOST_:_PORT_ or tls://_HOST_:_PORT_.

*SHOAL_TOKEN*
	The token to present.

*SHOAL_TLS_CA*
	The file of certificates by which to verify the daemon.

# EXIT STATUS

0 for success, 1 for a failure or when no row was accepted, 2 for wrong usage.

# EXAMPLES

Cluster one file, with no daemon:

	shoal cluster readings.csv -k 4

Learn from one file, and label another:

	shoal add pumps readings.csv -k 4++
shoal assign pumps today.csv > labelled.csv

# SEE ALSO

*shoald*(8), _@DOCDIR@/cli.md_
