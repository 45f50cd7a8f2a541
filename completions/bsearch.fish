complete -c bsearch -s e -l regexp -d 'A pattern; may be repeated' -r
complete -c bsearch -s f -l file -d 'Read patterns from FILE, one a line' -r -F
complete -c bsearch -s m -l max-count -d 'Stop a file after N selected lines' -r
complete -c bsearch -s A -l after-context -d 'Show N lines after each match' -r
complete -c bsearch -s B -l before-context -d 'Show N lines before each match' -r
complete -c bsearch -s C -l context -d 'Show N lines on both sides; also -NUM' -r
complete -c bsearch -l binary-files -r -f -a "binary\t''
text\t''
without-match\t''"
complete -c bsearch -s g -l glob -d 'Only paths that match GLOB; !GLOB excludes' -r
complete -c bsearch -l iglob -d 'The same, in any letter case' -r
complete -c bsearch -s t -l type -d 'Only files of a type, such as py, rust or c' -r
complete -c bsearch -s T -l type-not -d 'Skip files of a type' -r
complete -c bsearch -s d -l max-depth -d 'Look at most N levels deep' -r
complete -c bsearch -l include -d 'Only files whose name matches GLOB' -r
complete -c bsearch -l exclude -d 'Skip files whose name matches GLOB' -r
complete -c bsearch -l exclude-dir -d 'Skip folders whose name matches GLOB' -r
complete -c bsearch -l encoding -d 'Decode input from NAME, such as latin1 or utf-16le' -r
complete -c bsearch -l require -d 'Fail with exit 3, 4 or 5 unless PATH is in scope' -r -F
complete -c bsearch -s M -l max-columns -d 'Long lines are cut down anyway, and threads and engines are chosen for each search' -r
complete -c bsearch -l sort -r
complete -c bsearch -l replace -r
complete -c bsearch -l max-bytes -d 'Cap on stdout plus stderr, 512 or more [default: 7500]' -r
complete -c bsearch -l max-lines -d 'Cap in lines [default: 500]' -r
complete -c bsearch -l timeout -d 'Stop after this long, such as 30s or 5m' -r
complete -c bsearch -l color -d 'Colour: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c bsearch -l generate -d 'Print a man page, completions, the agent skill or shell aliases' -r -f -a "man\t''
bash\t''
zsh\t''
fish\t''
skill\t''
aliases-bash\t''
aliases-zsh\t''
aliases-fish\t''"
complete -c bsearch -l cursor -d 'Continue where a cut page ended' -r
complete -c bsearch -l expect -d 'Exit 3 if the result has fewer than N rows' -r
complete -c bsearch -s E -l extended-regexp -d 'Extended regex: ( ) | + ? { are operators'
complete -c bsearch -s G -l basic-regexp -d 'Basic regex: they are operators after a backslash'
complete -c bsearch -s F -l fixed-strings -d 'Plain text'
complete -c bsearch -s P -l perl-regexp -d 'Perl regex'
complete -c bsearch -s U -l multiline -d 'Let a match span lines'
complete -c bsearch -l multiline-dotall -d 'With -U, let . match a newline'
complete -c bsearch -s i -l ignore-case -d 'Ignore letter case'
complete -c bsearch -l case-sensitive
complete -c bsearch -s S -l smart-case -d 'Ignore letter case unless the pattern has a capital'
complete -c bsearch -s v -l invert-match -d 'Select the lines that do not match'
complete -c bsearch -s w -l word-regexp -d 'Match whole words'
complete -c bsearch -s x -l line-regexp -d 'Match whole lines'
complete -c bsearch -s c -l count -d 'Print each file\'s count of selected lines'
complete -c bsearch -l count-matches -d 'Print each file\'s count of matches'
complete -c bsearch -s l -l files-with-matches -d 'Print the names of files with a selected line'
complete -c bsearch -s L -l files-without-match -d 'Print the names of files with none'
complete -c bsearch -l files -d 'Take no pattern, and print the names of the files in scope'
complete -c bsearch -s o -l only-matching -d 'Print only the matching parts'
complete -c bsearch -s q -l quiet -d 'Print nothing; exit 0 at the first match'
complete -c bsearch -s p -l show-function -d 'Show the first line of the definition that holds each match'
complete -c bsearch -s W -l function-context -d 'Show the whole definition that holds each match'
complete -c bsearch -l column -d 'Show the column of a line\'s first match'
complete -c bsearch -l vimgrep -d 'Print a row for each match, with its path, line and column'
complete -c bsearch -s n -l line-number -d 'Show line numbers: the default, except for stdin and -o'
complete -c bsearch -s N -l no-line-number -d 'Show no line numbers'
complete -c bsearch -s H -l with-filename -d 'Show the file\'s name, also for a single file'
complete -c bsearch -s h -l no-filename -d 'Show no file names'
complete -c bsearch -s Z -l null -d 'End each file name with a NUL'
complete -c bsearch -l raw -d 'Escape nothing; notices go to stderr'
complete -c bsearch -s a -l text -d 'Search binary files as text'
complete -c bsearch -s I -d 'Skip binary files even if named'
complete -c bsearch -s z -l search-zip -d 'Search gzip, zstd, xz and bzip2 files in folders too'
complete -c bsearch -s r -l recursive -d 'With no path, search . and never stdin'
complete -c bsearch -s R -l dereference-recursive -d 'The same, and follow links'
complete -c bsearch -s u -l no-ignore -d 'Search ignored files too'
complete -c bsearch -l plain -d 'Read terminal output: no colour codes, redrawn lines in their last state'
complete -c bsearch -s s -l no-messages -d 'Say nothing of missing or unreadable files'
complete -c bsearch -s . -l hidden -d 'What these ask for is always so, or only concerns the look of ripgrep\'s output'
complete -c bsearch -s b -l byte-offset
complete -c bsearch -l stats
complete -c bsearch -l null-data
complete -c bsearch -l no-limit -d 'No cap and no clipped lines; streams'
complete -c bsearch -l more -d 'At a terminal, wait for a key after a cut page: Space goes on, q stops'
complete -c bsearch -l json -d 'One JSON object on stdout, errors included'
complete -c bsearch -l no-log -d 'Save nothing in the store'
complete -c bsearch -l help -d 'Print this help'
complete -c bsearch -s V -l version -d 'Print the version'
complete -c bsearch -l stat -d 'Print only the whole result\'s rows and bytes'
complete -c bsearch -l strict -d 'Whole or nothing: exit 3 if the result does not fit'
