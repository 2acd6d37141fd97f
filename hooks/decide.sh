# Usage: sh decide.sh AGENT <payload
#
# Waits while the agent shows a dialog, and prints the decision if the dialog is answered through Muster.
# In every other case it prints nothing and succeeds, which leaves the dialog to the keyboard.

exec 2>/dev/null
[ -n "$MUSTER_SESSION" ] && [ -n "$MUSTER_HOOK_SOCKET" ] || {
  cat >/dev/null
  exit 0
}

agent=$1
case $MUSTER_HOOK_AS in "$agent":*) agent=${MUSTER_HOOK_AS#*:} ;; esac

# Half a decision, from a service that died in mid-reply, is not printed.
decision=$(curl -q --silent --fail --noproxy '*' \
  --unix-socket "$MUSTER_HOOK_SOCKET" --header "Authorization: Bearer $MUSTER_HOOK_TOKEN" \
  --header 'Content-Type: application/json' --header 'Expect:' --data-binary @- \
  "http://muster/decide/$agent") && printf %s "$decision"
exit 0
