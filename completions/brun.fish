complete -c brun -s c -l shell -d 'Run LINE with bash or sh; fails if a stage of its last pipeline does' -r -f -a "(__fish_complete_command)"
complete -c brun -l tail -d 'Show the last N lines instead' -r
complete -c brun -l match -d 'Show the lines that match instead' -r
complete -c brun -l wait -d 'Return after TIME with exit 75, and leave the command running' -r
complete -c brun -l until -d 'Return with exit 0 once a line matches, and leave the command running' -r
complete -c brun -l attach -d 'Wait for a run again, and show its new output or its verdict' -r
complete -c brun -l stop -d 'End a run and the processes that it started' -r
complete -c brun -l cursor -d 'Continue a cut --list' -r
complete -c brun -l log -d 'Write the log to PATH, and keep it even if all is shown' -r -F
complete -c brun -l max-bytes -d 'Cap on stdout plus stderr, 512 or more [default: 7500]' -r
complete -c brun -l max-lines -d 'Cap in lines [default: 500]' -r
complete -c brun -l timeout -d 'Stop after this long, such as 30s or 5m' -r
complete -c brun -l color -d 'Colour: auto, always or never' -r -f -a "auto\t''
always\t''
never\t''"
complete -c brun -l generate -d 'Print a man page, completions, the agent skill or shell aliases' -r -f -a "man\t''
bash\t''
zsh\t''
fish\t''
skill\t''
aliases-bash\t''
aliases-zsh\t''
aliases-fish\t''"
complete -c brun -l list -d 'Show the stored runs, newest first'
complete -c brun -s h
complete -c brun -l no-limit -d 'No cap and no clipped lines; streams'
complete -c brun -l more -d 'At a terminal, wait for a key after a cut page: Space goes on, q stops'
complete -c brun -l json -d 'One JSON object on stdout, errors included'
complete -c brun -l no-log -d 'Save nothing in the store'
complete -c brun -l help -d 'Print this help'
complete -c brun -s V -l version -d 'Print the version'
