# Completes tauctl's commands and options, and otherwise file names.

function __tauctl_choices
    set -l choices (tauctl _complete (commandline -opc | string join ' ') 2>/dev/null)
    if string match -q -- '-*' (commandline -ct)
        string match -- '-*' $choices
    else
        string match -v -- '-*' $choices
    end
end

complete -c tauctl -n '__tauctl_choices >/dev/null' -f -a '(__tauctl_choices)'
