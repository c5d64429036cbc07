import { type Designer, ofMargins } from "./design.ts";

/** The fall in log-probability when a sentence alone is deleted. */
export const leaveOneOut: Designer = (sentences) =>
  ofMargins(
    sentences,
    sentences.map((sentence) => ({ sentence, others: sentences.toSpliced(sentence, 1), weight: 1 })),
  );
