import { join } from 'node:path';
import { afterAll, beforeAll, test } from 'vitest';
import { Rig } from '../rig/rig.ts';
import { configure, waitForAlert } from './support.ts';

const rig = new Rig();

/** Each prompt shows the last status, and comes from a hook of the user's own. */
const START_UP = {
  '.bashrc': `PATH='${rig.env.PATH}'; PROMPT_COMMAND='PS1="own $? > "'`,
  '.zshenv': 'ZDOTDIR=$HOME/.config/zsh; skip_global_compinit=1',
  '.config/zsh/.zshrc': 'precmd() { PS1="own $? > " }',
  '.config/fish/config.fish': 'function fish_prompt; echo "own $status > "; end',
  // Without it, fish's first start indexes every manual page.
  '.local/share/fish/generated_completions/none': '',
};

beforeAll(async () => {
  configure(rig, { 'notify.long-command': '1s' });
  for (const [path, text] of Object.entries(START_UP)) rig.write(join(rig.userHome, path), `${text}\n`);
  await rig.bus();
});
afterAll(() => rig.close());

test.concurrent.for(['bash', 'zsh', 'fish'])(
  "%s reports a long command and its status, and keeps the user's own start-up",
  async (shell, { expect }) => {
    const { stdout: id } = await rig.musterWith({ env: { SHELL: shell } }, 'run', '-d', '--name', shell);
    await rig.waitForText(id, 'own 0 >');
    const command = "sh -c 'sleep 1.1; exit 3' # größe";
    await rig.type(id, `${command}\r`);
    const alert = await waitForAlert(rig, ({ session }) => session === id);
    expect(alert).toMatchObject({ kind: 'command', body: command });
    expect(alert.title).toMatch(new RegExp(`^${shell}: a command failed after \\d+s \\(exit 3\\)$`));
    await rig.waitForText(id, 'own 3 >');

    await rig.type(id, '\r');
    await rig.type(id, "env | grep -c -i -e '^zdotdir=.*hooks' -e __muster -e muster_zdot; sleep 1.1\r");
    await waitForAlert(rig, ({ session, title }) => session === id && title.endsWith('(exit 0)'));
    expect(await rig.screen(id)).toMatch(/^0$/m);
    expect((await rig.json('activity')).filter(({ session }) => session === id)).toHaveLength(2);
  },
);
