// What the files of predictors and of risk coefficients share.
import { z } from "zod";
import { forCaller, messageOf, option, SumscopeError } from "../errors.ts";
import { readTextFile } from "../records/text-file.ts";
import { writeWhole } from "./write-whole.ts";

const figure = z.number().nullable();
export const storedEstimate = z.object({ value: figure, low: figure, high: figure });
export const storedCount = z.int().nonnegative();

interface Format<Value> {
  name: string;
  /** The newest that can be read. */
  version: number;
  schema: z.ZodType<Value>;
  /** For messages: what such a file is, and the command that makes one. */
  what: string;
  maker: string;
}

export async function readStored<Value>(
  path: string,
  { name, version, schema, what, maker }: Format<Value>,
): Promise<Value> {
  const text = await readTextFile(path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const problem = messageOf(error).replace(/\s+/g, " ");
    throw new SumscopeError(`${path} is not valid JSON (${problem}). Name a file saved by sumscope ${maker}.`);
  }
  const saving = `sumscope ${maker}${forCaller({ library: "", cli: ` ${option("save")}` })}`;
  const own = z.object({ format: z.literal(name), formatVersion: z.int() }).safeParse(value).data?.formatVersion;
  if (own === undefined) throw new SumscopeError(`${path} is not ${what}. Make one with ${saving}.`);
  if (own > version) {
    throw new SumscopeError(`${path} has format version ${own}, which is newer than this Sumscope. Update it.`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new SumscopeError(`${path} is damaged at "${issue.path.join(".")}" (${issue.message}). Fit it again.`);
}

export function saveStored(value: object, path: string): void {
  writeWhole(path, `${JSON.stringify(value, null, 2)}\n`);
}
