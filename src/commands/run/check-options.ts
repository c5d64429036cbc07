import type { z } from "zod";
import { UsageError } from "../../errors.ts";

/** A job's options with their defaults filled in, or an error that names the first wrong one. */
export function checkOptions<Options>(schema: z.ZodType<Options>, options: unknown): Options {
  const { data, error } = schema.safeParse(options);
  if (error) throw new UsageError(`The option ${error.issues[0].path.join(".")} is wrong: ${error.issues[0].message}.`);
  return data;
}
