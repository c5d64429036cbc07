import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { relative, sep } from "node:path";
import { kindOfPath, unreadable } from "./bytes.ts";
import { filesIn, inputFiles, isStream } from "./input-files.ts";
import type { Input, ReadOptions } from "./read.ts";
import { partsOf, SystemInputs } from "./systems.ts";

/** Identifies an input's content and how it is read, wherever it lies. A stream, which is read only once, has none. */
export async function digestOf(input: Input | SystemInputs, options: ReadOptions): Promise<string | undefined> {
  const digest = createHash("sha256");
  for (const part of partsOf(input)) {
    if (typeof part !== "string" || isStream(part, options)) return undefined;
    await addInput(digest, part, options);
  }
  if (input instanceof SystemInputs) digest.update(JSON.stringify(input.named.map(([system]) => system)));
  for (const path of [options.join ?? []].flat()) await addInput(digest, path, {});
  return digest.digest("hex");
}

/** Stored runs hold this digest, so what goes into it must never change for an input that they could read. */
async function addInput(digest: Hash, input: string, options: ReadOptions): Promise<void> {
  const { files, beside } = inputFiles(input, options);
  const paths = [...files, ...beside.flatMap(([, path]) => (kindOfPath(path) === "folder" ? filesIn(path) : path))];

  const names = kindOfPath(input) === "folder" ? files.map((path) => relative(input, path).replaceAll(sep, "/")) : [];
  const reading = [
    Object.entries(options.fields ?? {}).sort(),
    options.inputFormat,
    beside.map(([field]) => field),
    names,
  ];
  digest.update(JSON.stringify(reading));
  for (const path of paths) {
    try {
      for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) digest.update(chunk);
    } catch (error) {
      throw unreadable(path, error);
    }
    digest.update("\0");
  }
}
