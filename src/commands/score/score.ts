// `score` with every metric at hand: for the library and `merge`. The CLI imports less.
import { join } from "node:path";
import { cleanRecord } from "../../quality/cleaning.ts";
import { rougeSettings } from "../../quality/rouge/settings.ts";
import type { Run } from "../../runs/open-run.ts";
import { saveStored } from "../../runs/write-whole.ts";
import { chooseMetrics, METRICS } from "../measure/metrics/table.ts";
import { type ScoredRecord, type ScoreOptions, type Scorer, scorerOf } from "../measure/scorer.ts";
import { type Corpus, type CorpusOptions, corpusOf } from "./corpus.ts";
import { figuresIn, type SignedCorpus } from "./task.ts";

/** Makes a scorer. Keep it for many records, since it remembers the stem of every word that it has met. */
export function createScorer(options: ScoreOptions = {}): Scorer {
  return scorerOf(options, chooseMetrics(options));
}

export function createCorpus(options: CorpusOptions = {}): Corpus {
  return corpusOf(options, METRICS);
}

/** Works out the means of a run that was merged, as its first shard's were. */
export async function saveMergedCorpus(run: Run, shard: Run): Promise<void> {
  const { baseline, statistic, ...drawing } = (shard.analysis("corpus") ?? {}) as Partial<SignedCorpus>;
  const corpus = createCorpus({ ...drawing, baseline: baseline ?? undefined });
  for await (const { value } of run.results()) {
    const record = cleanRecord(value as ScoredRecord, rougeSettings(run.manifest.settings)) as ScoredRecord;
    corpus.add(record, figuresIn(record, run.manifest.settings));
  }
  saveStored({ signature: run.manifest.signature, ...corpus.report(), statistic }, join(run.folder, "corpus.json"));
}
