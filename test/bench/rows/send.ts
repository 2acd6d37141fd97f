/** `muster send` to an idle Claude Code. A real agent runs only in a namespace, so this is a process of its own. */
import { join } from 'node:path';
import { execa } from 'execa';
import { isolated } from '../../runner/namespace.ts';
import { provideAgents } from '../../runner/provide.ts';
import type { Row } from '../bench.ts';

export const measure: Row = async () => {
  await provideAgents();
  const script = join(import.meta.dirname, '../send-to-claude.ts');
  const [program = '', ...args] = await isolated([process.execPath, '--import', 'tsx', script]);
  return JSON.parse((await execa(program, args, { stderr: 'inherit' })).stdout);
};
