// The run folder of a command whose results come from all its records at once.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { inputName } from "../records/bytes.ts";
import type { RunDescription } from "./manifest.ts";
import { openRunWriter } from "./run-folder.ts";
import { writeWhole } from "./write-whole.ts";

export interface WholeRun {
  input: string;
  records: readonly object[];
  description: RunDescription;
  results: object[];
  /** Further JSON files, by name. */
  files?: Record<string, object>;
}

/** The same run may be saved again, as after a crash. Any other is refused. */
export async function saveRun(folder: string, run: WholeRun, afterRun: () => Promise<unknown>): Promise<void> {
  const { input, records, description, results, files = {} } = run;
  const digest = createHash("sha256");
  for (const record of records) digest.update(JSON.stringify(record));
  const writer = await openRunWriter(folder, {
    input: inputName(input),
    inputDigest: digest.digest("hex"),
    ...description,
  });
  try {
    for (const [i, result] of results.entries()) await writer.put({ record: i + 1, where: input, result });
    for (const [name, value] of Object.entries(files))
      writeWhole(join(folder, name), `${JSON.stringify(value, null, 2)}\n`);
    await writer.finish({ records: records.length, results: results.length, errors: 0 });
    await afterRun();
  } finally {
    await writer.close();
  }
}
