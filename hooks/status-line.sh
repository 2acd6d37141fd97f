# Claude Code's status line in a Muster session. It leaves its input where the sessions service watches, and
# hands it on to the user's own status line, whose output is what shows.

payload=$(cat)

if [ -n "$MUSTER_STATUS_LINE" ]; then
  (umask 077 && printf %s "$payload" >"$MUSTER_STATUS_LINE.new" && mv "$MUSTER_STATUS_LINE.new" "$MUSTER_STATUS_LINE") 2>/dev/null
fi

[ -n "$MUSTER_OWN_STATUS_LINE" ] || exit 0
printf '%s\n' "$payload" | /bin/sh -c "$MUSTER_OWN_STATUS_LINE"
