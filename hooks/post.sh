# Usage: sh post.sh AGENT <payload
#
# Hands one hook payload to Muster's status service, as a file in the session's spool, which the service
# watches. The agent waits for this script and reads what it prints, so it is quick, prints nothing and
# always succeeds. Starting curl would take longer than all of it.

# Enough to rebuild a turn after the service was away. Past it the oldest payload goes.
SPOOL_FILES=100
# Longer payloads hold a whole file or a tool's output, and are not kept while others wait unread.
SPOOL_BYTES=1000000

exec >/dev/null 2>&1
# Read even when it is not wanted: an agent may take a closed pipe for a failed hook.
payload=$(cat)
[ -n "$MUSTER_SESSION" ] && [ -n "$MUSTER_HOOK_SPOOL" ] && cd "$MUSTER_HOOK_SPOOL" || exit 0

# An agent that extends a built-in one shares its hooks, and posts under its own id.
agent=$1
case $MUSTER_HOOK_AS in "$agent":*) agent=${MUSTER_HOOK_AS#*:} ;; esac

set -- *-turn.json
case $payload in
  # A change of conversation is never dropped, because resume would then open the wrong one.
  *'"hook_event_name":"Session'* | *'"type":"session.created"'*) kind=keep ;;
  *)
    kind=turn
    [ $# -le 3 ] || [ ${#payload} -le $SPOOL_BYTES ] || exit 0
    [ $# -lt $SPOOL_FILES ] || rm -f -- $(ls -t -- "$@" | tail -n +$SPOOL_FILES)
    ;;
esac

number=$$
while [ -e "$agent.$number-$kind.json" ]; do number=$((number + 1)); done
name=$agent.$number-$kind
umask 077
printf %s "$payload" >".$name" && mv ".$name" "$name.json" || rm -f ".$name"
exit 0
