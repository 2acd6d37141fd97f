import type { Agent } from '@muster/protocol/agents';
import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { json } from '../options.ts';
import { note, print, printJson } from '../output/print.ts';
import { style } from '../output/style.ts';
import { outputWidth, table } from '../output/table.ts';

/** Longer than the service gives an agent to print its version. */
const TIMEOUT_MS = 30_000;

function row({ id, label, path, version, verified, warning, modes }: Agent): string[] {
  const installed = path ? (version ?? 'yes') : 'no';
  const support = warning ? 'untested release' : verified ? 'verified' : 'unverified';
  const cells = [id, printable(label), installed, support, modes.map(({ name }) => name).join(' ')];
  return path ? cells : cells.map(style.dim);
}

function advice(agents: Agent[]): string[] {
  const found = agents.filter(({ path }) => path);
  if (found.length === 0)
    return [`No agent is installed. For one: ${agents[0]?.install}. Or try \`muster demo\`.`];
  const optional = found.some(({ hooks }) => hooks === 'optional');
  return [
    ...found.flatMap(({ warning }) => warning ?? []),
    ...(optional ? ['Gemini CLI gives more detail with its hooks: `muster agents install gemini`.'] : []),
  ];
}

export default defineCommand({
  summary: 'List the agents that Muster knows, and which are installed',
  description:
    'Verified agents are tested with Muster. The others get their status from output and silence.\nagents.toml in the Muster home adds agents and changes these; a mistake in it makes this exit 1.',
  examples: {
    'muster agents': 'See what is installed, and the modes of each',
    'muster agents install gemini': "Add Gemini CLI's optional hooks",
  },
  flags: { json },
  async run({ flags }, { connect }) {
    const request = { env: process.env as Record<string, string>, versions: true };
    const bus = await connect();
    const { agents, problems } = await bus.call('sessions.agents', request, {
      timeoutMs: TIMEOUT_MS,
      repeatable: true,
    });
    if (flags.json) printJson(agents);
    else {
      const heading = ['AGENT', 'NAME', 'INSTALLED', 'SUPPORT', 'MODES'].map(style.dim);
      const sorted = agents.toSorted((a, b) => Number(!a.path) - Number(!b.path));
      print(table([heading, ...sorted.map(row)], outputWidth()));
      for (const line of advice(agents)) note(line);
    }
    for (const { message } of problems) note(message);
    return problems.length > 0 ? 1 : 0;
  },
});
