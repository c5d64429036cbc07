// Files that Sumscope saved and a user may have edited: predictors, risk coefficients and verdicts.
import { z } from "zod";
import { messageOf, SumscopeError } from "../errors.ts";
import { readTextFile } from "./text.ts";

const figure = z.number().nullable();
export const storedEstimate = z.object({ value: figure, low: figure, high: figure });
export const storedCount = z.int().nonnegative();

interface Format<Value> {
  name: string;
  /** The newest that can be read. */
  version: number;
  schema: z.ZodType<Value>;
  /** For messages: what such a file is, and what saves one. */
  what: string;
  maker: string;
}

export async function readStored<Value>(path: string, format: Format<Value>): Promise<Value> {
  const { name, version, schema, what, maker } = format;
  const [text, advice] = [await readTextFile(path), `Name a file saved by ${maker}.`];
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new SumscopeError(`${path} is not valid JSON (${messageOf(error).replace(/\s+/g, " ")}). ${advice}`);
  }
  const own = z.object({ format: z.literal(name), formatVersion: z.int() }).safeParse(value).data?.formatVersion;
  if (own === undefined) throw new SumscopeError(`${path} is not ${what}. ${advice}`);
  if (own > version) {
    throw new SumscopeError(`${path} has format version ${own}, which is newer than this Sumscope. Update it.`);
  }
  return checked(schema, value, `${path} is damaged`, advice);
}

/** The value as the schema reads it, or an error that says where it is wrong. */
export function checked<Value>(schema: z.ZodType<Value>, value: unknown, problem: string, advice: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new SumscopeError(`${problem} at "${path.join(".")}" (${message}). ${advice}`);
}
