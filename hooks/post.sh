# Usage: sh post.sh AGENT <payload
#
# Hands one hook payload to Muster's status service. The agent waits for this script and reads what it
# prints, so it is quick, prints nothing and always succeeds.

# Enough to rebuild a turn after the service was away. Past it the oldest payload goes.
SPOOL_FILES=100
# Longer payloads are a tool's output, which says nothing about the state.
SPOOL_BYTES=1000000
# What a frozen service can cost the agent. A healthy one answers in a few milliseconds.
POST_SECONDS=0.5

exec >/dev/null 2>&1
# Read even when it is not wanted: an agent may take a closed pipe for a failed hook.
payload=$(cat)
[ -n "$MUSTER_SESSION" ] && [ -n "$MUSTER_HOOK_SOCKET" ] || exit 0

# An agent that extends a built-in one shares its hooks, and posts under its own id.
agent=$1
case $MUSTER_HOOK_AS in "$agent":*) agent=${MUSTER_HOOK_AS#*:} ;; esac

# -q, which must come first, skips .curlrc. Other users can see the token in ps, but not reach the socket.
printf %s "$payload" | curl -q --silent --fail --noproxy '*' --max-time $POST_SECONDS \
  --unix-socket "$MUSTER_HOOK_SOCKET" --header "Authorization: Bearer $MUSTER_HOOK_TOKEN" \
  --header 'Content-Type: application/json' --header 'Expect:' --data-binary @- \
  "http://muster/hook/$agent" && exit 0

[ -n "$MUSTER_HOOK_SPOOL" ] && cd "$MUSTER_HOOK_SPOOL" || exit 0

# A change of conversation is never dropped, because resume would then open the wrong one.
case $payload in
  *'"hook_event_name":"Session'* | *'"type":"session.created"'*) kind=keep ;;
  *) kind=turn ;;
esac
[ $kind = keep ] || [ ${#payload} -le $SPOOL_BYTES ] || exit 0

umask 077
name=$agent.$(date +%s)-$$-$kind
printf %s "$payload" >".$name" && mv ".$name" "$name.json" || rm -f ".$name"

set -- *-turn.json
[ $# -le $SPOOL_FILES ] || rm -f -- $(ls -t -- "$@" | tail -n +$((SPOOL_FILES + 1)))
exit 0
