/** From the start of `muster mcp` to its answer to `initialize`, beside a whole `muster ls`. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from '../../rig/paths.ts';
import type { Rig } from '../../rig/rig.ts';
import { inTurns, median, type Row } from '../bench.ts';
import { timeNode } from './ls.ts';

const params = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

async function initialize(rig: Rig) {
  const start = performance.now();
  const server = spawn(process.execPath, [CLI, 'mcp'], { env: rig.env, stdio: ['pipe', 'pipe', 'inherit'] });
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`);
  const [answer] = await once(server.stdout, 'data');
  const took = performance.now() - start;
  server.stdin.end();
  await once(server, 'exit');
  if (JSON.parse(answer).result?.serverInfo.name !== 'muster') throw new Error(`It answered ${answer}`);
  return took;
}

export const measure: Row = async (rig) => {
  for (let count = 0; count < 3; count++) await rig.launch('--', 'cat');
  const samples = await inTurns(20, [() => initialize(rig), () => timeNode(rig, CLI, 'ls')]);
  const [muster = 0, value = 0] = samples.map(median);
  const target = { text: 'at most 2×', met: muster <= 2 * value };
  return [{ what: 'muster mcp: initialize', unit: 'ms', muster, peer: { name: 'muster ls', value }, target }];
};
