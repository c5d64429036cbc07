import type { SystemTable } from "../../report/data.ts";
import type { ScoredRecord } from "../measure/scorer.ts";
import { type Content, onlyResult, type Results } from "../report/content.ts";
import { gatherSummaries } from "../report/summaries.ts";
import { createCorpus } from "./score.ts";

/** A folder has the means beside its results. A file holds either those means, or results to work them out from. */
export async function gather(run: Results): Promise<Content> {
  if (run.folder !== undefined) return gatherSummaries(run);
  const corpus = createCorpus();
  for await (const { value } of run.results()) {
    if (!(value as ScoredRecord).scores) return onlyResult<SystemTable>(run, ["systems"], (systems) => ({ systems }));
    corpus.add(value as ScoredRecord);
  }
  return gatherSummaries({ ...run, analysis: (name) => (name === "corpus" ? corpus.report() : undefined) });
}
