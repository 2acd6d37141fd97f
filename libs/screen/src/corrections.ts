/**
 * Where xterm.js 6.0 differs from the terminals that viewers use, or can be made to hang or throw. Each
 * correction has a test, and can go when that test passes without it.
 */
import { textBefore } from './text.ts';
import type { Core, Link, Params, Pen } from './xterm.ts';

/** More than any screen has columns. */
const MAX_REPEATS = 2000;
/** Past this many hyperlinks the oldest turns into plain text, as does one with a longer address. */
const MAX_LINKS = 1000;
const MAX_LINK_LENGTH = 4096;

export function correct(core: Core): void {
  limitCounts(core);
  keepRowsScrolledUp(core);
  eraseSafely(core);
  moveWithinMargins(core);
  shareMarginsAndTabs(core);
  restoreWholePen(core);
  keepLatestLinks(core);
}

/** xterm.js loops as often as it is told, up to 2^31 times, and every terminal of the host would wait. */
function limitCounts({ _inputHandler: input, _bufferService: service }: Core): void {
  const limit = (finals: string, most: () => number): void => {
    for (const final of finals) {
      input.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, most());
        return false;
      });
    }
  };
  limit('LMT', () => service.rows);
  limit('IZ', () => service.cols);
  limit('b', () => MAX_REPEATS);
  // As in xterm, a cluster is not repeated. Copies of one that ends in a joiner would all pile into one cell.
  input.registerCsiHandler({ final: 'b' }, () => [...textBefore(service.buffer)].length > 1);
}

/** xterm.js drops the rows that `CSI S` moves off the top, and with them Codex's history. */
function keepRowsScrolledUp({ _inputHandler: input, _bufferService: service }: Core): void {
  input.registerCsiHandler({ final: 'S' }, ({ params }) => {
    const count = Math.min(params[0] || 1, service.buffer.scrollBottom - service.buffer.scrollTop + 1);
    for (let done = 0; done < count; done++) service.scroll(input._eraseAttrData());
    return true;
  });
}

/**
 * From the last column, `CSI 1 J` reaches for a wrong row, which at the bottom does not exist. `CSI 3 J`
 * moves the saved cursor.
 */
function eraseSafely({ _inputHandler: input, _bufferService: service }: Core): void {
  const erase = (params: Params): boolean => {
    const grid = service.buffer;
    if (params.params[0] === 3) grid.savedY -= grid.ybase;
    const { x } = grid;
    if (params.params[0] !== 1 || x < service.cols - 1) return false;
    grid.x = 0;
    input.eraseInDisplay(params);
    grid.x = x;
    return input.eraseInLine(params);
  };
  input.registerCsiHandler({ final: 'J' }, erase);
  input.registerCsiHandler({ prefix: '?', final: 'J' }, erase);
}

/** In origin mode, xterm.js adds the top margin to the row on every move. */
function moveWithinMargins({ _inputHandler: input, _bufferService: service }: Core): void {
  input._moveCursor = (cols, rows) => {
    input._restrictCursor();
    service.buffer.x += cols;
    service.buffer.y += rows;
    input._restrictCursor();
  };
  for (const final of 'G`') {
    input.registerCsiHandler({ final }, ({ params }) => {
      service.buffer.x = (params[0] || 1) - 1;
      input._restrictCursor();
      return true;
    });
  }
}

/** A terminal has one scroll region and one set of tab stops, not one for each screen. */
function shareMarginsAndTabs({ _bufferService: service }: Core): void {
  for (const name of ['activateAltBuffer', 'activateNormalBuffer'] as const) {
    const activate = service.buffers[name].bind(service.buffers);
    service.buffers[name] = (fill?: Pen) => {
      const { scrollTop, scrollBottom, tabs } = service.buffer;
      activate(fill);
      Object.assign(service.buffer, { scrollTop, scrollBottom, tabs: { ...tabs } });
    };
  }
}

/** After restoring the cursor, xterm.js forgets the character set at the next shift, and keeps a stale underline. */
function restoreWholePen({ _inputHandler: input, _charsetService: charsets }: Core): void {
  const restore = input.restoreCursor.bind(input);
  input.restoreCursor = () => {
    restore();
    charsets._charsets[charsets.glevel] = charsets.charset;
    const pen = input._curAttrData;
    pen.extended = Object.assign(pen.extended.clone(), { _ext: 0 });
    pen.updateExtended();
    return true;
  };
}

/** xterm.js ties a link to its rows, which slows every scroll, and forgets one that is still being written. */
function keepLatestLinks({ _oscLinkService: service }: Core): void {
  const links = new Map<number, Link>();
  const numbers = new Map<string, number>();
  let newest = 0;
  service.addLineToLink = () => undefined;
  service.getLinkData = (number) => links.get(number);
  service.registerLink = (link) => {
    const key = `${link.id};${link.uri}`;
    const known = key.length > MAX_LINK_LENGTH ? 0 : numbers.get(key);
    if (known !== undefined) return known;
    numbers.set(key, ++newest);
    links.set(newest, link);
    const oldest = links.get(newest - MAX_LINKS);
    if (oldest) numbers.delete(`${oldest.id};${oldest.uri}`);
    links.delete(newest - MAX_LINKS);
    return newest;
  };
}
