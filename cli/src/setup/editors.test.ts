import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonEditor } from './json-editor.ts';
import { tomlEditor } from './toml-editor.ts';

const SERVER = {
  format: 'json',
  keys: ['servers', 'muster'],
  value: { command: 'm "$&"', args: ['mcp'], env: { A: 'é' } },
};
const HOOK = { format: 'json', keys: ['hooks', 'Pre'], list: true, value: { command: 'ours' } };

function insert(editor, text, addition) {
  const { at, ...made } = editor.add(text, addition);
  return { made: { ...addition, ...made }, text: text.slice(0, at) + made.inserted + text.slice(at) };
}

const others = fc.dictionary(
  fc.constantFrom('a', 'b', 'Stop'),
  fc.constantFrom(1, 'x', [], {}, { command: 'x' }),
);
const settings = fc.record(
  {
    model: fc.string(),
    servers: others,
    hooks: fc.record({ Pre: fc.array(others), Stop: others }, { requiredKeys: [] }),
  },
  { requiredKeys: [] },
);
const layout = fc.record({
  indent: fc.constantFrom('', '  ', '\t'),
  newline: fc.constantFrom('\n', '\r\n'),
  start: fc.constantFrom('', '\ufeff', ' '),
  end: fc.constantFrom('', '\n'),
});
const write = (value, { indent, newline, start, end }) =>
  (start + JSON.stringify(value, null, indent) + end).replaceAll('\n', newline);

test('an addition to JSON comes out byte for byte, and by its meaning once the file is rewritten', () => {
  const property = fc.property(
    settings,
    fc.constantFrom(SERVER, HOOK),
    layout,
    layout,
    (value, addition, first, second) => {
      const original = write(value, first);
      const { text, made } = insert(jsonEditor, original, addition);
      expect([original, text].map((each) => jsonEditor.find(each, addition))).toEqual(['absent', 'present']);
      expect(jsonEditor.remove(text, made)).toBe(original);
      const rewritten = write({ ...JSON.parse(text.trim()), later: true }, second);
      expect(JSON.parse(jsonEditor.remove(rewritten, made).trim())).toEqual({ ...value, later: true });
    },
  );
  fc.assert(property, { seed: 8, numRuns: 300 });
});

test.each(['', '\n', 'a = 1', '\ufeffa = 1\r\n', '[servers.theirs]\nb = 2\n# End'])(
  'TOML %j is given back',
  (original) => {
    const { text, made } = insert(tomlEditor, original, SERVER);
    expect(tomlEditor.find(text, SERVER)).toBe('present');
    expect(tomlEditor.remove(text, made)).toBe(original);
  },
);

test.each(['a = 1', '# End'])('a later TOML table keeps its heading after %j with no newline', (original) => {
  const { text, made } = insert(tomlEditor, original, SERVER);
  expect(tomlEditor.remove(`${text}[later]\nb = 2\n`, made)).toBe(`${original}\n[later]\nb = 2\n`);
});

test('a file of another shape is refused, with the reason', () => {
  expect(() => jsonEditor.add('{"hooks": {"Pre": {}}}', HOOK)).toThrow('"hooks.Pre" is not a list');
  expect(() => jsonEditor.add('{"servers": null}', SERVER)).toThrow('"servers" is not an object');
  expect(() => jsonEditor.find('[]', SERVER)).toThrow('not a JSON object');
  expect(() => tomlEditor.add('servers = {}', SERVER)).toThrow('takes no further table');
});
