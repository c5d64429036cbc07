// An entailment model: does a premise entail a hypothesis, contradict it, or neither?
import { option, SumscopeError } from "../errors.ts";
import type { CanClassify, EncodedTexts, EncoderOutput, Model } from "../models/capabilities.ts";
import type { LoadOptions } from "../models/load.ts";
import { loadEncoder } from "../models/load-encoder.ts";
import type { TextEncoder } from "../models/text-encoder.ts";
import { dot, sum } from "../stats/describe.ts";
import { rowOf } from "../tensor/array.ts";
import { isEnglish } from "../text/language.ts";
import type { Span } from "../text/span.ts";
import { lowerCase } from "../text/words.ts";

export const DEFAULT_CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";
export const MULTILINGUAL_CHECKER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7";

export type CheckerOptions = Omit<LoadOptions, "prompt" | "maxSourceTokens" | "sourceLanguage" | "summaryLanguage">;

export interface Checker extends Pick<Model, "name" | "revision" | "configDigest" | "precision"> {
  /** Frees the model. */
  dispose(): Promise<void>;
  /** @internal */
  readonly encoder: CanClassify;
  /** @internal */
  judge(pairs: readonly Pair[]): Promise<Judgment[]>;
}

export const isChecker = (model: object): model is Checker => "judge" in model;

export interface Pair {
  premise: string;
  hypothesis: string;
}

export interface Judgment {
  /** The log-odds that the premise does not entail the hypothesis. */
  doubt: number;
  /** If it does not, the probability that it contradicts it. 0 from a model that has no such label. */
  contradiction: number;
  /** Of the hypothesis. */
  tokens: JudgedToken[];
  /** Whether the model read less than the whole premise. */
  truncated: boolean;
}

export interface JudgedToken extends Span {
  /** [2 × width]: its states in a middle layer and in the last. */
  state: Float32Array;
  /** The cosine with the likest token of the premise, and where that ends. */
  similarity: number;
  likest: number;
}

type Role = "entailment" | "contradiction" | "neither";

const ROLES: [Role, RegExp][] = [
  ["entailment", /^(entail(ment|ed|s)|support(ed|s)|consistent)$/i],
  ["contradiction", /^(contradict(ion|ed|s)|refute[ds])$/i],
  [
    "neither",
    /^(neutral|(not|non)[_ -]?(entail(ment|ed)|supported)|unsupported|inconsistent|hallucinated|not[_ ]enough[_ ]info)$/i,
  ],
];

/** Loads an entailment model from a Hub id or a folder. */
export async function loadChecker(name = DEFAULT_CHECKER, options: CheckerOptions = {}): Promise<Checker> {
  const encoder = await loadEncoder(name, { ...options, maxSourceTokens: undefined });
  try {
    return checkerOf(encoder);
  } catch (error) {
    await encoder.dispose();
    throw error;
  }
}

export function checkerOf(encoder: TextEncoder): Checker {
  const { name, revision, configDigest, precision, dispose } = encoder;
  const roles = rolesOf(encoder);
  // Two thirds of the way up, a state holds most about a token's meaning. At the top, it holds the verdict on it.
  const layers = [Math.ceil((2 * encoder.layers) / 3), encoder.layers];
  return {
    name,
    revision,
    configDigest,
    precision,
    dispose,
    encoder,
    async judge(pairs) {
      const inputs = pairs.map(({ premise, hypothesis }) => {
        // A name is other tokens in other capitals, so a text that has lost them is compared in lower case.
        const cased = [premise, hypothesis].every((text) => /\p{Lu}/u.test(text));
        return cased
          ? encoder.tokenize(premise, hypothesis)
          : encoder.tokenize(lowerCase(premise), lowerCase(hypothesis));
      });
      const outputs = await encoder.run(inputs, { layers, logits: true });
      return outputs.map((output, i) => judgmentOf(inputs[i], output, roles));
    },
  };
}

/** Models disagree on the order of their labels, so a label such as LABEL_0 is never guessed at. */
function rolesOf({ name, labels }: CanClassify): Role[] {
  const roles = labels.flatMap((label) => ROLES.find(([, pattern]) => pattern.test(label))?.[0] ?? []);
  const entailing = roles.filter((role) => role === "entailment").length;
  if (roles.length === labels.length && entailing === 1 && roles.length > 1) return roles;
  const found = labels.length > 0 ? `its labels are ${labels.slice(0, 9).join(", ")}` : "it has no classification head";
  throw new SumscopeError(
    `${name} is no entailment model: ${found}. Give ${option("checker")} one whose config.json names entailment, ` +
      `neutral and contradiction, or entailment and not_entailment, under id2label.`,
  );
}

function judgmentOf(
  { tokens: [premise, hypothesis], truncated }: EncodedTexts,
  { logits, states: [middle, last] }: EncoderOutput,
  roles: readonly Role[],
): Judgment {
  const top = Math.max(...logits);
  const [entailment, contradiction, neither] = ROLES.map(([role]) =>
    sum(logits.map((logit, i) => (roles[i] === role ? Math.exp(logit - top) : 0))),
  );
  const withLength = ({ position }: { position: number }): [Float32Array, number] => {
    const state = rowOf(middle, position);
    return [state, Math.sqrt(dot(state, state))];
  };
  const others = premise.map(withLength);
  return {
    doubt: Math.log((contradiction + neither) / entailment),
    contradiction: contradiction / (contradiction + neither),
    truncated: truncated[0],
    tokens: hypothesis.map((token) => {
      const [state, length] = withLength(token);
      const cosines = others.map(([other, otherLength]) => dot(state, other) / (length * otherLength));
      const similarity = Math.max(-1, ...cosines);
      const likest = premise[cosines.indexOf(similarity)]?.end ?? 0;
      const both = new Float32Array(2 * state.length);
      both.set(state);
      both.set(rowOf(last, token.position), state.length);
      return { start: token.start, end: token.end, state: both, similarity, likest };
    }),
  };
}

/** The default checker's verdicts on another language would mean nothing. Any other is the user's choice, and is trusted. */
export function checkLanguage({ name }: Checker, ...texts: string[]): void {
  if (name !== DEFAULT_CHECKER || texts.every(isEnglish)) return;
  throw new SumscopeError(
    "The text does not seem to be English, the only language that the default checker knows. " +
      `Name one that knows its language, such as ${option("checker", MULTILINGUAL_CHECKER)}.`,
  );
}

/** An English vocabulary has few tokens with other letters. One of bytes has none, though they are spelt so. */
export function isMultilingual(model: Model): boolean {
  const { pieces, kind } = model.tokenizer;
  const foreign = pieces.filter((piece) => /(?![a-zA-Z])\p{L}/u.test(piece));
  return kind !== "byte-level" && foreign.length > 0.2 * pieces.length;
}
