// An explanation for a person at a terminal. Colour only repeats what the labels say.
import { citationsOf, mostCited } from "../../explain/citation/citations.ts";
import type { Attributed, Decision, Explanation, Mode, Word } from "../../explain/explanation.ts";
import { MODES, type ModeCounts, type ModeTally, totalOf } from "../../explain/modes.ts";
import { topIndices } from "../../stats/describe.ts";
import {
  clipped,
  displayWidth,
  formatNumber,
  formatTable,
  oneLine,
  paint,
  paragraphs,
  type Style,
} from "../../terminal/format.ts";
import { type Span, spanAt } from "../../text/span.ts";
import { findWords, UNTAGGED } from "../../text/words.ts";

const LOOKS: Record<Mode, { style: Style; label: string; meaning: string }> = {
  LM: { style: "cyan", label: "LM", meaning: "any language model predicts much the same" },
  CT: {
    style: "yellow",
    label: "CT",
    meaning: "the source changes the prediction, for the word or against it (CT*: no one sentence makes it likely)",
  },
  PT: { style: "magenta", label: "PT", meaning: "learned in pre-training" },
  FT: { style: "green", label: "FT", meaning: "learned in fine-tuning" },
  mixed: { style: "dim", label: "~", meaning: "mixed: none of these is clear" },
};

const CONTENT_TAGS = new Set(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"]);
const SOURCE_WORDS_SHOWN = 3;
const CITATIONS_SHOWN = 3;

export function formatExplanation(explanation: Explanation, label: string): string {
  const { words, decisions, focus = [] } = explanation;
  const isTagged = words.some(({ pos }) => pos !== UNTAGGED && pos !== "PUNCT");
  const content = words.filter(({ pos }) => (isTagged ? CONTENT_TAGS.has(pos) : pos === UNTAGGED));
  const subjects = [
    ...content.map((word) => ({
      name: word.text,
      decision: decisions[word.decision],
      scores: decisions[word.decision],
    })),
    ...focus.map((part) => ({ name: `"${part.text}"${part.against ? `, not "${part.against}"` : ""}`, scores: part })),
  ];
  const sections = [
    paint("bold", oneLine(label)),
    labelledSummary(explanation),
    ...evidence(explanation, subjects),
    citationList(explanation),
  ];
  return `${paragraphs(sections)}\n`;
}

/** The summary, with each word's mode on the line beneath it. */
function labelledSummary({ words, decisions }: Explanation): string {
  const labelOf = (word: Word): string => (word.pos === "PUNCT" ? "" : modeLabel(decisions[word.decision]));
  const lines = [{ text: "", labels: "", width: 0 }];
  for (const [i, word] of words.entries()) {
    const [text, label] = [oneLine(word.text), labelOf(word)];
    const gap = words[i + 1]?.start === word.end ? 0 : 1;
    const width = Math.max(displayWidth(text) + gap, label ? label.length + 1 : 0);
    if (label && lines[lines.length - 1].width + width > columns() - 2) lines.push({ text: "", labels: "", width: 0 });
    const line = lines[lines.length - 1];
    line.text += (label ? paint(LOOKS[word.mode].style, text) : text) + " ".repeat(width - displayWidth(text));
    line.labels += (label && paint(LOOKS[word.mode].style, label)) + " ".repeat(width - label.length);
    line.width += width;
  }
  return lines.map(({ text, labels }) => `${text.trimEnd()}\n${labels.trimEnd()}`).join("\n");
}

function modeLabel({ mode, hard }: Decision): string {
  return LOOKS[mode].label + (hard ? "*" : "");
}

interface Subject {
  name: string;
  decision?: Decision;
  scores: Attributed;
}

/** A table of each subject's best sentence and source words, then the sentences that it cites. */
function evidence(explanation: Explanation, subjects: readonly Subject[]): string[] {
  if (subjects.length === 0) return [];
  const { source, sentences } = explanation;
  const methods = [...new Set(subjects.flatMap(({ scores }) => Object.keys(scores.attribution ?? {})))];
  const topWords = sourceWordPicker(explanation);
  const cited = new Set<number>();

  const rows = subjects.map(({ name, decision, scores }) => {
    const best = bestSentences(decision, scores);
    for (const sentence of best.sentences) cited.add(sentence);
    return [
      oneLine(name),
      decision ? modeLabel(decision) : "",
      decision ? [decision.p.full, decision.p.empty, decision.p.lm].map(probability).join(" ") : "",
      best.sentences.length > 0 ? `[${best.sentences.map((i) => i + 1).join("+")}] ${probability(best.p)}` : "",
      ...methods.map((method) => topWords(scores.attribution?.[method] ?? [])),
    ];
  });
  const header = ["Word", "Mode", "full none   LM", "Sentence", ...methods.map((method) => `Source words: ${method}`)];
  const quotes = [...cited]
    .sort((a, b) => a - b)
    .map((i) => clipped(`[${i + 1}] ${oneLine(source.slice(sentences[i].start, sentences[i].end))}`, 2 * columns()));
  return [formatTable([header, ...rows], header.length), quotes.join("\n")];
}

/** By probing, or else by the last method's sentence scores. */
function bestSentences(decision: Decision | undefined, scores: Attributed): { sentences: number[]; p?: number } {
  if (decision?.fusion) return decision.fusion;
  const probes = decision?.sentenceP;
  const sentences = topIndices(probes ?? Object.values(scores.sentenceAttribution ?? {}).at(-1) ?? [], 1);
  return { sentences, p: probes?.[sentences[0]] };
}

/** Each sentence of the summary, over the source sentences that it relied on most. */
function citationList(explanation: Explanation): string {
  const { source, summary, sentences } = explanation;
  const quote = (text: string, { start, end }: Span): string => oneLine(text.slice(start, end));
  const lines = (citationsOf(explanation) ?? []).flatMap((citation) => {
    const rows = mostCited(citation, CITATIONS_SHOWN).map((i) =>
      clipped(
        `${formatNumber(citation.scores[i], 2).padStart(8)}  [${i + 1}] ${quote(source, sentences[i])}`,
        2 * columns(),
      ),
    );
    return [
      quote(summary, citation),
      ...(rows.length > 0 ? rows : ["    No sentence of the source made it likelier."]),
    ];
  });
  const heading = "Citations: how many nats likelier each source sentence made each summary sentence";
  return lines.length > 0 ? [paint("bold", heading), ...lines].join("\n") : "";
}

/** Names the source words that hold the tokens of largest absolute score. */
function sourceWordPicker({ source, sourceTokens }: Explanation): (scores: readonly number[]) => string {
  const words = findWords(source.slice(0, Math.max(...sourceTokens.map(({ end }) => end ?? 0)) + 100));
  const wordOf = sourceTokens.map(({ start, end }) => {
    const word = start === null ? undefined : words[spanAt(words, start)];
    return word && word.start < Number(end) && word.end > Number(start)
      ? source.slice(word.start, word.end)
      : undefined;
  });
  return (scores) => {
    const ranked = [...scores.keys()]
      .filter((i) => scores[i] !== 0)
      .sort((a, b) => Math.abs(scores[b]) - Math.abs(scores[a]));
    return oneLine([...new Set(ranked.flatMap((i) => wordOf[i] ?? []))].slice(0, SOURCE_WORDS_SHOWN).join(", "));
  };
}

/** Mode shares by part of speech, and a key to everything printed. */
export function formatShares({ all, byPos }: ModeTally): string {
  const row = ([name, counts]: [string, ModeCounts]): string[] => [
    name,
    String(totalOf(counts)),
    ...MODES.map((mode) => `${Math.round((100 * counts[mode]) / (totalOf(counts) || 1))}%`),
  ];
  const byTag = byPos.size === 1 && byPos.has(UNTAGGED) ? [] : [...byPos];
  const commonestFirst = byTag.sort(([, a], [, b]) => totalOf(b) - totalOf(a));
  const key = MODES.map((mode) => `${paint(LOOKS[mode].style, LOOKS[mode].label.padEnd(3))}${LOOKS[mode].meaning}`);
  return [
    formatTable([["Part of speech", "Words", ...MODES], row(["All", all]), ...commonestFirst.map(row)]),
    "",
    ...key,
    "full, none, LM: the word's probability with the source, without it, and under the language model.",
    "Sentence: the one that best predicts the word by itself, or the pair that it fuses, and with what probability.",
  ].join("\n");
}

function probability(p: number | undefined): string {
  return p?.toFixed(2) ?? "";
}

function columns(): number {
  return Math.min(process.stdout.columns || 100, 120);
}
