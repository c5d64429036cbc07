// What the workbench's page and its server say to each other. docs/workbench.md describes it.
import type { Attributed, Explanation } from "../explain/explanation.ts";
import type { Grounding } from "../grounding/grounding.ts";
import type { Span } from "../text/span.ts";

export interface WorkbenchStatus {
  models: Record<string, { name: string; revision: string }>;
  signature: string;
  methods: string[];
  /** What `explain` does unless a request says otherwise. */
  defaults: { methods: readonly string[]; allDecisions: boolean };
  limits: { bodyBytes: number; queue: number };
}

export interface Texts {
  source: string;
  summary: string;
  /** The ids that the model wrote, since the text alone may be tokenized differently. */
  summaryTokens?: number[];
}

/** A grounding, with what a run's manifest would say of it. */
export interface Check extends Grounding {
  /** Present if the model wrote the summary. */
  summaryTokens?: number[];
  signature: string;
  /** Why the risks need care, such as coefficients that were fitted for another model. */
  notes: string[];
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
    request: Texts;
    result: { truncated: boolean; decisions: (Span & { token: number; text: string; p: number })[] };
  };
  attribute: {
    request: Texts & { decision: number; method: string };
    result: Attributed;
  };
  ground: {
    request: { source: string; summary?: string };
    result: Check;
  };
}

export type TaskName = keyof Tasks;

/** What happens to a request before it ends. */
export type News =
  { ahead: number } | { progress: { task: string; share: number } } | { note: string } | { warning: string };

/** One line of a streamed answer. The last is a result or an error. */
export type AnswerLine<Result> = News | { result: Result } | { error: string };
