// What the workbench's page and its server say to each other. docs/report.md describes it.
import { z } from "zod";
import { METHODS } from "../attribution/methods.ts";
import type { Coverage } from "../coverage/coverage.ts";
import type { Citation } from "../explain/citation/citations.ts";
import { CITATION_METHODS } from "../explain/citation/cite.ts";
import type { Alternative, Attributed, Explanation } from "../explain/explanation.ts";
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
  /** Those of attribution that its summarizer allows. */
  methods: string[];
  /** What `explain` does unless a request says otherwise. */
  defaults: { methods: string[]; allDecisions: boolean };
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

const method = z.enum(Object.keys(METHODS));
const index = z.int().nonnegative();
const [text, texts] = [z.string(), z.array(z.string())];
const subject = { source: text, summary: text, summaryTokens: z.array(index).optional() };

/** The page takes only their types. */
export const REQUESTS = {
  summarize: z.strictObject({ source: text }),
  explain: z.strictObject({
    ...subject,
    summary: text.optional(),
    methods: z.array(method).optional(),
    allDecisions: z.boolean().optional(),
  }),
  probabilities: z.strictObject({ ...subject, sentences: z.boolean().optional() }),
  attribute: z.strictObject({ ...subject, decision: index, method }),
  ground: z.strictObject({ source: text, summary: text.optional() }),
  cover: z.strictObject({
    source: text.optional(),
    summary: text,
    keyFacts: texts.optional(),
    references: texts.optional(),
  }),
  cite: z.strictObject({ ...subject, method: z.enum(Object.keys(CITATION_METHODS)).optional() }),
};

export type TaskName = keyof typeof REQUESTS;

export type RequestOf<Name extends TaskName> = z.infer<(typeof REQUESTS)[Name]>;

export interface TaskResults {
  summarize: { summary: string; summaryTokens: number[]; truncated: boolean };
  explain: Explanation;
  /** `sentences` are those that the model saw, if they were asked for. */
  probabilities: { truncated: boolean; decisions: (Span & Alternative)[]; sentences?: Span[] };
  attribute: Attributed;
  /** It has `summaryTokens` if the model wrote the summary. */
  ground: Grounding & Signed & { summaryTokens?: number[] };
  cover: Coverage & Signed;
  cite: Signed & { sentences: Span[]; citations: Citation[] };
}

/** What happens to a request before it ends. */
export type News =
  { ahead: number } | { progress: { task: string; share: number } } | { note: string } | { warning: string };

export type OnNews = (news: News) => void;

/** The signature stands beside the result, since most results have no field for it. */
export type Answer<Result> = Signed & { result: Result };

/** One line of a streamed answer. The last is a result or an error. */
export type AnswerLine<Result> = News | Answer<Result> | { error: string };

/** Whether a command's models have been found, and so have their revisions. */
export const isLookedUp = ({ models = {} }: Description): boolean =>
  Object.values(models).every(({ revision }) => revision !== "");
