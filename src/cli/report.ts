import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { concludeRun } from "../commands/run/conclude.ts";
import { note, observer } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description("write the report of a run or a file of results: one page that works offline")
    .argument(
      "<run>",
      "a folder that --out wrote, or JSON Lines from --json or the workbench: FILE.jsonl gives FILE.html",
    )
    .action(report);
}

/** Names a finished run's report, or its folder if it has none. */
export function noteRunFolder(folder: string): void {
  const path = join(folder, "report.html");
  note(`Wrote ${existsSync(path) ? path : folder}`);
}

/** For the end of a command that added to a folder. */
export async function refreshReport(folder: string): Promise<void> {
  if (await concludeRun(folder, observer())) noteRunFolder(folder);
}

async function report(input: string): Promise<void> {
  // Imported only now, so that commands without --out start no slower.
  const { writeReport } = await import("../commands/report/report.ts");
  note(`Wrote ${await writeReport(input, observer())}`);
}
