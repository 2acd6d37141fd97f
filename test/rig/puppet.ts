import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { watchView } from '@muster/bus/views';
import type { Terminal } from '@muster/protocol/terminal';
import { Changes } from './changes.ts';
import type { Rig } from './rig.ts';
import type { TerminalOptions } from './terminal.ts';

/** A session that prints what the test tells it to, and shows its input as `cat -v` does: ESC as `^[`. */
export async function puppet(rig: Rig, name = 'puppet', size = '100x30') {
  const fifo = join(rig.root, `${name}.fifo`);
  const script = `rm -f "$0"; mkfifo "$0"; stty raw -echo; exec 3<>"$0"; cat <&3 & printf '${name} is ready\\r\\n'; exec cat -uv`;
  const id = await rig.launch('--name', name, '--size', size, '--', 'sh', '-c', script, fifo);
  const bus = await rig.bus();
  await rig.waitForText(id, 'is ready');
  return {
    id,
    say: (output: string | Uint8Array) => writeFile(fifo, output),
    frame: () => bus.call('terminal.frame', { id }),
    /** Attaches in a new terminal, and waits until that shows `text`. */
    async attach(
      text = `${name} is ready`,
      { watch = false, ...options }: TerminalOptions & { watch?: boolean } = {},
    ) {
      const viewer = rig.viewer(['attach', name, ...(watch ? ['--watch'] : [])], options);
      await viewer.waitFor(text);
      return viewer;
    },
  };
}

/** Waits until the host's record of a terminal passes a test. */
export async function waitForTerminal(
  rig: Rig,
  id: string,
  wanted: (terminal: Terminal) => unknown = Boolean,
) {
  const changes = new Changes();
  const { records, stop } = watchView(await rig.bus(), 'terminals', () => changes.notify());
  const found = () => [records.get(id)].find((terminal) => terminal && wanted(terminal));
  return changes.until(found, () => `${wanted} in ${JSON.stringify(records.get(id))}`).finally(stop);
}
