# shellcheck shell=bash
# Completes tauctl's commands and options, and otherwise file names.

_tauctl() {
  local word typed=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=()
  while read -r word _; do
    [[ $word == "$typed"* && ($word != -* || $typed == -*) ]] && COMPREPLY+=("$word")
  done < <(tauctl _complete "${COMP_WORDS[*]:0:COMP_CWORD}" 2>/dev/null)
}

complete -o default -F _tauctl tauctl
