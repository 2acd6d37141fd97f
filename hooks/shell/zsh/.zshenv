# Muster starts zsh with ZDOTDIR here. This puts the user's own back, so that zsh goes on with their files, and
# reports each command that took a second or more to the terminal, where the notify service decides whether it was long.
if [[ -n ${MUSTER_ZDOTDIR-} ]]; then
  ZDOTDIR=$MUSTER_ZDOTDIR
else
  unset ZDOTDIR
fi
unset MUSTER_ZDOTDIR

if [[ -o interactive ]]; then
  __muster_note() {
    typeset -g __muster_started=${SECONDS%.*} __muster_line=$1
  }

  __muster_report() {
    local code=$? now=${SECONDS%.*}
    emulate -L zsh
    if [[ -n $__muster_started ]] && ((now > __muster_started)); then
      printf '\e]777;command-ended;%d;%d;%s\a' $code $((now - __muster_started)) \
        "${${__muster_line[1,1000]}//[[:cntrl:]]/ }"
    fi
    typeset -g __muster_started=
  }

  preexec_functions+=(__muster_note)
  precmd_functions+=(__muster_report)
fi

[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || source "${ZDOTDIR:-$HOME}/.zshenv"
