import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
} from 'jsonc-parser/lib/esm/main.js';
import { type Addition, type Editor, newlineOf } from './editor.ts';

const endOf = ({ offset, length }: Node): number => offset + length;
/** The parser's objects have no prototype. */
const valueOf = (node: Node): unknown => structuredClone(getNodeValue(node));
const isBlank = (text: string): boolean => text.trim() === '';

function treeOf(text: string, { format }: Addition): Node {
  const errors: ParseError[] = [];
  const options = { disallowComments: format === 'json', allowTrailingComma: format === 'jsonc' };
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, options);
  if (errors[0])
    throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length} is not valid JSON`);
  if (tree?.type !== 'object') throw new Error('it is not a JSON object');
  return tree;
}

/** The addition itself, or what stands in its place. */
function nodeOf(text: string, addition: Addition): Node | undefined {
  const node = isBlank(text) ? undefined : findNodeAtLocation(treeOf(text, addition), addition.keys);
  return addition.list
    ? node?.children?.find((each) => isDeepStrictEqual(valueOf(each), addition.value))
    : node;
}

/** What a text holds, or nothing if it is broken. */
function meaningOf(text: string, addition: Addition): unknown {
  try {
    return isBlank(text) ? null : valueOf(treeOf(text, addition));
  } catch {
    return undefined;
  }
}

/** Takes out a value with its key and one comma. */
function cut(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const { children: siblings = [], ...parent } = node.parent ?? node;
  const [before, after] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
  if (before) return text.slice(0, endOf(before)) + text.slice(endOf(node));
  if (after) return text.slice(0, node.offset) + text.slice(after.offset);
  return text.slice(0, parent.offset + 1) + text.slice(endOf(parent) - 1);
}

function nested(keys: string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

export const jsonEditor: Editor = {
  find(text, addition) {
    const node = nodeOf(text, addition);
    if (!node) return 'absent';
    return isDeepStrictEqual(valueOf(node), addition.value) ? 'present' : 'other';
  },

  add(text, addition) {
    const { keys, list } = addition;
    const leaf = list ? [addition.value] : addition.value;
    if (isBlank(text))
      return { at: text.length, inserted: `${JSON.stringify(nested(keys, leaf), null, 2)}\n`, found: -1 };

    const tree = treeOf(text, addition);
    const found = keys.filter((_, index) => findNodeAtLocation(tree, keys.slice(0, index + 1))).length;
    const holder = findNodeAtLocation(tree, keys.slice(0, found)) ?? tree;
    const [key, ...rest] = keys.slice(found);
    if (holder.type !== (key === undefined ? 'array' : 'object'))
      throw new Error(
        `"${keys.slice(0, found).join('.')}" is not ${key === undefined ? 'a list' : 'an object'}`,
      );

    const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const json = JSON.stringify(key === undefined ? addition.value : nested(rest, leaf), null, step);
    const entry = key === undefined ? json : `${JSON.stringify(key)}: ${json}`;
    const margin = newlineOf(text) + step.repeat(found);
    const lines = `\n${entry}`.replaceAll('\n', margin + step);
    const last = holder.children?.at(-1);
    return last
      ? { at: endOf(last), inserted: `,${lines}`, found }
      : { at: holder.offset + 1, inserted: lines + margin, found };
  },

  remove(text, made) {
    const node = nodeOf(text, made);
    let rest = node ? cut(text, node) : text;
    for (let depth = made.keys.length; depth > made.found; depth--) {
      const holder = findNodeAtLocation(treeOf(rest, made), made.keys.slice(0, depth));
      if (holder?.children?.length === 0) rest = depth === 0 ? '' : cut(rest, holder);
    }
    const exact = text.replace(made.inserted, '');
    return isDeepStrictEqual(meaningOf(exact, made), meaningOf(rest, made)) ? exact : rest;
  },
};
