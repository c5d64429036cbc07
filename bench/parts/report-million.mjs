import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createScorer } from "../../dist/index.js";
import { readAllRecords } from "../../dist/records/all-records.js";
import { inRunFolder, timeReport } from "../report-support.mjs";

export const about = "writing the report of a million scored summaries";
export const needsData = true;

const RESULTS = 1_000_000;

export async function run({ data }) {
  const { score } = createScorer({ onWarning() {} });
  const records = await readAllRecords(join(data, "judgments", "realsumm.jsonl.gz"));
  const lines = records.map(({ source: _, ...record }) => `${JSON.stringify(score(record))}\n`).join("");
  await inRunFolder("score", (folder) => {
    for (let written = 0; written < RESULTS; written += records.length)
      appendFileSync(join(folder, "results.jsonl"), lines);
    console.log(`REALSumm's ${records.length} summaries, without their sources, repeated.`);
    timeReport(folder);
  });
}
