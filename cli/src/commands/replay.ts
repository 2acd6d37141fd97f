import { printable } from '@muster/protocol/text';
import { defineCommand } from '../command.ts';
import { Args, Flags } from '../oclif.ts';
import { json } from '../options.ts';
import { note, print, toJson } from '../output/print.ts';

export default defineCommand({
  summary: 'Print the states that recordings lead to',
  description:
    'It runs the code of a live session on a virtual clock, with the rules in agents.toml, and starts no service.',
  examples: {
    'muster replay bug.cast': 'Each change of state, with the rule behind it',
    'muster replay --agent mybot *.cast.gz --json': "Try an agent's rules, as JSON lines",
  },
  args: { files: Args.string({ description: 'Recordings, gzipped or not', required: true, multiple: true }) },
  flags: { agent: Flags.string({ summary: 'Use the rules of this agent, not of the recorded one' }), json },
  async run({ args: { files }, flags }, { home }) {
    const [{ findAgent, loadRegistry }, { StatusRules }, { readCast }, { replay }, { table }] =
      await Promise.all([
        import('@muster/agents/registry'),
        import('@muster/agents/status-rules'),
        import('@muster/verdict/cast'),
        import('@muster/verdict/replay'),
        import('../output/table.ts'),
      ]);
    const registry = loadRegistry(home.agents);
    for (const { message } of registry.problems) note(message);
    for (const file of files) {
      const cast = await readCast(file);
      const agent = flags.agent ?? cast.header.agent;
      const changes = replay(agent ? findAgent(registry, agent).status : StatusRules.parse({}), cast);
      if (flags.json) {
        print(
          changes.map(({ t, state, source, rule, detail }) =>
            toJson({ file, t, state, source, rule, detail }),
          ),
        );
        continue;
      }
      if (files.length > 1) print(printable(file));
      const rows = changes.map(({ t, state, source, rule, detail }) => [
        t.toFixed(2).padStart(8),
        state,
        source,
        printable(rule),
        detail?.text ?? '',
      ]);
      print(table(rows));
    }
  },
});
