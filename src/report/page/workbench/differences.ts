// How what made a result differs from what the server runs now, read from their signatures.
import { modelOfPart, signatureParts } from "../../origin.ts";

const MODELS: Record<string, string> = {
  summarizer: "the summarizer",
  lm: "the language model",
  other: "the third model",
  checker: "the checker",
};

/** Each request chooses the first two, and the last is the version. */
const UNREMARKABLE = ["methods", "allDecisions", "sumscope"];

/** A signature leaves these out where they are the checkpoint's own. */
const UNNAMED = { sourceLanguage: "by default", summaryLanguage: "by default" };

/** What a token's probability depends on. */
export const SCORING = ["summarizer", "preset", "prompt", "maxSourceTokens", ...Object.keys(UNNAMED)];

const BY_METHOD: Record<string, string[]> = {
  "input-gradient": ["layer"],
  "integrated-gradients": ["layer", "steps"],
  occlusion: ["occlude"],
};

export const settingsOfMethod = (method: string): string[] => [...SCORING, ...(BY_METHOD[method] ?? [])];

/** Such as "steps 32 (now 8)". Only what both signatures name is compared, and of that only `keys`, if they are given. */
export function differences(made: string, now: string, keys?: readonly string[]): string[] {
  const current = partsOf(now);
  return [...partsOf(made)].flatMap(([key, before]) => {
    const after = current.get(key);
    if (after === undefined || (keys ? !keys.includes(key) : UNREMARKABLE.includes(key))) return [];
    const changed = key in MODELS ? modelChange(before, after) : before !== after && [before, after];
    return changed ? `${MODELS[key] ?? key} ${changed[0]} (now ${changed[1]})` : [];
  });
}

function partsOf(signature: string): Map<string, string> {
  const parts = signatureParts(signature);
  // Without a prompt, it says nothing of how a summarizer reads.
  return parts.has("prompt") ? new Map([...Object.entries(UNNAMED), ...parts]) : parts;
}

/** The same weights may have moved. A model that the server has not yet looked up is known by its name alone. */
function modelChange(...models: string[]): string[] | false {
  const [before, after] = models.map(modelOfPart);
  const sameWeights = after.revision ? before.revision === after.revision : before.name === after.name;
  const sameConfig = !before.config || !after.config || before.config === after.config;
  if (sameWeights && sameConfig && before.precision === after.precision) return false;
  return before.name === after.name ? models : [before.name, after.name];
}
