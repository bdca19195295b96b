# shellcheck shell=bash
# Bash completion. The program lists what may come next; where it lists nothing, file names are offered.
_residua() {
  mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null)
}
complete -o default -F _residua residua
