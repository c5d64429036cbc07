// The work that the workbench asks of its models. Each task loads only those that it needs.
import type { MethodName } from "../../attribution/methods.ts";
import { SumscopeError } from "../../errors.ts";
import { attribute } from "../../explain/attribute.ts";
import { type CitationMethod, cite } from "../../explain/citation/cite.ts";
import type { Attributed } from "../../explain/explanation.ts";
import type { AblatedSummary } from "../../explain/probing.ts";
import type { Summary } from "../../explain/summary.ts";
import { type Observer, startTask } from "../../observer.ts";
import { sourceOf } from "../../records/record.ts";
import type { Answer, RequestOf, Signed, TaskName, TaskResults, Texts } from "../../report/workbench-api.ts";
import { identityOf, signatureOf } from "../../runs/manifest.ts";
import { createCoverer, describeCovering } from "../cover/cover.ts";
import { explainRecord, givenSummary } from "../explain/explain.ts";
import { checkExplainOptions } from "../explain/options.ts";
import { groundRecord } from "../ground/grounder.ts";
import { describeSummarizing, warnIfCut, writeSummary } from "../summarize/summarize.ts";
import type { Models, Scorer } from "./models.ts";

type Work<Name extends TaskName> = (
  models: Models,
  request: RequestOf<Name>,
  observer: Observer,
) => Promise<Answer<TaskResults[Name]>>;

/** Requests come checked, with the names of methods known. An empty source is refused before a model is loaded. */
export const WORKBENCH_TASKS: { [Name in TaskName]: Work<Name> } = {
  async summarize(models, request, observer) {
    const source = sourceOf(request);
    const { summarizer, settings } = await models.scorer();
    const result = await writeSummary(summarizer, { source }, { ...settings.generation, ...observer });
    return { result, signature: describeSummarizing(summarizer, settings.generation).signature, notes: [] };
  },

  async explain(models, request, observer) {
    sourceOf(request);
    const explainer = await models.explainer();
    const { methods = explainer.settings.methods, allDecisions = explainer.settings.allDecisions } = request;
    const settings = { ...explainer.settings, methods: [...new Set(methods as MethodName[])], allDecisions };
    const { models: used = {}, notes = [] } = explainer.description;
    const result = await explainRecord({ ...explainer, settings }, { ...request }, observer);
    return { result, signature: signatureOf("explain", used, settings), notes };
  },

  /** The source may be empty, as it is when every sentence is struck out. */
  async probabilities(models, request, observer) {
    const scorer = await models.scorer();
    const [{ model, document, summary: ids }, { text, tokens }] = subjectOf(scorer, request);
    const { frame, sentences } = document;
    warnIfCut(frame, request.source, observer);
    const query = { input: frame, summary: ids, steps: [...ids.keys()] };
    const [logProbs] = await model.logProbs([query], startTask(observer, "scoring"));
    const decisions = tokens.map(({ id, start, end }, i) => ({
      token: id,
      text: text.slice(start, end),
      start,
      end,
      p: Math.exp(logProbs[i]),
    }));
    const result = { truncated: frame.truncated, decisions, ...(request.sentences && { sentences }) };
    return { result, ...signed(scorer) };
  },

  async attribute(models, { decision: step, method, ...texts }, observer) {
    sourceOf(texts);
    const scorer = await models.scorer();
    const [subject] = subjectOf(scorer, texts);
    const { summary } = subject;
    if (step >= summary.length) {
      throw new SumscopeError(`There is no decision ${step}. The summary has ${summary.length}, counted from 0.`);
    }
    const result: Attributed = {};
    const target = { objective: [{ step, token: summary[step], weight: 1 }], result };
    const settings = { ...scorer.settings, methods: [method as MethodName] };
    await attribute(subject, [target], settings, observer);
    return { result, ...signed({ ...scorer, settings }) };
  },

  async cite(models, { method, ...texts }, observer) {
    sourceOf(texts);
    const scorer = await models.scorer();
    const [subject, summary] = subjectOf(scorer, texts);
    warnIfCut(subject.document.frame, texts.source, observer);
    const { citeMethod, citeAblations } = checkExplainOptions({ cite: true, citeMethod: method as CitationMethod });
    const settings = { ...scorer.settings, citeMethod, citeAblations };
    const { citations = [] } = await cite(subject, summary, settings, observer);
    return signedWithin({ sentences: subject.document.sentences, citations }, signed({ ...scorer, settings }));
  },

  async ground(models, request, observer) {
    sourceOf(request);
    const grounder = await models.grounder();
    const grounding = await groundRecord(grounder, { ...request }, observer);
    const { models: used = {}, settings, notes = [] } = grounder.description;
    const writer = request.summary === undefined && { summarizer: identityOf((await models.scorer()).summarizer) };
    const signature = signatureOf("ground", { ...used, ...writer }, settings);
    return signedWithin(grounding, { signature, notes });
  },

  async cover(models, request, observer) {
    const { source, keyFacts = [], references = [] } = request;
    if (![source, ...keyFacts, ...references].some((text) => text?.trim())) {
      throw new SumscopeError('There is nothing to take facts from. Give "keyFacts", "references" or a "source".');
    }
    const checker = await models.checker();
    const coverage = await createCoverer(checker, {})({ ...request }, observer);
    return signedWithin(coverage, { signature: describeCovering(checker).signature, notes: [] });
  },
};

function subjectOf({ summarizer, preset }: Scorer, texts: Texts): [AblatedSummary, Summary] {
  const document = preset.document(texts.source);
  const summary = givenSummary(summarizer, { ...texts });
  const ids = summary.tokens.map(({ id }) => id);
  return [{ model: preset.scorer(summarizer), preset, document, summary: ids, ablations: [] }, summary];
}

/** For the parts of explaining that need no language model. */
function signed({ summarizer, settings }: Scorer): Signed {
  return { signature: signatureOf("explain", { summarizer: identityOf(summarizer) }, settings), notes: [] };
}

/** For the results that have fields for it. */
function signedWithin<Result>(result: Result, maker: Signed): Answer<Result & Signed> {
  return { result: { ...result, ...maker }, ...maker };
}
