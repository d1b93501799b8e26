#compdef tauctl
# Completes tauctl's commands and options, and otherwise file names.

local -a choices
choices=(${${(f)"$(tauctl _complete "${words[1,CURRENT-1]}" 2>/dev/null)"}/$'\t'/:})
[[ $PREFIX == -* ]] || choices=(${choices:#-*})
_describe 'command or option' choices || _files
