/**
 * The commands that scripts and prompts call again and again. They also have a bundle of their own, which is
 * read and checked in a fraction of the time that the whole takes.
 */
export const QUICK_COMMANDS = [
  'answer',
  'attach',
  'keys',
  'ls',
  'next',
  'notify',
  'read',
  'report',
  'send',
  'summary',
  'wait',
];

export const QUICK_BUNDLE = 'quick.cjs';
