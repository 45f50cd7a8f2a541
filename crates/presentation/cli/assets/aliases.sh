# cat, grep and ls -R with a cap, for bash and zsh.
#
# The bounded tool is asked only when stdout is a terminal. It exits @DECLINED@, silently, unless
# every argument means the same to it, and then the real program runs.

function __bounded_stand_in {
  local tool="$1" program="$2" code=0
  shift 2
  if [ -t 1 ] && command -v "$tool" >/dev/null; then
    command "$tool" @FLAG@ "$@" || code=$?
    # 127: the tool was removed after the shell had found it.
    case $code in @DECLINED@ | 127) ;; *) return "$code" ;; esac
  fi
  command "$program" "$@"
}

# Your aliases expand first and reach these functions. Your own functions are left alone.
typeset -f cat >/dev/null || function cat { __bounded_stand_in bread cat "$@"; }
typeset -f grep >/dev/null || function grep { __bounded_stand_in bsearch grep "$@"; }
typeset -f ls >/dev/null || function ls { __bounded_stand_in bls ls "$@"; }
