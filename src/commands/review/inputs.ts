import { quietly } from "../../records/read.ts";
import { findLabel } from "../../records/record.ts";
import { readInput, type SystemInputs } from "../../records/systems.ts";
import { isLive } from "../../records/whole-input.ts";
import type { BatchOptions } from "../../runs/task.ts";
import { baselineIn } from "./sheet.ts";

/** Finds a missing file or a misspelt baseline before a model loads, if the inputs can be read twice. */
export async function checkInputs(
  inputs: SystemInputs,
  options: BatchOptions & { baseline?: string },
): Promise<SystemInputs> {
  if (isLive(inputs, options)) return inputs;
  const systems = new Set<string>();
  const reading = quietly({ ...options, textField: "summary" });
  for await (const entry of readInput(inputs, reading)) systems.add(findLabel(entry.record ?? entry, "system") ?? "");
  systems.delete("");
  baselineIn([...systems], options.baseline);
  return inputs;
}
