import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { TrainingHistory } from "../../align/history.ts";
import type { PageData } from "../../report/data.ts";
import { readJson } from "../../runs/open-run.ts";

/** Training writes a model's folder, which has no manifest. */
export function isModelFolder(folder: string): boolean {
  return existsSync(join(folder, "history.json")) && !existsSync(join(folder, "manifest.json"));
}

export function trainingPage(folder: string): PageData {
  const [training, settings] = ["history.json", "config.json"].map((name) => readJson(join(folder, name)));
  const history = training as TrainingHistory;
  const cautions =
    history.status === "paused" ? ["This training is unfinished: it was paused, and can be resumed."] : [];
  const run = { title: basename(resolve(folder)), command: "align train", settings: settings as object, cautions };
  return { run, training: history };
}
