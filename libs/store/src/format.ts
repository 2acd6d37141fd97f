import { describeIssue } from '@muster/protocol/define';
import type * as z from 'zod';
import type { Format } from './json.ts';

type Migration = (fields: Record<string, unknown>) => Record<string, unknown>;

/** A format checked by a schema. It starts at version 1, and each migration leads to the next version. */
export function defineFormat<T>(schema: z.ZodType<T>, migrations: Migration[] = []): Format<T> {
  return {
    version: migrations.length + 1,
    parse(fields, version) {
      const current = migrations.slice(version - 1).reduce((old, migrate) => migrate(old), fields);
      const result = schema.safeParse(current);
      if (!result.success) throw new Error(describeIssue(result.error));
      return result.data;
    },
  };
}
