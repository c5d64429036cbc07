// The page's terms, each of which explains itself where it is used.
import type { ComponentChildren, VNode } from "preact";
import { useId, useState } from "preact/hooks";

/** A sentence of plain help for each term. */
export const GLOSSARY = {
  Mode: "What the model's prediction of a word rests on, judged by how it moves when the source or the fine-tuning is taken away.",
  LM: "Language model: the summarizer predicts much the same here without the source, and so does the pre-trained model.",
  CT: "Context: the source changes what the summarizer predicts here.",
  "CT-Hard":
    "The source changes what the summarizer predicts here, and no single sentence of it makes this word likely.",
  PT: "Pre-training bias: the pre-trained model predicts much the same here, though the summarizer without the source does not.",
  FT: "Fine-tuning bias: the summarizer predicts much the same here without the source, though the pre-trained model does not.",
  mixed: "The word lies between the regions of the map, so no one reason is clear.",
  "With the source": "The summarizer, reading the source and the summary so far.",
  "Without the source": "The same summarizer, reading only its prompt, if it has one, and the summary so far.",
  "Language model": "A pre-trained model that was never tuned to summarize, reading only the summary so far.",
  "Third model": "A summarizer tuned on other data, reading only the summary so far.",
  Distance:
    "How far a model's prediction is from the summarizer's with the source: 0 is the same, and 2 shares nothing.",
  Token:
    "A piece of text that the model reads or writes in one step; a word may take several, and has the mode of its first.",
  "Word probability":
    "The product of the probabilities of a word's tokens, which compares across tokenizers as one token's does not.",
  "Log ratio":
    "The logarithm of a word's probability under the second model over that under the first: each 0.7 doubles it.",
  Probe:
    "The probability of the chosen token when the model reads only this sentence; by default its summary restarts at the token's own sentence.",
  Citation:
    "How many nats likelier a source sentence made a summary sentence: the chosen one, or that of the chosen word.",
  "Fused pair": "Two sentences that together make a word much likelier than any one sentence does.",
  Attribution: "A score for each source token, saying how much it raised or lowered the chosen token's probability.",
  attention: "Where the decoder's last layer looked, averaged over heads; it is never negative.",
  "input-gradient": "How fast the token's log-probability would fall if a source token were faded out.",
  "integrated-gradients":
    "Each source token's share of the rise in log-probability from a blank source to the real one.",
  occlusion: "How much the token's probability falls when one source token is taken away.",
  lead: "A baseline that ranks source tokens by position, the earliest first.",
  random: "A baseline that ranks source tokens at random.",
  "Part of speech": "The word's Universal tag, such as NOUN, PROPN (a name), ADP (a preposition) or X (none is known).",
  "Cut off": "The source was longer than the model could read, so this part had no effect.",
  Risk: "From 0 to 1: the higher, the likelier a reader is to find the text unsupported by the source. It is a guide to what to check.",
  "Summary risk":
    "The risk of the summary's riskiest claim, raised a little by the others. Without a checker, the mean risk of the words in its riskiest sentence.",
  Verdict:
    "A claim is supported up to a risk of 0.5. Above that it is contradicted if the source seems to say otherwise, and else unsupported, which need not mean false.",
  Presence: "From 0 to 1: how surely the summary holds a fact. Below 0.5 the fact counts as left out.",
  Evidence:
    "The place in the source that bears most on a word: the same word, a related one, or else the closest sentence.",
  Faithfulness:
    "Whether the source content that a method ranks first is really what the model's prediction depends on.",
  Loss: "The negative logarithm of the written token's probability: 0 is certainty, and each 0.7 halves it.",
  Interval: "The range in which the figure would probably fall on another sample of the same kind.",
  p: "How often chance alone would give so large a difference from the baseline; two-sided and not corrected.",
  ROUGE: "The overlap of a summary with its references: rouge1 counts words, rouge2 pairs, and rougeL words in order.",
  bertscore: "How close in meaning the words of the summary and the best reference are, by a model's token vectors.",
  bleu: "From 0 to 100: how many of the summary's runs of one to four words the references have, with a penalty for brevity.",
  chrf: "From 0 to 100: the overlap with the best reference in runs of one to six characters, with more weight on recall.",
  support: "From 0 to 1: one less the risk that the summary says something that its source does not.",
  coverage: "From 0 to 1: the weighted share of the facts that matter that the summary holds.",
  Precision: "The share of the summary that the references also have.",
  Recall: "The share of the references that the summary also has.",
  F1: "The harmonic mean of precision and recall.",
  Correlation: "How closely a figure follows the human score, from −1 through 0 (not at all) to 1.",
  Level: "What is correlated: the means of systems, the summaries within each topic, or all summaries (global).",
  "Held out": "Predicted by a fit that saw neither the summary's system nor its topic.",
  UAM: "The unsupervised alignment module, which learns from the summaries alone which source word each step accounts for.",
  "Null step": "A step after the summary's end, at which UAM accounts for a source word that the summary left out.",
  Signature: "One line that names everything the results depend on, to quote beside them.",
} satisfies Record<string, string>;

export type TermName = keyof typeof GLOSSARY;

export const isTerm = (name: string): name is TermName => Object.hasOwn(GLOSSARY, name);

/**
 * Help with terms in it, written as `[mode]` or, where the words are not the term's name, as `[intervals](Interval)`.
 * Only the template's own text is read so, and never a value that is put into it.
 */
export function glossed(literals: TemplateStringsArray, ...values: ComponentChildren[]): ComponentChildren {
  return literals.map((literal, i) => {
    const pieces = literal.replace(/\s+/g, " ").split(/(\[.+?\](?:\(.+?\))?)/);
    return [pieces.map((piece, at) => (at % 2 === 0 ? piece : termOf(piece))), values[i]];
  });
}

function termOf(link: string): VNode {
  const [words, wanted = words] = link.match(/[^[\]()]+/g) as string[];
  const name = (Object.keys(GLOSSARY) as TermName[]).find((each) => each.toLowerCase() === wanted.toLowerCase());
  if (!name) throw new Error(`The glossary has no "${wanted}".`);
  return <Term name={name}>{words}</Term>;
}

const TIP_WIDTH = 300;

/** A term that explains itself when pointed at, focused or tapped. */
export function Term({ name, children }: { name: TermName; children?: ComponentChildren }): VNode {
  const id = useId();
  const [place, setPlace] = useState<{ left: string; top?: string; bottom?: string }>();
  const hide = (): void => setPlace(undefined);
  function show({ currentTarget }: { currentTarget: HTMLElement }): void {
    const { left, top, bottom } = currentTarget.getBoundingClientRect();
    const side = bottom < innerHeight / 2 ? { top: `${bottom + 6}px` } : { bottom: `${innerHeight - top + 6}px` };
    setPlace({ left: `${Math.max(8, Math.min(left, innerWidth - TIP_WIDTH - 24))}px`, ...side });
    addEventListener("scroll", hide, { once: true });
  }
  return (
    <>
      <button
        type="button"
        class="term"
        aria-describedby={id}
        onMouseEnter={show}
        onFocus={show}
        onClick={show}
        onMouseLeave={hide}
        onBlur={hide}
        onKeyDown={({ key }) => key === "Escape" && hide()}
      >
        {children ?? name}
      </button>
      <span id={id} role="tooltip" class="tip unsaved" hidden={!place} style={{ ...place, maxWidth: `${TIP_WIDTH}px` }}>
        {GLOSSARY[name]}
      </span>
    </>
  );
}
