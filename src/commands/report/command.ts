import { note } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { writeReport } from "./report.ts";

export const command = wholeCommand({
  about: "write the report of a run or a file of results: one page that works offline",
  arguments: { "<run>": "a run folder, or JSON Lines from a command or the workbench: FILE.jsonl gives FILE.html" },
  options: {},
  run: async (observer, input) => note(`Wrote ${await writeReport(input, observer)}`),
});
