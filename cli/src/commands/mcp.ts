import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { note, printJson } from '../output/print.ts';
import { serverEntry } from '../setup/program.ts';

/** With a client on standard input, `bin.ts` loads the server's bundle and this does not run. */
export default defineCommand({
  summary: "Serve Muster's tools to an agent, over MCP on standard input and output",
  description:
    'Agents that Muster launches get it by themselves. On a terminal, or with --json, it prints what a client needs.',
  examples: { 'muster mcp --json': "The entry for a client's configuration" },
  flags: { json },
  async run({ flags }, { home }) {
    if (!flags.json)
      note('An MCP client starts this command. Give it this entry, or run `muster mcp install`.');
    printJson({ mcpServers: { muster: serverEntry(home) } });
  },
});
