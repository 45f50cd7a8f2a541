# cat, grep and ls -R with a cap, for fish.
#
# The bounded tool is asked only when stdout is a terminal. It exits @DECLINED@, silently, unless
# every argument means the same to it, and then the real program runs.

function __bounded_define --argument-names program tool
    set -l real command $program
    if functions --query $program
        # fish's own wrappers add colour, and stay in use. Your own functions are left alone.
        set -l origin (functions --details $program)
        string match --quiet -- "$__fish_data_dir/*" $origin
        or string match --quiet -- 'embedded:*' $origin
        or return 0
        set real __bounded_real_$program
        functions --erase $real
        functions --copy $program $real
    end
    echo "function $program
        if isatty stdout; and command --query $tool
            command $tool @FLAG@ \$argv
            set -l code \$status
            test \$code -eq @DECLINED@; or return \$code
        end
        $real \$argv
    end" | source
end

# fish cannot put a function in the background, and holds back all its output when another function
# reads it. So cat, which was no function before, steps aside for a line with a pipe or an ampersand.
if not functions --query cat
    function __bounded_step_aside --on-event fish_preexec
        if string match --quiet --regex '[|&]' -- $argv[1]
            and functions cat | string match --quiet -- '*@FLAG@*'
            functions --erase cat
            set -g __bounded_cat_is_aside
        end
    end
    function __bounded_step_back --on-event fish_postexec
        set --query __bounded_cat_is_aside; or return 0
        set --erase __bounded_cat_is_aside
        __bounded_define cat bread
    end
end

__bounded_define cat bread
__bounded_define grep bsearch
__bounded_define ls bls
