# Turns the commands and options in a program's --help into a list for scdoc. For sed -E -n.
s/[\\*_]/\\&/g
s/^  (--[a-z-]+) ([A-Z][^ ]*) +(.*)/\n*\1* _\2_\n\t\3/p
s/^  ([a-z-][a-z\\_-]*) +(.*)/\n*\1*\n\t\2/p
s/^  (-.*)/\n*\1*/p
s/^ {4,}/\t/p
