// What the workbench's page and its server say to each other. docs/report.md describes it.
import type { Coverage } from "../coverage/coverage.ts";
import type { Citation } from "../explain/citation/citations.ts";
import type { Attributed, Explanation } from "../explain/explanation.ts";
import type { Grounding } from "../grounding/grounding.ts";
import type { Span } from "../text/span.ts";

/** What a command would now be run with. A model that has not been looked up yet has an empty revision. */
export interface Description {
  signature: string;
  settings: object;
  models?: Record<string, { name: string; revision: string }>;
}

export type Descriptions = Record<"explain" | "ground" | "cover", Description>;

/** What the page knows of its server. Unlike the status, it never waits for a model to be looked up. */
export interface Setup extends Descriptions {
  methods: string[];
  /** What `explain` does unless a request says otherwise. */
  defaults: { methods: readonly string[]; allDecisions: boolean };
}

/** What made a result, as a run's manifest would say. */
export interface Signed {
  signature: string;
  /** Why it needs care, such as coefficients that were fitted for another model. */
  notes: string[];
}

export interface Texts {
  source: string;
  summary: string;
  /** The ids that the model wrote, since the text alone may be tokenized differently. */
  summaryTokens?: number[];
}

export interface Tasks {
  summarize: {
    request: { source: string };
    result: { summary: string; summaryTokens: number[]; truncated: boolean };
  };
  explain: {
    request: Partial<Texts> & { source: string; methods?: readonly string[]; allDecisions?: boolean };
    result: Explanation;
  };
  probabilities: {
    request: Texts & { sentences?: boolean };
    result: {
      truncated: boolean;
      decisions: (Span & { token: number; text: string; p: number })[];
      /** Those that the model saw, if they were asked for. */
      sentences?: Span[];
    };
  };
  attribute: {
    request: Texts & { decision: number; method: string };
    result: Attributed;
  };
  ground: {
    request: { source: string; summary?: string };
    /** It has `summaryTokens` if the model wrote the summary. */
    result: Grounding & Signed & { summaryTokens?: number[] };
  };
  cover: {
    request: { source?: string; summary: string; keyFacts?: string[]; references?: string[] };
    result: Coverage & Signed;
  };
  cite: {
    request: Texts & { method?: string };
    result: Signed & { sentences: Span[]; citations: Citation[] };
  };
}

export type TaskName = keyof Tasks;

/** What happens to a request before it ends. */
export type News =
  { ahead: number } | { progress: { task: string; share: number } } | { note: string } | { warning: string };

/** The signature stands beside the result, since most results have no field for it. */
export type Answer<Result> = Signed & { result: Result };

/** One line of a streamed answer. The last is a result or an error. */
export type AnswerLine<Result> = News | Answer<Result> | { error: string };

/** Whether a command's models have been found, and so have their revisions. */
export const isLookedUp = ({ models = {} }: Description): boolean =>
  Object.values(models).every(({ revision }) => revision !== "");
