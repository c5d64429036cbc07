import type { Method } from "../attribution/method.ts";
import { METHODS, type MethodName } from "../attribution/methods.ts";
import type { CanFrame } from "../models/capabilities.ts";
import type { Frame, ModelInput } from "../models/frame.ts";
import type { GenerationOptions } from "../models/runtime/generation-settings.ts";
import type { Summarizer } from "../models/summarizer.ts";
import type { Configurations } from "../scoring/ablation.ts";
import type { Distribution } from "../scoring/distribution.ts";
import { cutPoint } from "../scoring/tokens.ts";
import type { VocabularyMap } from "../scoring/vocabulary.ts";
import { splitSentences } from "../text/sentences.ts";
import { type Span, spanAt } from "../text/span.ts";

/** A source as a preset gives it to the model. */
export interface Document {
  frame: Frame;
  sentences: Span[];
  /** The input that holds only these sentences, in this order. */
  excerpt(sentences: readonly number[]): ModelInput;
  /** The whole input with all but these sentences deleted. They are given in the source's order. */
  abridged(sentences: readonly number[]): ModelInput;
}

/** The choices on which the method as presented and the method as released differ. */
export interface Preset {
  /** A summarizer, starting its decoder as this preset does. */
  scorer(model: Summarizer): Summarizer;
  /** `sentences` are those of an earlier explanation, whose scores refer to them. */
  document(source: string, sentences?: Span[]): Document;
  /** As much of the input as generation and attribution see. */
  shorten(frame: Frame): Frame;
  generation: GenerationOptions;
  infilling?: Configurations["infilling"];
  /** Applied before distances and probes. Probes then follow the cleaned full distribution's top token. */
  clean?: (logProbs: Float32Array, mapping?: VocabularyMap) => Distribution;
  /** Whether a probe's prefix restarts at each sentence of the summary. */
  restartsProbes: boolean;
  /** Whether pairs are tried for any probed decision, or only for those in mode CT. */
  fusesAnyMode: boolean;
  /** Whether two-stage attribution takes any pair that is as good as the best sentence, and puts the best first. */
  ranksSentences: boolean;
  methods: Record<MethodName, Method>;
  defaults: { pairs: number | "all"; steps: number };
}

/** For each sentence, its tokens' positions in the input. A line break belongs to the sentence after it. */
export function positionsBySentence({ frame, sentences }: Pick<Document, "frame" | "sentences">): number[][] {
  const positions = sentences.map((): number[] => []);
  frame.offsets.forEach((offset, position) => {
    if (offset) positions[spanAt(sentences, offset.start)]?.push(position);
  });
  return positions;
}

/** The method as its authors present it: two models, their own distributions, and the checkpoint's own settings. */
export function plainPreset(model: CanFrame): Preset {
  return {
    scorer: (summarizer) => summarizer,
    document: (source, sentences = splitSentences(source)) => plainDocument(model, source, sentences),
    shorten: (frame) => frame,
    generation: {},
    restartsProbes: true,
    fusesAnyMode: false,
    ranksSentences: false,
    methods: METHODS,
    defaults: { pairs: 30, steps: 32 },
  };
}

function plainDocument(model: CanFrame, source: string, all: Span[]): Document {
  const frame = model.frame(source);
  const seen = cutPoint(frame) ?? source.length;
  const sentences = all
    .filter(({ start }) => start < seen)
    .map(({ start, end }) => ({ start, end: Math.min(end, seen) }));
  return {
    frame,
    sentences,
    excerpt: (chosen) => model.frame(chosen.map((i) => source.slice(sentences[i].start, sentences[i].end)).join("\n")),
    abridged: (kept) => model.frame(abridge(source.slice(0, seen), sentences, kept)),
  };
}

/** Two kept sentences are parted by the strongest break that lay between them, so paragraphs and documents stay apart. */
function abridge(text: string, sentences: readonly Span[], kept: readonly number[]): string {
  if (kept.length === 0) return "";
  const gaps = [...sentences, { start: text.length }].map(({ start }, i) => text.slice(sentences[i - 1]?.end, start));
  const lineBreaks = (gap: string): number => gap.split("\n").length;
  const parts = kept.map((i, place) => {
    const between = place === 0 ? [gaps[0]] : gaps.slice(kept[place - 1] + 1, i + 1);
    const gap = between.reduce((best, each) => (lineBreaks(each) >= lineBreaks(best) ? each : best));
    return gap + text.slice(sentences[i].start, sentences[i].end);
  });
  return parts.join("") + gaps[sentences.length];
}
