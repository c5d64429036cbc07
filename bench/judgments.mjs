// The open sets of human judgments.
import { join } from "node:path";
import { readAllRecords } from "../dist/records/all-records.js";

export const SETS = {
  summeval: "SummEval, judged by experts (Fabbri et al. 2021; MIT)",
  realsumm: "REALSumm, judged by crowd workers (Bhandari et al. 2020; CC BY 4.0)",
  newsroom: "Newsroom, judged by crowd workers (Grusky et al. 2018; Apache-2.0)",
};

export const readJudgments = (data, set) => readAllRecords(join(data, "judgments", `${set}.jsonl.gz`));

/** Where the part `predictors` leaves everything that it fitted. */
export const FITTED = new URL(".cache/predictors.json", import.meta.url);
