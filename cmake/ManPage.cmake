# Run at installation. Makes the man page `page`.gz of the help of `program`,
# so that the two cannot differ.

cmake_policy(VERSION 3.20)
execute_process(COMMAND ${program} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" text "${text}")
string(REGEX REPLACE "^OVERVIEW: " ".SH NAME\nunrecurse - " text "${text}")
string(REGEX REPLACE "\n+USAGE: " "\n.SH SYNOPSIS\n" text "${text}")
string(REGEX REPLACE "\n+OPTIONS:\n" "\n.SH OPTIONS\n" text "${text}")
string(REGEX REPLACE "\n+([^\n]+ [Oo]ptions[^\n]*):\n\n" "\n.SS \\1\n" text "${text}")
string(REGEX REPLACE "\n  (-[^\n]*[^\n ]) +- " "\n.TP\n.B \\1\n" text "${text}")
# What follows the options is laid out already.
string(FIND "${text}" "\n\n" end)
string(SUBSTRING "${text}" 0 ${end} options)
string(SUBSTRING "${text}" ${end} -1 notes)
string(STRIP "${notes}" notes)
string(REPLACE "-" "\\-" text "${options}\n.SH NOTES\n.nf\n${notes}\n.fi")

file(WRITE ${page} ".TH UNRECURSE 1 \"\" \"unrecurse ${version}\"\n${text}
.SH SEE ALSO\nThe manual, in share/doc/unrecurse under the program's prefix.\n")
execute_process(COMMAND gzip --best --no-name --force ${page} COMMAND_ERROR_IS_FATAL ANY)
