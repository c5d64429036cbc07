import { METHODS } from "../attribution/methods.ts";
import type { CanFrame } from "../models/capabilities.ts";
import { cutPoint } from "../scoring/tokens.ts";
import { splitSentences } from "../text/sentences.ts";
import type { Document, Preset } from "./preset.ts";

/** The method as its authors present it: two models, their own distributions, and the checkpoint's own settings. */
export function plainPreset(model: CanFrame): Preset {
  return {
    scorer: (summarizer) => summarizer,
    document: (source) => plainDocument(model, source),
    shorten: (frame) => frame,
    generation: {},
    fusesAnyMode: false,
    ranksSentences: false,
    methods: METHODS,
    defaults: { pairs: 30, steps: 32 },
  };
}

function plainDocument(model: CanFrame, source: string): Document {
  const frame = model.frame(source);
  const seen = cutPoint(frame) ?? source.length;
  const sentences = splitSentences(source)
    .filter(({ start }) => start < seen)
    .map(({ start, end }) => ({ start, end: Math.min(end, seen) }));
  return {
    frame,
    sentences,
    excerpt: (chosen) => model.frame(chosen.map((i) => source.slice(sentences[i].start, sentences[i].end)).join("\n")),
  };
}
