import { Option } from "commander";
import { DEFAULT_ENCODER } from "../align/contextual/encoder.ts";
import { UsageError } from "../errors.ts";

export const encoderFlag = (): Option =>
  new Option("--encoder <name>", `the model of the method contextual (default: ${DEFAULT_ENCODER})`);

/** The encoder to load, if the methods need one. */
export function encoderFor(methods: readonly string[], given?: string): string | undefined {
  if (methods.includes("contextual")) return given ?? DEFAULT_ENCODER;
  if (given !== undefined) throw new UsageError("Only the method contextual reads --encoder. Add --method contextual.");
  return undefined;
}
