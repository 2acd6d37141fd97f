# Muster has fish read this after the user's own files. It reports each command that took a second or more to the
# terminal, where the notify service decides whether it was long.
function __muster_report --on-event fish_postexec
    set -l code $status
    test -n "$argv[1]" -a "0$CMD_DURATION" -ge 1000; or return
    set -l line (string replace --all --regex '[[:cntrl:]]' ' ' -- "$argv[1]" | string sub --length 1000)
    printf '\e]777;command-ended;%d;%d;%s\a' $code (math "floor($CMD_DURATION / 1000)") "$line"
end
