// The work that the workbench asks of a loaded model.
import type { MethodName } from "../../attribution/methods.ts";
import { messageOf, option, SumscopeError } from "../../errors.ts";
import { attribute, planAttribution } from "../../explain/attribute.ts";
import type { Attributed } from "../../explain/explanation.ts";
import type { RiskCoefficients } from "../../grounding/risk.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask } from "../../observer.ts";
import { sourceOf } from "../../records/record.ts";
import type { TaskName, Tasks } from "../../report/workbench-api.ts";
import { type Explainer, explainRecord, givenSummary, prepareExplainer } from "../explain/explain.ts";
import type { ExplainOptions } from "../explain/options.ts";
import { summarizerGrounder } from "../ground/by-summarizer.ts";
import { type Grounder, groundRecord } from "../ground/grounder.ts";
import { announce } from "../run/estimate.ts";
import { summarize, warnIfCut } from "../summarize/summarize.ts";

export interface WorkbenchOptions extends ExplainOptions {
  /** For `ground`. By default, the ready ones for the model. */
  coefficients?: RiskCoefficients;
}

export interface Workbench {
  explainer: Explainer;
  /** Is made at its first use, since it may need a language model that explaining can do without. */
  grounder(observer: Observer): Promise<Grounder>;
}

export async function prepareWorkbench(model: Summarizer, options: WorkbenchOptions): Promise<Workbench> {
  const { coefficients, ...explainOptions } = options;
  const explainer = await prepareExplainer(model, explainOptions);
  let prepared: Grounder | undefined;
  async function grounder(observer: Observer): Promise<Grounder> {
    // `lm` is not passed on: it names the explanation's language model, and coefficients name their own.
    prepared ??= await summarizerGrounder(model, { ...explainer.settings.generation, coefficients, ...observer }).catch(
      (error: unknown) => {
        if (!(error instanceof SumscopeError)) throw error;
        throw new SumscopeError(
          `Support cannot be checked with ${model.name}. ${messageOf(error)} ` +
            `To use other coefficients, start serve with ${option("coefficients")}. Explaining still works.`,
        );
      },
    );
    return prepared;
  }
  return { explainer, grounder };
}

type Work<Name extends TaskName> = (
  workbench: Workbench,
  request: Tasks[Name]["request"],
  observer: Observer,
) => Promise<Tasks[Name]["result"]>;

/** Requests come checked, with the names of methods known. */
export const WORKBENCH_TASKS: { [Name in TaskName]: Work<Name> } = {
  async summarize({ explainer: { models, settings } }, { source }, observer) {
    const { source: _, ...result } = await summarize(
      models.summarizer,
      { source },
      { ...settings.generation, ...observer },
    );
    return result;
  },

  explain({ explainer }, request, observer) {
    const { methods = explainer.settings.methods, allDecisions = explainer.settings.allDecisions } = request;
    const settings = { ...explainer.settings, methods: [...new Set(methods as MethodName[])], allDecisions };
    return explainRecord({ ...explainer, settings }, { ...request }, observer);
  },

  /** The source may be empty, as it is when every sentence is struck out. */
  async probabilities({ explainer: { models, preset } }, request, observer) {
    const { frame } = preset.document(request.source);
    warnIfCut(frame, request.source, observer);
    const { text, tokens } = givenSummary(models.summarizer, { ...request });
    const query = { input: frame, summary: tokens.map(({ id }) => id), steps: [...tokens.keys()] };
    const [logProbs] = await preset.scorer(models.summarizer).logProbs([query], startTask(observer, "scoring"));
    const decisions = tokens.map(({ id, start, end }, i) => ({
      token: id,
      text: text.slice(start, end),
      start,
      end,
      p: Math.exp(logProbs[i]),
    }));
    return { truncated: frame.truncated, decisions };
  },

  async attribute({ explainer: { models, preset, settings } }, { decision: step, method, ...texts }, observer) {
    const document = preset.document(sourceOf(texts));
    const summary = givenSummary(models.summarizer, texts).tokens.map(({ id }) => id);
    if (step >= summary.length) {
      throw new SumscopeError(`There is no decision ${step}. The summary has ${summary.length}, counted from 0.`);
    }
    const subject = { model: preset.scorer(models.summarizer), preset, document, summary, ablations: [] };
    const result: Attributed = {};
    const target = { objective: [{ step, token: summary[step], weight: 1 }], result };
    const plan = planAttribution(subject, [target], { ...settings, methods: [method as MethodName] });
    await announce(models.summarizer, "Attribution", plan[0].operations, observer);
    await attribute(subject, plan, observer);
    return result;
  },

  async ground(workbench, request, observer) {
    sourceOf(request);
    const grounder = await workbench.grounder(observer);
    const { signature, notes = [] } = grounder.description;
    return { ...(await groundRecord(grounder, { ...request }, observer)), signature, notes };
  },
};
