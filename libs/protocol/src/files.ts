/** A workspace's files and dev servers, for the browser viewer. No path leads outside the workspace, by a link or otherwise. */
import * as z from 'zod';
import { Argument, Id, type Message, type Operation, Time } from './define.ts';
import { Folder } from './git.ts';

const OneWorkspace = z.object({ workspace: z.string().min(1).max(4096) });
/** From the top of the workspace, or absolute. */
const Inside = OneWorkspace.extend({ path: Argument.max(4096) });
const Query = Argument.min(1)
  .max(1000)
  .regex(/^[^\r\n]*$/, 'must be one line');

export const FolderEntry = z.object({ name: z.string(), kind: z.enum(['folder', 'file']) });
export type FolderEntry = z.infer<typeof FolderEntry>;

export const FileContent = z.object({
  /** Stands for the bytes. */
  version: z.string(),
  /** An image's media type, or null for text. */
  image: z.string().nullable(),
  /** The text with its byte-order mark and line ends, or the image in Base64. Null if it is still `known`. */
  content: z.string().nullable(),
});
export type FileContent = z.infer<typeof FileContent>;

export const FoundInFiles = z.object({
  /** The files whose paths hold the words, in that order. */
  paths: z.array(z.string()),
  matches: z.array(z.object({ path: z.string(), line: z.int(), text: z.string() })),
  truncated: z.boolean(),
});
export type FoundInFiles = z.infer<typeof FoundInFiles>;

export const ShownFile = z.object({ path: z.string(), line: z.int().nullable(), time: Time });
export type ShownFile = z.infer<typeof ShownFile>;

export const fileViews = {
  shown: {
    summary: 'For each workspace, the last ten files that `muster open` has shown',
    schema: z.object({ workspace: Id, files: z.array(ShownFile) }),
  },
} satisfies Record<string, Message>;

export const fileOperations = {
  'workspaces.folder': {
    summary: "One of a workspace's folders: its folders, then its files, up to 5,000",
    input: Inside,
    output: z.object({ entries: z.array(FolderEntry), total: z.int() }),
  },
  'workspaces.read': {
    summary: 'A text file or an image of a workspace, up to 5 MB. Other binary files are refused',
    input: Inside.extend({ known: z.string().max(100).optional() }),
    output: FileContent,
  },
  'workspaces.save': {
    summary:
      'Replace a text file if it is still at `version`, or with null make a new one. Else it is refused',
    input: Inside.extend({ text: z.string(), version: z.string().max(100).nullable() }),
    output: z.object({ version: z.string() }),
  },
  'workspaces.search': {
    summary:
      "Find text, in any letter case, in the names and lines of a workspace's files that are not ignored",
    input: OneWorkspace.extend({ text: Query }),
    output: FoundInFiles,
  },
  'workspaces.show': {
    summary: "Have the browser viewer open a file in its workspace's editor, without taking the keyboard",
    input: z.object({ path: Folder, line: z.int().min(1).optional() }),
    output: ShownFile.extend({ workspace: Id, name: z.string() }),
  },
  'workspaces.servers': {
    summary: "Those of a workspace's ports on which something listens",
    input: OneWorkspace,
    output: z.array(z.int()),
  },
  'git.search': {
    summary: 'What `workspaces.search` finds, in any folder. It follows no link',
    input: z.object({ path: Folder, text: Query }),
    output: FoundInFiles,
  },
} satisfies Record<string, Operation>;
