// The source of 1.cjs, kept for reading. Never rebuild that file: it stands for users' built output.
import { schemaOf, tool } from "toolshape";

interface Everything {
  /** Text. @minLength 1 @maxLength 3 @pattern ^[a/]+$ */
  text: string;
  /** @integer @minimum 0 @maximum 10 @exclusiveMinimum -1 @exclusiveMaximum 11 @multipleOf 2 @default 2 */
  count?: number;
  flag?: boolean | null;
  nothing?: null;
  anything?: unknown;
  banned?: never;
  choice?: "a" | "b";
  numbers?: 1 | 2;
  /** @minItems 1 @maxItems 2 */
  list?: (string | number)[];
  /** @uniqueItems */
  set?: string[];
  pair?: [string, number?];
  spread?: [string, ...number[], boolean];
  /** @format email */
  email?: string;
  at?: Date;
  counts?: Record<string, number>;
  open?: { /** @hidden */ token?: string; [key: string]: string | undefined };
  prefixed?: Record<`x-${string}`, number>;
  tagged?: { by: "a"; a: 1 } | { by: "b" };
  overlapping?: { id: number } | { id: number; note: string };
  next?: Everything;
}

/**
 * Echo it.
 * @title Echo
 * @readOnly
 */
export const echo = tool((input: Everything): Everything => input);
export const either = tool((input: { a: 1 } | { b: 2 }) => JSON.stringify(input));
export const dates = schemaOf<Date[]>();
