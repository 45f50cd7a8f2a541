complete -c bls -l glob -d 'Only paths that match GLOB; !GLOB excludes' -r
complete -c bls -l type -d 'Only files (f), folders (d) or links (l)' -r -f -a "f\t''
d\t''
l\t''"
complete -c bls -l find -d 'A test of find\'s, as in name=GLOB. Their own spellings work too: -name -iname -path -type -maxdepth -mindepth -size -mtime -mmin -newer -empty -prune -not ! -o ( )' -r
complete -c bls -l depth -d 'Only N levels; 1 is a folder\'s own entries' -r
complete -c bls -l require -d 'Fail with exit 3, 4 or 5 unless PATH is in scope' -r -F
complete -c bls -l max-bytes -d 'Cap on stdout plus stderr, 512 or more [default: 7500]' -r
complete -c bls -l max-lines -d 'Cap in lines [default: 500]' -r
complete -c bls -l timeout -d 'Stop after this long, such as 30s or 5m' -r
complete -c bls -l color -d 'Colour: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c bls -l generate -d 'Print a man page, completions, the agent skill or shell aliases' -r -f -a "man\t''
bash\t''
zsh\t''
fish\t''
skill\t''
aliases-bash\t''
aliases-zsh\t''
aliases-fish\t''"
complete -c bls -l cursor -d 'Continue where a cut page ended' -r
complete -c bls -l expect -d 'Exit 3 if the result has fewer than N rows' -r
complete -c bls -l flat -d 'One file path a line, for programs; notices go to stderr'
complete -c bls -s 0 -l null -d 'With --flat, end each path with a NUL'
complete -c bls -s l -d 'Show mode, size and time'
complete -c bls -s t -d 'Sort the whole tree by time, newest first'
complete -c bls -s S -d 'Sort the whole tree by size, largest first'
complete -c bls -s d -l directory -d 'List the paths themselves, not what is in them'
complete -c bls -s L -l dereference -d 'Follow links'
complete -c bls -l no-ignore -d 'Enter and list what ignore files exclude'
complete -c bls -s a -d 'Accepted for ls\'s sake, as are -A -R -F -1 -h; they change nothing'
complete -c bls -l no-limit -d 'No cap and no clipped lines; streams'
complete -c bls -l more -d 'At a terminal, wait for a key after a cut page: Space goes on, q stops'
complete -c bls -l json -d 'One JSON object on stdout, errors included'
complete -c bls -l no-log -d 'Save nothing in the store'
complete -c bls -l help -d 'Print this help'
complete -c bls -s V -l version -d 'Print the version'
complete -c bls -l stat -d 'Print only the whole result\'s rows and bytes'
complete -c bls -l strict -d 'Whole or nothing: exit 3 if the result does not fit'
