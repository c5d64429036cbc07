// What a saved line must hold for the views to draw it. A stored result that they could not draw would stay broken.
import * as z from "zod/mini";
import { withOneProbe } from "../../../../records/one-probe.ts";
import { isObject } from "../../../../records/record.ts";
import type { ResultTable, Typed } from "./tables.ts";

export const SAVED_VERSION = 1;

const index = z.int().check(z.nonnegative());
const share = z.number().check(z.gte(0), z.lte(1));
const texts = z.optional(z.array(z.string()));
const span = { start: index, end: index };
const spans = z.array(z.object(span));
const some = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> => z.array(item).check(z.minLength(1));

const Added = z.partial(
  z.object({
    time: z.iso.datetime(),
    sent: index,
    edits: z.array(z.object({ sentence: index, text: z.string() })),
    scored: z.object({ p: z.array(z.number()), read: z.optional(spans) }),
  }),
);

const text = z.optional(z.string());
const shared = {
  source: z.string(),
  summary: z.string(),
  signature: text,
  coverSignature: text,
  notes: texts,
  workbench: z.optional(Added),
};

const Explanation = z.object({
  ...shared,
  truncated: z.boolean(),
  focus: z.nullish(z.array(z.object({ ...span, text: z.string() }))),
  sentences: spans,
  sourceTokens: z.array(z.object({ start: z.nullable(index), end: z.nullable(index) })),
  decisions: z.array(
    z.object({
      ...span,
      token: index,
      text: z.string(),
      p: z.object({ full: z.number() }),
      distance: z.object({ empty: z.number(), lm: z.number() }),
      alternatives: z.record(z.string(), z.array(z.object({ text: z.string(), p: z.number() }))),
      attribution: z.optional(z.record(z.string(), z.array(z.number()))),
      sentenceP: z.optional(z.array(z.number())),
    }),
  ),
  words: z.array(z.object({ ...span, text: z.string(), pos: z.string(), decision: index })),
});

const Grounding = z.object({
  ...shared,
  risk: share,
  words: some(z.object({ ...span, text: z.string(), risk: share, reason: z.string() })),
  keyFacts: texts,
  references: texts,
});

const Draft = z.object({
  source: text,
  summary: text,
  summaryTokens: z.optional(z.array(index)),
  keyFacts: text,
  reference: text,
  workbench: z.object({ version: z.literal(SAVED_VERSION), draft: z.literal(true) }),
});

/** The texts of a line that is a draft. */
export function checkDraft(line: unknown): Partial<Typed> | undefined {
  const { workbench, ...texts } = Draft.safeParse(line).data ?? {};
  return workbench && texts;
}

export interface Saved {
  table: ResultTable;
  result: object;
  workbench?: z.infer<typeof Added>;
}

/** Throws a reason that follows "it was left out, since". */
export function checkSaved(line: unknown): Saved {
  if (!isObject(line) || !("words" in line)) throw new Error("it is neither an explanation nor a check of support");
  const { workbench: added, ...result } = line;
  if (isObject(added) && Number(added.version) > SAVED_VERSION) throw new Error("a later Sumscope saved it");

  const isExplanation = "decisions" in line && !("risk" in line);
  const { data, error } = (isExplanation ? Explanation : Grounding).safeParse(line);
  if (!data) throw new Error(`its field "${error.issues[0].path.join(".")}" is missing or wrong`);
  const { summary, words, workbench } = data;
  if (words.some(({ start, end, text }) => summary.slice(start, end) !== text)) {
    throw new Error("its words do not lie at their offsets: its summary was changed, or they count code points");
  }
  if ("decisions" in data) {
    const { decisions, sentences } = data;
    if (data.words.some(({ decision }) => decision >= decisions.length)) throw new Error("a word has no decision");
    if (workbench?.edits?.some(({ sentence }) => sentence >= sentences.length))
      throw new Error("an edit has no sentence");
  }
  return { table: isExplanation ? "explanations" : "checks", result: withOneProbe(result), workbench };
}
