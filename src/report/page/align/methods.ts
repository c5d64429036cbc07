import type { AlignMethod } from "../../../align/alignment.ts";

/** The first two that a run has are shown side by side. */
export const ALIGN_METHODS: Record<AlignMethod, { title: string; help: string }> = {
  uam: { title: "UAM", help: "Which source word the alignment module accounts for at each step." },
  attention: { title: "Attention", help: "Where the decoder looked while it chose each word." },
  "shifted-attention": {
    title: "Shifted attention",
    help: "Where the decoder looked one step later, as it read each word back.",
  },
  "input-gradient": { title: "Input gradient", help: "How much each source word moves the word's probability." },
  combined: { title: "Combined", help: "Spelling, the other methods and the neighbouring words' links together." },
  contextual: { title: "Contextual", help: "How likely each link is, from an encoder's vectors for the two words." },
  "string-match": { title: "String match", help: "A baseline that links words that are spelt alike." },
};
