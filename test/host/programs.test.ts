import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Rig } from '../rig/rig.ts';
import { eventually, exitCodeOf, historyOf, isRunning, numbered, start, waitForTerminal } from './support.ts';

const rig = new Rig();
afterAll(() => rig.close());

const size = { cols: 80, rows: 24 };
let count = 0;

async function spawn(command: string[], env: Record<string, string> = rig.env, cwd = rig.cwd) {
  return (await rig.bus()).call('pty.spawn', { id: `t${++count}`, command, cwd, env, size });
}

describe('a program', () => {
  test('that prints and exits at once leaves all its output and its exit code', async () => {
    const ids = await Promise.all(numbered(8).map((code) => start(rig, `seq 3000; exit ${code}`)));
    for (const [index, id] of ids.entries()) {
      expect(await exitCodeOf(rig, id)).toBe(index + 1);
      expect(await historyOf(rig, id)).toEqual(numbered(3000));
    }
    expect(await rig.ok('read', ids[0]!, '--lines', '2')).toBe('2999\n3000');
  });

  test('gets its environment exactly, also what a shell would drop or obey', async () => {
    const env = {
      'a.b': 'x\n"y" $z \\',
      'BASH_FUNC_f%%': '() { :; }',
      IFS: ':',
      PWD: '/elsewhere',
      EMPTY: '',
      '-i': 'é',
    };
    const file = join(rig.cwd, 'env.json');
    const script = 'fs.writeFileSync(process.argv[1], JSON.stringify(process.env))';
    await exitCodeOf(rig, (await spawn([process.execPath, '-e', script, file], { ...env, TERM: 'dumb' })).id);
    const { __CF_USER_TEXT_ENCODING: _addedByMacOs, ...got } = JSON.parse(readFileSync(file, 'utf8'));
    expect(got).toEqual({ ...env, TERM: 'xterm-256color', MUSTER_TERMINAL: expect.any(String) });
  });

  test('gets its arguments exactly, from any path', async () => {
    const program = rig.write('a=b c/print', '#!/bin/sh\nprintf "[%s]" "$@"', 0o755);
    const { id } = await spawn([program, '', 'a b', '$HOME', '-i', '"\\']);
    await exitCodeOf(rig, id);
    expect(await historyOf(rig, id)).toEqual(['[][a b][$HOME][-i]["\\]']);
  });

  test('is the listed pid, and leads the foreground of a terminal of the given size', async () => {
    const { id, pid } = await spawn(['sh', '-c', 'echo $$ $(ps -o pgid=,tpgid= -p $$) $(stty size)']);
    await exitCodeOf(rig, id);
    expect(await historyOf(rig, id)).toEqual([`${pid} ${pid} ${pid} 24 80`]);
  });

  test("holds no other terminal's descriptor", async () => {
    await spawn(['cat']);
    const { id } = await spawn([
      'sh',
      '-c',
      'for fd in $(seq 3 200); do [ -e /dev/fd/$fd ] && echo $fd; done; echo end',
    ]);
    await exitCodeOf(rig, id);
    expect(await historyOf(rig, id)).toEqual(['end']);
  });

  test.each([
    [['no-such-program'], '.', '"no-such-program" is not on PATH'],
    [['./plain.txt'], '.', '"./plain.txt" is not a program that you can run'],
    [['true'], 'nowhere', 'There is no folder'],
    [['true', 'x'.repeat(2 << 20)], '.', /Could not start true \(Argument list too long/],
  ])('that cannot start says why, and leaves nothing (%#)', async (command, folder, message) => {
    rig.write('plain.txt', '');
    await expect(spawn(command, rig.env, join(rig.cwd, folder))).rejects.toThrow(message);
    expect(existsSync(rig.home.data('pty', `t${count}`))).toBe(false);
  });

  test('ends its session though a child still holds the terminal, and hangs up those that stayed in its group', async () => {
    const id = await start(rig, 'sleep 600 & echo $!; trap "" HUP; sleep 600 & echo $!; exit 4');
    expect(await exitCodeOf(rig, id)).toBe(4);
    const [plain, deaf] = (await historyOf(rig, id)).map(Number);
    await eventually(() => !isRunning(plain!));
    expect(isRunning(deaf!)).toBe(true);
  });
});

describe('keys', () => {
  test.each([
    ['Ctrl-C', '\x03', 130],
    ['Ctrl-\\', '\x1c', 131],
    ['Ctrl-D', '\x04', 0],
  ])('%s ends a program with the usual code, and nothing else is printed', async (_, key, code) => {
    const id = await start(rig, 'ulimit -c 0; stty -echo; echo ready; exec cat');
    await rig.waitForText(id, 'ready');
    await rig.type(id, key);
    expect(await exitCodeOf(rig, id)).toBe(code);
    expect(await historyOf(rig, id)).toEqual(['ready']);
  });

  test('a program that handles Ctrl-C goes on', async () => {
    const id = await start(rig, 'trap "echo caught" INT; echo ready; until read word; do :; done; exit 9');
    await rig.waitForText(id, 'ready');
    await rig.type(id, '\x03');
    await rig.waitForText(id, 'caught');
    await rig.type(id, 'go\r');
    expect(await exitCodeOf(rig, id)).toBe(9);
  });

  test('a program that suspends itself is continued, since nobody could type fg', async () => {
    const id = await start(rig, 'sleep 600 & for turn in 1 2 3; do kill -TSTP 0; done; exit 148');
    expect(await exitCodeOf(rig, id)).toBe(148);
  });

  test("a shell's jobs stop and resume, and the foreground follows them", async () => {
    const id = await start(rig, 'PS1="ready " exec bash --norc');
    const inForeground = (line?: string) =>
      waitForTerminal(rig, id, ({ foreground }) => foreground?.join(' ') === line);
    await rig.waitForText(id, 'ready');
    for (const [keys, line] of [['sleep 600\r', 'sleep 600'], ['\x1a'], ['fg\r', 'sleep 600'], ['\x03']]) {
      await rig.type(id, keys!);
      await inForeground(line);
    }
    await rig.type(id, 'exit\r');
    expect(await exitCodeOf(rig, id)).toBe(130);
  });

  test('a 1 MB paste reaches a slow reader whole, before the keys that follow it', async () => {
    const paste = numbered(160_000).join(' ');
    const reader = rig.write(
      'slow.cjs',
      `const hash = require('node:crypto').createHash('sha256');
      process.stdin.setRawMode(true).on('data', (bytes) => {
        hash.update(bytes);
        if (bytes.includes('!')) console.log(hash.digest('hex'));
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3);
      });
      console.log('ready');`,
    );
    const id = await start(rig, `exec node ${reader}`);
    await rig.waitForText(id, 'ready');
    await rig.type(id, paste);
    await rig.type(id, '!');
    expect(await rig.waitForText(id, /\w{64}/)).toContain(
      createHash('sha256').update(`${paste}!`).digest('hex'),
    );
  });

  test('input for a program that never reads is refused past a limit', async () => {
    const id = await start(rig, 'stty raw -echo; echo ready; exec sleep 600');
    await rig.waitForText(id, 'ready');
    const paste = () => rig.type(id, 'x'.repeat(4_000_000));
    for (let sent = 0; sent < 4; sent++) await paste();
    await expect(paste()).rejects.toThrow('not reading its input');
  });

  test('a guarded write goes through only while the screen is the one that was seen', async () => {
    const bus = await rig.bus();
    const id = await start(rig, 'echo first; read a; echo "second $a"; read b; echo "third $b"');
    const seen = async (text: string) =>
      rig.waitForText(id, text).then(() => bus.call('terminal.frame', { id }));
    const write = (data: string, ifRevision: number) => bus.call('terminal.write', { id, data, ifRevision });
    const { revision } = await seen('first');
    expect(await write('yes\r', revision)).toEqual({ written: true });
    await seen('second yes');
    expect(await write('stale\r', revision)).toEqual({ written: false });
    await rig.type(id, 'fresh\r');
    await rig.waitForText(id, 'third fresh');
  });

  test('neither input nor the environment is ever on disk', async () => {
    const id = await start(rig, 'stty -echo; echo ready; read password; echo done', {
      TOKEN: 'secret-variable',
    });
    await rig.waitForText(id, 'ready');
    await rig.type(id, 'secret-input\r');
    await exitCodeOf(rig, id);
    const grep = (pattern: string) => rig.run(['grep', '-rlE', '-D', 'skip', pattern, rig.home.root]);
    expect((await grep('ready')).stdout).toContain(id);
    expect((await grep('secret-(variable|input)')).stdout).toBe('');
  });
});

describe('kill', () => {
  test('leaves nothing: not a tool in its own process session, a daemon, or what ignores being asked', async () => {
    const detach = (env: string) =>
      `node -p 'const c = child_process.spawn("sleep", ["600"], { detached: true, stdio: "ignore", env: ${env} }); c.unref(); "pid " + c.pid'`;
    const tool = `node -e 'console.log("pid " + child_process.spawn("/bin/sleep", ["600"], { detached: true, env: {} }).pid)' &`;
    const script = [
      tool,
      detach('process.env'),
      '(env -i /bin/sleep 600 & echo pid $!)',
      '(trap "" TERM HUP; exec sleep 600) & echo pid $!',
      'sleep 600 & kill -STOP $!; echo pid $!',
      'wait',
    ];
    const [id, neighbour] = await Promise.all([start(rig, script.join('\n')), start(rig, 'exec sleep 600')]);
    const screen = await rig.waitForText(id, (text) => text.match(/pid \d+/g)?.length === 5);
    const pids = screen.match(/\d+/g)!.map(Number);
    expect(pids.filter(isRunning)).toEqual(pids);
    await (await rig.bus()).call('terminal.kill', { id, graceMs: 100 });
    expect(pids.filter(isRunning)).toEqual([]);
    expect(isRunning((await waitForTerminal(rig, neighbour)).pid)).toBe(true);
  });

  test('asks first, and lets the program tidy up', async () => {
    const id = await start(rig, 'trap "sleep 0.2; echo tidied; exit 5" TERM; echo ready; read never');
    await rig.waitForText(id, 'ready');
    const { exit } = await (await rig.bus()).call('terminal.kill', { id, graceMs: 60_000 });
    expect([exit?.code, await historyOf(rig, id)]).toEqual([5, ['ready', 'tidied']]);
  });

  test('ends a shell at its prompt without force', async () => {
    const id = await start(rig, 'PS1=ready exec bash --norc');
    await rig.waitForText(id, 'ready');
    await rig.ok('kill', id);
    expect(await exitCodeOf(rig, id)).toBe(129);
  });
});
