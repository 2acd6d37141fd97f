import { claudeRules } from '@muster/agents/rules/claude';
import { codexRules } from '@muster/agents/rules/codex';
import { geminiRules } from '@muster/agents/rules/gemini';
import { StatusRules } from '@muster/agents/status-rules';
import { describe, expect, test } from 'vitest';
import type { CastEvent } from './cast.ts';
import { advance, verdictOf } from './engine.ts';
import { explain } from './explain.ts';
import { claudeDialog, claudeScreen, draw, hook, osc7501, play, repeat, title } from './testing.ts';

const spinning = (t: number) => draw(t, claudeScreen(['❯ Build it', `✻ Baking… (${Math.floor(t)}s)`]));
const finished = (t: number, ...answer: string[]) =>
  draw(t, claudeScreen(['❯ Build it', ...answer, '✻ Baked for 9s']));
const bash = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });
const READY = [draw(0.2, claudeScreen([])), title(0.2, '✳ Claude Code'), hook(0.3, 'SessionStart')];
const TURN = [...READY, hook(1, 'UserPromptSubmit'), title(1, '◐ Build'), spinning(1)];
const ASKING = [
  ...TURN,
  hook(2, 'PermissionRequest', bash('make')),
  title(2, '✳ Build'),
  draw(2, claudeDialog('make')),
];
const end = (t: number) => [hook(t, 'Stop'), title(t + 0.05, '✳ Build'), finished(t + 0.05)];
const claude = (...events: (CastEvent | CastEvent[])[]) =>
  play(
    claudeRules,
    events.flatMap((each) => (Array.isArray(each[0]) ? (each as CastEvent[]) : [each as CastEvent])),
  );
const noHooks = (events: CastEvent[]) => events.filter(([, kind]) => kind !== 'h');
const noTitles = (events: CastEvent[]) => events.filter(([, , text]) => !text.startsWith('\x1b]0;'));

describe('faults that users of other supervisors meet', () => {
  test('Esc with no further hook is an interrupt, even with the last result back on the screen', () => {
    const again = [hook(10, 'UserPromptSubmit'), title(10, '◐ Build'), spinning(10)];
    const restored = draw(12.1, claudeScreen(['❯ Build it', '✻ Baked for 9s'], [], 'Again'));
    const { states } = claude(TURN, end(3), again, [12, 'i', '\x1b'], title(12.1, '✳ Build'), restored);
    expect(states).toBe('idle working done working interrupted');
  });

  test('an opening "idle" that comes after the first turn has begun does not end it', () => {
    const opening = [title(0.5, 'Claude Code'), title(1.2, '✳ Claude Code'), osc7501(1.3, 'state=idle')];
    const going = [osc7501(3, 'state=working'), title(3, '◐ Build')];
    const late = [...repeat(1, 5, spinning), ...opening, ...going].sort(([a], [b]) => a - b);
    expect(claude(late, osc7501(5, 'state=done'), end(5)).states).toBe('working done');
  });

  test('an approved tool that runs for 30 s with no hook is working as soon as the dialog closes', () => {
    const { states, changes } = claude(ASKING, title(5, '◐ Build'), repeat(5, 35, spinning), end(35));
    expect(states).toBe('idle working permission working done');
    expect(changes[3]?.t).toBeCloseTo(5, 1);
  });

  test('a question that arrives only as PreToolUse is one question', () => {
    const questions = [{ question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }];
    const ask = hook(2, 'PreToolUse', { tool_name: 'AskUserQuestion', tool_input: { questions } });
    const { states, changes } = claude(hook(1, 'UserPromptSubmit'), ask, hook(8, 'Notification'));
    expect(states).toBe('working question');
    expect(changes[1]?.detail).toMatchObject({
      text: 'Which colour? (Red · Blue)',
      options: ['Red', 'Blue'],
    });
  });

  test.each([
    [['● Overwrite it? [y/N]']],
    [['● Like this:', ...claudeDialog('rm -r x').map((line) => `  ${line}`)]],
  ])('an answer that quotes a dialog is done, by the screen alone', (answer) => {
    expect(claude(noTitles(noHooks(TURN)), finished(3, ...answer)).states).toBe('idle working done');
  });

  test('a spinner never seen before does not end a turn that a hook confirmed', () => {
    const strange = repeat(2, 60, (t, count) => title(t, `${'▖▘▝▗'[count % 4]} Build`));
    const { states, changes } = claude(TURN, draw(2, ['a screen that no rule knows']), strange, end(60));
    expect(states).toBe('idle working done');
    expect(changes[2]?.t).toBeGreaterThanOrEqual(60);
  });

  test.each([
    ['with', (events: CastEvent[]) => events],
    ['without', noHooks],
  ])('47 columns, a nine-line footer and no titles give unbroken work, %s hooks', (_, keep) => {
    const footer = Array.from({ length: 9 }, (_, line) => `  my status line ${line}`);
    const streaming = repeat(2, 40, (t, count) =>
      draw(
        t,
        claudeScreen(['❯ Build it', count % 20 ? `● ${'word '.repeat(count % 7)}` : '✻ Baking…'], footer),
      ),
    );
    const events = keep(noTitles([...TURN, ...streaming, ...end(50)]));
    const { states, changes } = play(claudeRules, events, { width: 47 });
    expect(states).toBe('idle working done');
    expect(changes[2]?.t).toBeGreaterThanOrEqual(50);
  });

  test.each([
    ['a subagent runs', { background_tasks: [{ type: 'subagent', status: 'running' }] }],
    ["a prompt is queued, or the user's own hook blocks it", {}],
  ])('Stop does not end the turn while %s', (_, fields) => {
    const { states, changes } = claude(TURN, hook(3, 'Stop', fields), repeat(2, 20, spinning), end(20));
    expect(states).toBe('idle working done');
    expect(changes[2]?.t).toBeGreaterThan(20);
  });

  test("another conversation's hooks change nothing", () => {
    const names = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'StopFailure', 'SessionEnd'];
    const nested = names.map((name, index) => hook(10 + index, name, { session_id: 'C', source: 'startup' }));
    expect(claude(TURN, end(3), nested)).toEqual(claude(TURN, end(3)));
  });

  test("Gemini's title asking for action, with no dialog, is still work", () => {
    const box = ['─'.repeat(40), '▄'.repeat(40), ' >   Type your message or @path', '▀'.repeat(40), ' ~/app'];
    const running = repeat(2, 90, (t) => draw(t, [` ⠋ Running (esc to cancel, ${Math.floor(t)}s)`, ...box]));
    const titles = [title(2, '✦  Working… (app)'), title(30, '✋  Action Required (app)')];
    const { states, known } = play(geminiRules, [draw(0.2, box), ...titles, ...running], { duration: 90 });
    expect(states).toBe('idle working');
    expect(known.current.detail).toBeNull();
  });

  test('when hooks never fire the other signals decide, and the explanation says so', () => {
    const events = [...ASKING, title(5, '◐ Build'), spinning(5), ...end(6)];
    const { states, known } = claude(noHooks(events));
    expect(states).toBe('idle working permission working done');
    expect(explain(known, 10_000).hooksSilent).toBe(true);
    expect(explain(claude(events).known, 10_000).hooksSilent).toBe(false);
  });
});

describe('no signal is trusted for ever', () => {
  test('a report of work that is never taken back gives way to a finished screen', () => {
    expect(claude(noTitles(noHooks(TURN)), osc7501(1, 'state=working'), finished(3)).states).toBe(
      'idle working done',
    );
  });

  test('a prompt that a hook of the user turns down does not leave the agent working', () => {
    expect(claude(READY, hook(1, 'UserPromptSubmit')).states).toBe('idle working idle');
  });

  test('a tool hook that arrives after the end starts no turn', () => {
    expect(claude(TURN, end(3), hook(3.5, 'PostToolUse'), hook(3.6, 'PermissionRequest')).states).toBe(
      'idle working done',
    );
  });

  test('a turn that starts and ends between two frames still gives a new result', () => {
    const flash: CastEvent = [10.1, 'o', title(0, '◐ Build')[2] + title(0, '✳ Build')[2]];
    const { states, changes } = claude(noHooks([...TURN, ...end(3)]), [10, 'i', '\r'], flash);
    expect(states).toBe('idle working done done');
    expect(changes[3]?.t).toBeCloseTo(10.1, 1);
  });

  test('five minutes of nothing but a spinner is quiet, and progress ends that', () => {
    const events = [...TURN, ...repeat(2, 320, spinning)];
    const verdictAt = (duration: number, ...more: CastEvent[]) =>
      verdictOf(play(claudeRules, [...events.filter(([t]) => t < duration), ...more], { duration }).known);
    expect(verdictAt(290)).toMatchObject({ state: 'working', quiet: false });
    expect(verdictAt(320)).toMatchObject({ state: 'working', quiet: true, needsYou: false });
    expect(verdictAt(320, hook(319, 'PostToolUse')).quiet).toBe(false);
  });

  test('an agent that is slow to start is starting while it draws nothing, and was never interrupted', () => {
    expect(claude(draw(40, claudeScreen([]))).changes).toMatchObject([{ state: 'idle', rule: 'prompt' }]);
    const loading = repeat(20, 30, (t) => draw(t, [`Loading ${t}`]));
    expect(claude(loading, draw(30, claudeScreen([]))).states).toBe('working idle');
    expect(claude(loading).states).toBe('working idle');
  });

  test('an exit needs you only in the middle of a turn', () => {
    expect(claude(TURN, [2, 'x', '137']).changes.at(-1)).toMatchObject({ state: 'exited', needsYou: true });
    expect(claude(TURN, end(3), [5, 'x', '0']).changes.at(-1)).toMatchObject({
      state: 'exited',
      needsYou: false,
    });
  });

  test('a lost terminal is paused, and so is one whose program ends after a halt', () => {
    const after = ({ known }, ...signals) =>
      verdictOf(
        signals.reduce((so, signal) => advance(claudeRules, so, signal, known.current.since + 1), known),
      );
    expect(after(claude(TURN), { type: 'exit', lost: true })).toMatchObject({
      state: 'paused',
      lastState: 'working',
      needsYou: true,
    });
    const halted = after(claude(TURN, end(3)), { type: 'halt', state: 'paused' }, { type: 'exit' });
    expect(halted).toMatchObject({ state: 'paused', lastState: 'done', needsYou: false });
  });
});

describe('dialogs', () => {
  const dialogs = (...events: CastEvent[]) =>
    claude(ASKING, events).changes.flatMap(({ detail }) => (detail?.dialog ? [detail] : []));

  test('one keeps its id through a redraw, a resize and a move of the selection', () => {
    const moved = claudeDialog('make').map((line) => line.replace('❯ 1', '  1').replace('  2.', '❯ 2.'));
    const redraw = [draw(3, []), draw(3.1, claudeDialog('make'))];
    expect(dialogs(...redraw, [4, 'r', '60x20'], [5, 'i', '\x1b[B'], draw(5.1, moved))).toHaveLength(1);
  });

  test.each([
    ['other words', 'make install'],
    ['the same words', 'make'],
  ])('the next, with %s and nothing drawn between, has a new id', (_, command) => {
    const [first, second, third] = dialogs([5, 'i', '\r'], draw(5.1, claudeDialog(command)));
    expect(second).toMatchObject({ command });
    expect(second?.dialog).not.toBe(first?.dialog);
    expect(third).toBeUndefined();
  });

  test('one loses its id as soon as a key may have answered it', () => {
    const { known } = play(claudeRules, [...ASKING, [5, 'i', '\r']], { duration: 5.01 });
    expect(known.current).toMatchObject({ state: 'permission', detail: { dialog: undefined } });
  });

  test('a hook that announces the next does not change what the open one asks', () => {
    const found = dialogs(hook(3, 'PermissionRequest', bash('make && rm -r /srv')));
    expect(found.map(({ command }) => command)).toEqual(['make']);
  });

  test('the hook gives the whole of a command that the screen cuts short', () => {
    const asking = [
      hook(2, 'PermissionRequest', bash('make\nmake install')),
      draw(2, claudeDialog('make install')),
    ];
    expect(claude(TURN, asking).changes.at(-1)?.detail).toMatchObject({
      text: 'Bash: make make install',
      command: 'make\nmake install',
      whole: true,
    });
  });

  test("a command is not whole if it may be another dialog's, or is one argument of an MCP tool", () => {
    const detailOf = (...asking: CastEvent[]) => claude(TURN, asking).changes.at(-1)?.detail;
    const alike = ['make a', 'make b'].map((command) => hook(2, 'PermissionRequest', bash(command)));
    expect(detailOf(...alike, draw(2, claudeDialog('make…')))).toMatchObject({ whole: undefined });
    expect(detailOf(...alike, draw(2, claudeDialog('make a')))).toMatchObject({ whole: true });
    const call = { tool_name: 'mcp__web__request', tool_input: { url: '/users', method: 'DELETE' } };
    expect(detailOf(hook(2, 'PermissionRequest', call))).toMatchObject({
      command: '/users',
      whole: undefined,
    });
  });

  test('one that is held back while the user types counts from then, as the kind that its hook names', () => {
    const waiting = [
      title(2, '✳ Build'),
      draw(2, claudeScreen(['❯ Build it', '  Waiting for permission…'], [], 'and')),
    ];
    const ask = hook(1.9, 'PreToolUse', { tool_name: 'AskUserQuestion' });
    expect(claude(noHooks(TURN), waiting).states).toBe('idle working permission');
    expect(claude(TURN, ask, waiting).states).toBe('idle working question');
    const opened = claude(
      TURN,
      osc7501(2, 'state=blocked:kind=permission'),
      waiting,
      draw(2.5, claudeDialog('make')),
    );
    expect(opened.changes.at(-1)).toMatchObject({ t: expect.closeTo(2.5, 1), rule: 'permission-dialog' });
  });

  test('one that opens late in the start-up is noticed, and its answer is no turn', () => {
    const box = ['▄'.repeat(40), ' >   Type your message or @path', '▀'.repeat(40)];
    const trust = [' ╭────────╮', ' │ Trust? │', ' │ ● 1. Y │', ' ╰────────╯'];
    const { states } = play(geminiRules, [
      draw(1, box),
      draw(4, trust),
      [6, 'i', '\r'],
      draw(6.1, ['Restarting']),
      draw(9, box),
    ]);
    expect(states).toBe('idle question starting idle');
  });
});

describe('the conversation', () => {
  test('follows /clear, and never a nested run', () => {
    const clear = hook(5, 'SessionStart', { session_id: 'B', source: 'clear', transcript_path: '/b' });
    const nested = ['startup', 'resume'].map((source) =>
      hook(7, 'SessionStart', { session_id: 'C', source }),
    );
    const late = hook(5.1, 'SessionEnd', { reason: 'clear' });
    expect(claude(TURN, end(3), clear, late, nested).known.conversation).toMatchObject({
      id: 'B',
      transcript: '/b',
    });
  });

  test('follows /resume, where the first conversation ends before the other starts', () => {
    const other = hook(5.1, 'SessionStart', { session_id: 'B', source: 'resume' });
    expect(claude(TURN, end(3), hook(5, 'SessionEnd'), other).known.conversation?.id).toBe('B');
  });

  test("follows Codex's /new with the next prompt that is typed, and no other", () => {
    const typed = (t: number): CastEvent[] => [
      draw(t - 0.5, ['› hello', '', '  model · ~/app']),
      [t, 'i', '\r'],
    ];
    const prompt = (t: number, id: string) => hook(t, 'UserPromptSubmit', { session_id: id });
    const first = [...typed(1), prompt(1.2, 'A'), prompt(2, 'C'), hook(3, 'Stop'), prompt(8, 'C')];
    expect(play(codexRules, first).known.conversation?.id).toBe('A');
    expect(play(codexRules, [...first, ...typed(20), prompt(20.2, 'B')]).known.conversation?.id).toBe('B');
  });
});

describe('any other program', () => {
  const printing = repeat(3, 6, (t): CastEvent => [t, 'o', `line ${t}\r\n`]);

  test('works while it prints, and its exit needs nobody', () => {
    const { states, changes } = play(StatusRules.parse({}), [
      [0.1, 'o', '$ '],
      ...printing,
      [20, 'o', 'bye'],
      [20, 'x', '0'],
    ]);
    expect(states).toBe('idle working idle working exited');
    expect(changes.at(-1)?.needsYou).toBe(false);
  });

  test('does not work because someone types or resizes it', () => {
    const typing = [...'hello'].flatMap((key, index): CastEvent[] => [
      [3 + index, 'i', key],
      [3.01 + index, 'o', key],
    ]);
    expect(play(StatusRules.parse({}), [[0.1, 'o', '$ '], ...typing, [9, 'r', '4x9']]).states).toBe('idle');
  });

  test('does not work because a restart finds more on its screen', () => {
    const rules = StatusRules.parse({});
    const { known } = play(rules, [[0.1, 'o', '$ ']]);
    const frame = { cols: 80, rows: 30, lines: ['$ ls'], dim: [], cursor: {}, title: '', reports: [] };
    const after = (late) => advance(rules, known, { type: 'frame', frame, late }, 1e6).current.state;
    expect([after(true), after(false)]).toEqual(['idle', 'working']);
  });

  test('is believed when it speaks OSC 7501', () => {
    const asking = osc7501(4, `state=blocked:kind=question:msg=${btoa('Go on?')}`);
    const { states, changes } = play(StatusRules.parse({}), [
      osc7501(1, 'state=working'),
      asking,
      ...printing,
      osc7501(9, 'state=done'),
    ]);
    expect(states).toBe('working question done');
    expect(changes[1]?.detail?.text).toBe('Go on?');
  });

  test('needs only a pattern for work and one for its dialog', () => {
    const screen = [
      { id: 'asks', state: 'permission', match: String.raw`Run (?<command>.+)\? \[y/n\]\z` },
      { id: 'busy', state: 'working', match: 'Thinking' },
    ];
    const events = [
      draw(0.1, ['>']),
      draw(3, ['Thinking']),
      draw(20, ['Run make? [y/n]']),
      draw(30, ['Thinking']),
      draw(40, ['>']),
    ];
    const { states, changes } = play(StatusRules.parse({ screen, ending: 'done' }), events);
    expect(states).toBe('idle working permission working done');
    expect(changes[2]?.detail?.command).toBe('make');
  });

  test('stays done when its rule for that holds only during a turn', () => {
    const screen = [
      { id: 'busy', state: 'working', match: 'Thinking' },
      { id: 'finished', state: 'done', match: '^>', during: ['working'] },
    ];
    const moved: CastEvent = [5.5, 'o', '\x1b[C'];
    const { states } = play(StatusRules.parse({ screen }), [draw(3, ['Thinking']), draw(5, ['>']), moved]);
    expect(states).toBe('idle working done');
  });
});
