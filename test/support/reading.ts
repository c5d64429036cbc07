// For the tests of reading users' files.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readRecords } from "../../src/records/read.ts";
import { scratchFolder } from "./process.ts";

export async function entriesOf(input, options = {}) {
  const [entries, said] = [[], []];
  const say = (message) => said.push(message);
  for await (const { record, error, where } of readRecords(input, { onNote: say, onWarning: say, ...options })) {
    entries.push(record ?? `${where.split(/, |\//).at(-1)}: ${error.message}`);
  }
  return Object.defineProperty(entries, "said", { value: said.join("\n") });
}

export function folderOf(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    if (content !== undefined) writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const read = (name, content, options) => entriesOf(join(folderOf({ [name]: content }), name), options);
