/** The steps of `muster setup`. */
import { findProgram } from '@muster/agents/installed';
import { loadRegistry } from '@muster/agents/registry';
import type { Home } from '@muster/config/home';
import type { SettingName } from '@muster/config/setting-table';
import { changeSetting, describeSetting, readSettings } from '@muster/config/settings';
import { isMusterError, messageOf } from '@muster/protocol/errors';
import { note, print } from '../output/print.ts';
import { installHook, installServer, installSkills } from './install.ts';
import { MCP_CLIENTS } from './program.ts';
import type { Ask } from './questions.ts';

/** The agents that report how much of a subscription is used. */
const WITH_WINDOWS = ['claude', 'codex'];

function heading(text: string): void {
  note('');
  note(text);
}

/** Without `ask`, every offer is accepted and no setting is changed. Gives the exit code. */
export async function walkThrough(home: Home, ask: Ask | undefined): Promise<number> {
  let code = 0;

  async function offer(question: string, command: string, install: () => Promise<void>): Promise<void> {
    if (ask && !/^y(es)?$/i.test(await ask(`${question} [y/N]`))) return note(`Later: ${command}`);
    print(command);
    await install().catch((error: unknown) => {
      note(messageOf(error));
      code = 1;
    });
  }

  async function choose(question: string, name: SettingName, choices?: string[]): Promise<void> {
    const now = String(readSettings(home)[name] ?? describeSetting(name).default);
    for (;;) {
      const answer = (await ask?.(`${question} [${now}]`))?.toLowerCase();
      if (!answer) return note(`To change it: muster config set ${name} ${now}`);
      try {
        if (choices && !choices.includes(answer)) note(`Choose one of ${choices.join(', ')}.`);
        else return print(`muster config set ${name} ${await changeSetting(home, name, answer)}`);
      } catch (error) {
        if (!isMusterError(error, 'usage')) throw error;
        note(error.message);
      }
    }
  }

  const { manifests, problems } = loadRegistry(home.agents);
  const installed = manifests.filter((manifest) => findProgram(manifest, process.env));
  const ids = installed.map(({ id }) => id);
  problems.forEach(({ message }) => note(message));
  note(
    `Agents: ${installed.map(({ label }) => label).join(', ') || 'none is installed. `muster agents` says how to get one'}.`,
  );
  if (ids.length > 1)
    await choose(`Which should \`muster new\` start (${ids.join(', ')})?`, 'workspaces.agent', [
      'auto',
      ...ids,
    ]);

  heading('Budgets: delegated tasks are refused past these. Enter keeps one, and "none" lifts it.');
  await choose('Tasks a day, of all agents together?', 'budgets.all.runs');
  await choose('Tokens of tasks a day, such as 2m?', 'budgets.all.tokens');
  for (const { id, label } of installed.filter((each) => WITH_WINDOWS.includes(each.id))) {
    await choose(`At what percentage of ${label}'s five-hour window?`, `budgets.${id}.five-hour`);
    await choose('And of its weekly window?', `budgets.${id}.weekly`);
  }

  if (ids.length > 0)
    heading(
      'Tools: agents that Muster launches get its MCP server by themselves, except Gemini CLI and Cursor.',
    );
  for (const client of MCP_CLIENTS.filter((each) => ids.includes(each))) {
    const { label, mcp } = installed[ids.indexOf(client)] ?? {};
    const question = `Give ${label} the tools${mcp === 'none' ? '' : ' outside Muster too'}?`;
    await offer(question, `muster mcp install ${client}`, () => installServer(home, client));
  }

  heading('Skills: short pages on delegating, second opinions, workspaces, missions and alerts.');
  await offer("Copy them to your agents' own folders?", 'muster skills install', () => installSkills(home));

  if (ids.includes('claude')) {
    heading('Hook: a raw `codex exec` or `claude -p` runs with no sandbox and no budget.');
    await offer('Point Claude Code to Muster when it tries one?', 'muster hook install', () =>
      installHook(home),
    );
  }
  heading('`muster doctor` checks the machine, and `muster uninstall` takes back what was added.');
  return code;
}
