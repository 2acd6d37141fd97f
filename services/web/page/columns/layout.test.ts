import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arranged, closed, columnOf, type Layout, moved, opened } from './layout.ts';

const sessions = (...ids: string[]) => ids.map((id) => ({ id, created: id }));
const keys = ({ columns }: Layout) => columns.map(({ key }) => key);

test('each session gets a terminal, oldest first, unless the user closed it', () => {
  const layout = closed(arranged(undefined, sessions('b', 'a')), 'terminal a');
  expect(keys(arranged(layout, sessions('c', 'b', 'a')))).toEqual(['terminal b', 'terminal c']);
  const reopened = opened(layout, columnOf('terminal', { session: 'a' }));
  expect(keys(arranged(reopened, sessions('a')))).toEqual(['terminal a']);
});

test('whatever is done, no column is doubled, no session is out of reach, and one column is active', () => {
  const id = fc.constantFrom('a', 'b', 'c');
  const column = fc.oneof(
    id.map((session) => columnOf('terminal', { session })),
    fc.constant(columnOf('editor')),
  );
  const step = fc.tuple(fc.nat(2), column, fc.integer({ min: -1, max: 5 }), fc.uniqueArray(id));
  const property = fc.property(fc.array(step), (steps) => {
    let layout = arranged(undefined, []);
    for (const [action, which, to, ids] of steps) {
      const next = [opened(layout, which), closed(layout, which.key), moved(layout, which.key, to)][action];
      layout = arranged(next, sessions(...ids));
      const shown = layout.columns.flatMap(({ params }) => params.session ?? []);
      expect([...shown, ...layout.closed].sort()).toEqual(ids.toSorted());
      expect(new Set(keys(layout)).size).toBe(layout.columns.length);
      expect(keys(layout).filter((key) => key === layout.active)).toHaveLength(
        Math.min(1, layout.columns.length),
      );
    }
  });
  fc.assert(property, { seed: 1 });
});
