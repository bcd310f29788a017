shoald.conf(5)

# NAME

shoald.conf - settings and session templates for shoald

# SYNOPSIS

_@SYSCONFDIR@/shoal/shoald.conf_

# DESCRIPTION

An INI file, which *shoald*(8) reads when *--config* names it, as its service
does. Lines are _KEY_ = _VALUE_, and comments start with # or ;. An error names
its file and line.

*[server]*
	The settings of *shoald*(8), by the names of their options without the
	dashes in front. The command line wins.

*[session* _PATTERN_*]*
	Options for the new sessions whose names match, as in *glob*(7). The first
	match counts.

*[telegraf* _PATTERN_*]*
	Its one key, *session*, names the session for the measurements that match.
	{_TAG_} stands for that tag's value.

# EXAMPLE

```
[server]
max-memory = 2G

[session pump-*]
scale = standard
half_life = 7d
```

# SEE ALSO

*shoald*(8)

In _@DOCDIR@_, _configuration.md_ for the syntax and _commands.md_ for the
session options.
