import { downSubject, pack, Up, upSubject } from '@muster/protocol/wire';
import { describe, expect } from 'vitest';
import { puppet, waitForTerminal } from '../rig/puppet.ts';
import { pidsOf } from '../rig/services.ts';
import { test } from '../rig/shared.ts';

describe('attach', () => {
  test("history goes to the user's own scrollback, after what was on their screen", async ({ rig }) => {
    await rig.launch('--name', 'count', '--size', '100x30', '--', 'sh', '-c', 'seq 200; cat');
    await rig.waitForText('count', '200');
    const shell = rig.terminal(['sh', '-c', 'stty -g; muster attach count; echo "code $?"; stty -g']);
    await shell.waitFor('200');
    shell.type('hello\r\x1cd');
    await shell.waitForExit();

    const [settings, ...lines] = shell.lines({ scrollback: true }).filter(Boolean);
    expect(lines.slice(0, 200)).toEqual(Array.from({ length: 200 }, (_, index) => `${index + 1}`));
    expect(lines.slice(-3)).toEqual(['[detached from count]', 'code 0', settings]);
    await rig.waitForText('count', 'hello\nhello');
  });

  test('an end shows its last output once, with the exit code, now and on a later attach', async ({
    rig,
  }) => {
    await rig.launch('--name', 'job', '--', 'sh', '-c', 'echo asking; read word; echo "got $word"; exit 7');
    const live = rig.viewer(['attach', 'job']);
    await live.waitFor('asking');
    live.type('it\r');
    await live.waitForExit();
    const late = rig.viewer(['attach', 'job']);
    await late.waitForExit();
    for (const viewer of [live, late])
      expect(viewer.text()).toBe('asking\nit\ngot it\n[job exited with code 7]');
  });

  test('it refuses a pipe, and a session inside itself', async ({ rig }) => {
    const id = await rig.launch('--name', 'shell');
    expect(await rig.muster('attach', 'shell')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('needs a terminal'),
    });
    await rig.type(id, 'muster attach shell; echo "code $?"\r');
    expect(await rig.waitForText(id, 'code 3')).toContain('cannot be shown inside itself');
  });

  test.for(['bus', 'pty'])(
    'a viewer carries on by itself when the %s is killed',
    async (service, { rig }) => {
      const program = await puppet(rig);
      const viewer = await program.attach();
      process.kill((await pidsOf(rig))[service]!, 'SIGKILL');
      await viewer.waitFor(
        (text) => viewer.output.includes('reconnecting') && !text.includes('reconnecting'),
      );
      viewer.type('still here');
      expect(await viewer.waitFor('still here')).toBe('puppet is ready\nstill here');
    },
  );
});

describe('several viewers', () => {
  test('typing in either works, and gives the session that size', async ({ rig }) => {
    const program = await puppet(rig);
    const big = await program.attach();
    const small = await program.attach('type to take over', { cols: 70, rows: 20 });
    small.type('one ');
    await big.waitFor(/one[^]*watching puppet/);
    expect(await program.frame()).toMatchObject({ cols: 70, rows: 20 });
    big.type('two');
    await small.waitFor(/one two[^]*watching puppet/);
    expect(await big.waitFor('one two')).toBe('puppet is ready\none two');
    expect(await program.frame()).toMatchObject({ cols: 100, rows: 30 });
  });

  test('--watch says so, and neither types nor resizes', async ({ rig }) => {
    const program = await puppet(rig);
    const watcher = await program.attach('keys are ignored', { watch: true, cols: 80, rows: 20 });
    watcher.type('typed\x1cd');
    await watcher.waitForExit();
    await rig.type(program.id, 'end');
    expect(await rig.waitForText(program.id, 'end')).toBe('puppet is ready\nend');
    expect(await program.frame()).toMatchObject({ cols: 100, rows: 30 });
  });

  test("a client's malformed messages harm nobody", async ({ rig }) => {
    const program = await puppet(rig);
    const viewer = await program.attach();
    const bus = await rig.bus();
    const up = upSubject(bus.machine, program.id, 'clumsy');
    const viewport = { size: { cols: 100, rows: 30 } };
    const send = (kind: number, body: string) =>
      bus.publish(up, pack({ kind, count: 1e12, body: Buffer.from(body) }));
    bus.subscribe(downSubject(bus.machine, program.id, 'clumsy'), () => undefined);
    await bus.call('terminal.attach', { id: program.id, viewer: 'clumsy', viewport });
    bus.publish(up, 'x');
    send(200, 'from a later release');
    send(Up.viewport, '{"size":{"cols":0,"rows":1e9}}');
    send(Up.appearance, 'not JSON');
    send(Up.keys, 'heard');
    await viewer.waitFor('heard');
    expect(await program.frame()).toMatchObject(viewport.size);
  });

  test('a killed viewer stops counting, and does not keep the size from the next', async ({ rig }) => {
    const program = await puppet(rig);
    const first = await program.attach();
    first.kill();
    await first.waitForExit();
    const second = await program.attach(undefined, { cols: 60, rows: 15 });
    expect(await program.frame()).toMatchObject({ cols: 60, rows: 15 });
    await waitForTerminal(rig, program.id, ({ viewers }) => viewers === 1);
    second.kill();
    await second.waitForExit();
    await program.say('.');
    await waitForTerminal(rig, program.id, ({ viewers }) => viewers === 0);
  });
});

describe('the prefix key', () => {
  test('can be changed while attached, goes through when pressed twice, and is plain data in a paste', async ({
    rig,
    onTestFinished,
  }) => {
    onTestFinished(async () => void (await rig.ok('config', 'unset', 'attach.prefix')));
    const program = await puppet(rig);
    await program.attach();
    const viewer = await program.attach('Ctrl-\\ d detaches', { rows: 20 });
    await rig.ok('config', 'set', 'attach.prefix', 'ctrl-a');
    await viewer.waitFor('Ctrl-a d detaches');
    viewer.type('\x1c\x01\x01\x1b[200~\x01d\x1b[201~.');
    await viewer.waitFor('^\\^A^[[200~^Ad^[[201~.');
    viewer.type('\x01d');
    expect(await viewer.waitForExit()).toMatchObject({ exitCode: 0 });
  });

  test('s switches, p goes back, and t opens a shell that leads back when it ends', async ({ rig }) => {
    const [first] = [await puppet(rig, 'first'), await puppet(rig, 'second'), await puppet(rig, 'third')];
    const viewer = await first.attach();
    viewer.type('\x1cs');
    await viewer.waitFor(/Switch to[^]*first/);
    viewer.type('scnd\r');
    await viewer.waitFor('second is ready');
    viewer.type('\x1cp');
    await viewer.waitFor('first is ready');
    viewer.type('\x1ct');
    await viewer.waitFor(/^\$/);
    viewer.type('pwd\r');
    await viewer.waitFor(rig.cwd);
    viewer.type('exit\r');
    expect(await viewer.waitFor('first is ready')).toBe('first is ready');
  });

  test('the title and a notification tell of another agent, and n and `next` go to it', async ({ rig }) => {
    const [here, there] = [await puppet(rig, 'here'), await puppet(rig, 'there')];
    const viewer = await here.attach(undefined, { env: { TERM_PROGRAM: 'ghostty' } });
    let title = '';
    viewer.xterm.onTitleChange((text) => (title = text));
    expect((await rig.muster('next')).stderr).toContain('No session needs you');
    viewer.type('\x1cn');
    await viewer.waitFor('No other session needs you');
    viewer.type('!');
    await viewer.waitFor((text) => text === 'here is ready\n!');

    await there.say('\x1b]7501;state=blocked:kind=permission\x1b\\');
    await viewer.waitFor(() => viewer.output.includes('\x1b]777;notify;Muster;there needs you'));
    await here.say('\x1b]0;busy\x07');
    expect(await viewer.waitFor(() => title === '! there needs you · busy')).toBe('here is ready\n!');

    await rig.viewer(['next']).waitFor('there is ready');
    viewer.type('\x1cn');
    await viewer.waitFor('there is ready');
  });
});
