# Usage: sh mcp.sh COMMAND…
#
# Runs `muster mcp` only while it is in use, since each agent has its own and Node is large. The server keeps no
# state, and leaves when it has been idle for a moment. This then waits for the first byte of the next message,
# and hands that to a new one.

export MUSTER_MCP_READ=
while "$@"; do
  # The dot keeps a newline from being dropped, which would look like the end of the input.
  MUSTER_MCP_READ=$(dd bs=1 count=1 2>/dev/null; echo .)
  MUSTER_MCP_READ=${MUSTER_MCP_READ%.}
  [ -n "$MUSTER_MCP_READ" ] || exit 0
done
exit 1
