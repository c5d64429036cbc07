import { METHODS } from "../attribution/methods.ts";
import type { CanFrame } from "../models/capabilities.ts";
import { cutPoint } from "../scoring/tokens.ts";
import { splitSentences } from "../text/sentences.ts";
import type { Span } from "../text/span.ts";
import type { Document, Preset } from "./preset.ts";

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
