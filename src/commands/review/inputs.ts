import { findLabel } from "../../records/fields.ts";
import { readInput, type SystemInputs } from "../../records/systems.ts";
import { type BatchOptions, isLive } from "../../runs/batch.ts";
import { baselineIn } from "./sheet.ts";

/** Finds a missing file or a misspelt baseline before a model loads, if the inputs can be read twice. */
export async function checkInputs(
  inputs: SystemInputs,
  options: BatchOptions & { baseline?: string },
): Promise<SystemInputs> {
  if (isLive(inputs, options)) return inputs;
  const systems = new Set<string>();
  const quietly = { ...options, textField: "summary", onNote: undefined, onWarning() {} };
  for await (const entry of readInput(inputs, quietly)) systems.add(findLabel(entry.record ?? entry, "system") ?? "");
  systems.delete("");
  baselineIn([...systems], options.baseline);
  return inputs;
}
