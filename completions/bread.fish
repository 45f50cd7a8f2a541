complete -c bread -l head -d 'Only the first N lines, or rows of a view; also -NUM' -r
complete -c bread -l tail -d 'Only the last N; +N starts at the Nth' -r
complete -c bread -s c -l bytes -d 'Only bytes A to B, counted from 0, both included; A- goes to the end, N is the first N' -r
complete -c bread -l lines -d 'head\'s, where `habits` could not rewrite it' -r
complete -c bread -l encoding -d 'Decode input from NAME, such as latin1 or utf-16le' -r
complete -c bread -l as -d 'Take the input as log, json, jsonl, yaml, toml, logfmt, ipynb, diff, csv, tsv, html, markdown or a language' -r
complete -c bread -l path -d 'That part of JSON, YAML or TOML, in jq\'s spelling: .a.b[3], .items[]; of a diff, a glob, or several' -r -f
complete -c bread -l fields -d 'Only these fields of each record or row' -r
complete -c bread -l where -d 'Only records that pass: state=open, \'ms>500\'; also != >= < <= and ~REGEX' -r
complete -c bread -l match -d 'Only rows that match; in JSON, the paths whose key or value does; if repeated, any may' -r
complete -c bread -l count-by -d 'Count by a field, a period such as 1h, line, or match: what --match or its group finds' -r -f
complete -c bread -l since -d 'Log entries from this time on: 2027-01-02T09:00, 9:30, yesterday, 15m' -r
complete -c bread -l until -d 'Log entries before this time' -r
complete -c bread -l symbol -d 'A definition with its doc comment, or a Markdown section; may be repeated' -r
complete -c bread -l max-bytes -d 'Cap on stdout plus stderr, 512 or more [default: 7500]' -r
complete -c bread -l max-lines -d 'Cap in lines [default: 500]' -r
complete -c bread -l timeout -d 'Stop after this long, such as 30s or 5m' -r
complete -c bread -l color -d 'Colour: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c bread -l generate -d 'Print a man page, completions, the agent skill or shell aliases' -r -f -a "man\t''
bash\t''
zsh\t''
fish\t''
skill\t''
aliases-bash\t''
aliases-zsh\t''
aliases-fish\t''"
complete -c bread -l cursor -d 'Continue where a cut page ended' -r
complete -c bread -l expect -d 'Exit 3 if the result has fewer than N rows' -r
complete -c bread -s q -l quiet -d 'No headers over several files'
complete -c bread -l verbose -d 'A header even over one file, as in head'
complete -c bread -s n -l number -d 'Number the lines'
complete -c bread -l raw -d 'The file\'s own bytes: no decoding, escaping or headers; notices go to stderr'
complete -c bread -l plain -d 'Read terminal output: no colour codes, redrawn lines in their last state'
complete -c bread -l summary -d 'A log\'s patterns, the keys of JSON or YAML, the columns of CSV, an outline of code or a folder'
complete -c bread -s W -l function-context -d 'The whole definition around FILE:LINE, or the definition or hunk around each --match'
complete -c bread -s u -l no-ignore -d 'In a folder, read ignored files too'
complete -c bread -l text -d 'The readable text of an HTML page or a notebook'
complete -c bread -l errors -d 'The lines of a log that explain a failure, as brun shows them; with --summary, every failure'
complete -c bread -s h
complete -c bread -l no-limit -d 'No cap and no clipped lines; streams'
complete -c bread -l more -d 'At a terminal, wait for a key after a cut page: Space goes on, q stops'
complete -c bread -l json -d 'One JSON object on stdout, errors included'
complete -c bread -l no-log -d 'Save nothing in the store'
complete -c bread -l help -d 'Print this help'
complete -c bread -s V -l version -d 'Print the version'
complete -c bread -l stat -d 'Print only the whole result\'s rows and bytes'
complete -c bread -l strict -d 'Whole or nothing: exit 3 if the result does not fit'
