import { Args } from '../oclif.ts';

export const task = Args.string({ description: "A task's id", required: true });
