// Every command, in the order of the help. Nothing is imported until it is used, so that light commands start quickly.
import type { Run } from "../runs/open-run.ts";
import type { Content } from "./report/content.ts";
import type { BatchTask, Load } from "./run/task.ts";

interface Command {
  /** Its work on one record, if it works record by record. This is what a queue's worker runs. */
  task?(): Promise<{ createTask(load: Load, options: object): BatchTask<object> }>;
  /** What its report shows. Without this, a run's results are shown as summaries. */
  report?(): Promise<{ gather(run: Run): Promise<Content> }>;
}

/** By the name that a run's manifest records. Its first word names the file in `cli/` that defines the flags. */
export const COMMANDS: Partial<Record<string, Command>> = {
  explain: { task: () => import("./explain/task.ts"), report: () => import("./explain/report.ts") },
  summarize: { task: () => import("./summarize/task.ts") },
  faithfulness: {},
  trace: {},
  compare: { report: () => import("./compare/report.ts") },
  "align run": { task: () => import("./align/task.ts"), report: () => import("./align/report.ts") },
  "align eval": { report: () => import("./align/evaluate-report.ts") },
  ground: { task: () => import("./ground/task.ts"), report: () => import("./report/reviews.ts") },
  cover: { task: () => import("./cover/task.ts"), report: () => import("./report/reviews.ts") },
  score: { task: () => import("./score/score.ts") },
  rouge155: {},
  fit: { report: () => import("./fit/report.ts") },
  correlate: { report: () => import("./correlate/report.ts") },
  report: {},
  serve: {},
  export: {},
  merge: {},
  worker: {},
};
