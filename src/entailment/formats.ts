// How a checker takes a premise and a hypothesis, and what its logits mean.
import { option, SumscopeError } from "../errors.ts";
import type { CanClassify, EncodedTexts, InputToken } from "../models/capabilities.ts";

export const ROLES = ["entailment", "contradiction", "neither"] as const;

export type Role = (typeof ROLES)[number];

export interface Format {
  /** Of each logit. */
  roles: readonly Role[];
  encode(premise: string, hypothesis: string): EncodedTexts;
}

const LABELS: Record<Role, RegExp> = {
  entailment: /^(entail(ment|ed|s)|support(ed|s)|consistent)$/i,
  contradiction: /^(contradict(ion|ed|s)|refute[ds])$/i,
  neither:
    /^(neutral|(not|non)[_ -]?(entail(ment|ed)|supported)|unsupported|inconsistent|hallucinated|not[_ ]enough[_ ]info)$/i,
};

/** Nothing in these models' files tells their format, so they are known by name. Their second logit is for support. */
const PUBLISHED: [RegExp, (encoder: CanClassify, premise: string, hypothesis: string) => EncodedTexts][] = [
  [/FactCG/i, asQuestion],
  [/MiniCheck/i, asOneText],
];

/** Models disagree on the order of their labels, so a label such as LABEL_0 is never guessed at. */
export function formatOf(encoder: CanClassify): Format {
  const { name, labels } = encoder;
  // In a Hub cache, the model's name is two folders up.
  const ownName = name.replace(/[/\\]snapshots[/\\]\w+[/\\]?$/, "").match(/[^/\\]+(?=[/\\]*$)/)?.[0] ?? name;
  const published = labels.length === 2 && PUBLISHED.find(([pattern]) => pattern.test(ownName))?.[1];
  if (published) return { roles: ["neither", "entailment"], encode: (...texts) => published(encoder, ...texts) };

  const roles = labels.flatMap((label) => ROLES.find((role) => LABELS[role].test(label)) ?? []);
  const entailing = roles.filter((role) => role === "entailment").length;
  if (roles.length === labels.length && entailing === 1 && roles.length > 1) return { roles, encode: encoder.tokenize };
  const found = labels.length > 0 ? `its labels are ${labels.slice(0, 9).join(", ")}` : "it has no classification head";
  throw new SumscopeError(
    `${name} is no entailment model: ${found}. Give ${option("checker")} one that was trained on pairs of a premise ` +
      "and a hypothesis, and whose labels name entailment. A copy of FactCG or MiniCheck needs that word in its folder's name.",
  );
}

/** MiniCheck (Tang and others 2024): one sequence, with a single end token between the two texts. */
function asOneText(encoder: CanClassify, premise: string, hypothesis: string): EncodedTexts {
  const { ids, tokens, truncated } = encoder.tokenize(premise, hypothesis);
  const spare = ids.length - tokens.flat().length - 3;
  const kept = ids.toSpliced(tokens[0].length + 1, spare);
  const moved = tokens[1].map((token) => ({ ...token, position: token.position - spare }));
  return { ids: kept, types: kept.map(() => 0), tokens: [tokens[0], moved], truncated };
}

const QUESTION = [
  '\n\nChoose your answer: based on the paragraph above can we conclude that "',
  '"?\n\nOPTIONS:\n- Yes\n- No\nI think the answer is ',
];

/** FactCG (Lei and others 2025): one sequence, in the prompt that it was trained on. */
function asQuestion(encoder: CanClassify, premise: string, hypothesis: string): EncodedTexts {
  const { tokenizer, maxTokens } = encoder;
  const question = QUESTION.join(hypothesis);
  const room = maxTokens - 2 - tokenizer.encode(question).length;
  const shown = premise.slice(0, tokenizer.encode(premise)[Math.max(0, room)]?.start);
  const { ids, types, tokens } = encoder.tokenize(shown + question);
  const within = (from: number, { length }: string): InputToken[] =>
    tokens[0]
      .filter(({ start, end }) => end > from && start < from + length)
      .map((token) => ({ ...token, start: Math.max(0, token.start - from), end: Math.min(length, token.end - from) }));
  const own = [within(0, shown), within(shown.length + QUESTION[0].length, hypothesis)];
  return { ids, types, tokens: own, truncated: [shown !== premise, room < 0] };
}
