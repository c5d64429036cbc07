// The features that need the source, and perhaps a model, for `fit` and `score`.

import { option, UsageError } from "../../errors.ts";
import type { ScoredSummary } from "../../grounding/facts.ts";
import { isMeasured, modelFeatures, needsModel, needsOf } from "../../grounding/model-features.ts";
import { type Passage, readSummary, sourceReader } from "../../grounding/passage.ts";
import { sourceFeatures } from "../../grounding/source-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import type { Features } from "../../quality/features.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { coefficientsFor, mismatchOf } from "../ground/coefficients.ts";
import { type ModelScorer, prepareModelScorer, scoreRecords } from "../ground/model-scorer.ts";

/** Some features, with the language model and the risk weights by which they are to be worked out. */
export interface FeatureRequest extends Pick<Predictor, "risk"> {
  names: string[];
  lm?: string;
}

/** A request for new features, as opposed to a predictor's. The risk is by the model's ready coefficients. */
export async function requestFeatures(
  features: readonly string[],
  model: Summarizer | undefined,
  options: Observer & { lm?: string },
): Promise<FeatureRequest> {
  const names = features.filter(isMeasured);
  const needs = needsOf(names);
  if (needs.lm && options.lm === undefined)
    throw new UsageError(`These features need a language model. Name one with ${option("lm")}.`);
  const lm = needs.lm || names.some((name) => name.startsWith("model.mode")) ? options.lm : undefined;
  if (!model || !needs.risk) return { names, lm };
  const { intercept, weights, model: fitted } = await coefficientsFor(model);
  const mismatch = mismatchOf(fitted, model);
  if (mismatch) warn(options, `The coefficients behind model.risk and model.meanRisk were fitted for ${mismatch}.`);
  return { names, lm, risk: { intercept, weights } };
}

export interface FeatureExtractor extends Partial<Pick<ModelScorer, "models" | "identity">> {
  /** The features of each request. */
  extract(record: InputRecord, observer: Observer): Promise<Features[]>;
  extractAll(records: readonly InputRecord[], observer: Observer): Promise<Features[][]>;
}

/** The models are asked once for all the requests, and only what those need. */
export async function prepareExtractor(
  requests: readonly FeatureRequest[],
  model: Summarizer | undefined,
  options: Observer,
): Promise<FeatureExtractor> {
  const names = requests.flatMap((request) => request.names).filter(needsModel);
  if (!model || names.length === 0) {
    const read = sourceReader();
    const extract = async (record: InputRecord): Promise<Features[]> => {
      const source = await read(sourceOf(record));
      return fromSource(source, readSummary(summaryOf(record), source), requests);
    };
    async function extractAll(records: readonly InputRecord[]): Promise<Features[][]> {
      const rows: Features[][] = [];
      for (const record of records) rows.push(await extract(record));
      return rows;
    }
    return { extract, extractAll };
  }
  const lms = [...new Set(requests.flatMap(({ lm }) => lm ?? []))];
  if (lms.length > 1) {
    throw new UsageError(`One run takes one language model, but this needs ${lms.join(" and ")}. Score in two runs.`);
  }
  const scorer = await prepareModelScorer(model, { ...needsOf(names), lm: lms[0] }, options);
  const fill = (examined: ScoredSummary): Promise<Features[]> => {
    const own = fromSource(examined.source, examined.summary, requests);
    return Promise.all(
      requests.map(async (request, i) => ({
        ...own[i],
        ...(await modelFeatures(examined, request.names.filter(needsModel), request)),
      })),
    );
  };
  return {
    models: scorer.models,
    identity: scorer.identity,
    extract: async (record, observer) => fill(await scorer.score(sourceOf(record), summaryOf(record), observer)),
    extractAll: (records, observer) => scoreRecords(scorer, records, fill, observer),
  };
}

function fromSource(source: Passage, summary: Passage, requests: readonly FeatureRequest[]): Features[] {
  const all = Object.entries(sourceFeatures(source, summary));
  return requests.map(({ names }) => Object.fromEntries(all.filter(([name]) => names.includes(name))));
}
