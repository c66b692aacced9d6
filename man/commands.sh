#!/bin/sh
# Prints each command's --help as a part of the manual page.
# Usage: commands.sh PROGRAM
set -eu
overview=$("$1" --help)
echo "$overview" | sed -n 's/^  \([a-z]\)/\1/p' | while read -r name summary; do
    help=$("$1" "$name" --help)
    printf '%s\n' "$summary" "$help" | sed 's/\\/\\e/g; s/-/\\-/g; s/…/.../g; s/'\''/\\(aq/g' | awk '
        NR == 1 { summary = toupper(substr($0, 1, 1)) substr($0, 2) "."; next }
        /^Usage:/ { getline; print ".SS" substr($0, 2); print summary; next }
        /^Help Options:/ { part = "help"; next }
        /^Application Options:/ { part = "options"; next }
        /^Examples?:/ { part = "examples"; print ".PP\n" $0 "\n.RS\n.EX"; next }
        /^$/ { if (part == "examples") print ".EE\n.RE"; part = ""; next }
        part == "help" { next }
        part == "options" {
            sub(/^ +/, "")
            match($0, /  +/)
            option = substr($0, 1, RSTART - 1)
            text = substr($0, RSTART + RLENGTH)
            sub(/=/, " \\fI", option)
            print ".TP\n\\fB" option "\\fR\n\\&" text
            next
        }
        part == "examples" { print "\\&" substr($0, 3); next }
        { if (part == "") print ".PP"; part = "prose"; print "\\&" $0 }
        END { if (part == "examples") print ".EE\n.RE" }'
done
