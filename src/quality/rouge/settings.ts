import { UsageError } from "../../errors.ts";
import { PROFILES, type ProfileName } from "./profiles.ts";

/** Everything that a ROUGE score depends on, besides the texts. */
export interface RougeSettings {
  /** Whose numbers to give. The default, "sumscope", is "rouge155" for any script, on tidied texts. */
  profile: ProfileName;
  /** Default: on for "sumscope" and "rouge155", and off otherwise. */
  stem: boolean;
  /** Whether those two stem irregular forms by WordNet's table. Default true. */
  exceptions: boolean;
  removeStopwords: boolean;
  /** Cuts summaries and references alike. 0, the default, is no limit. */
  maxWords: number;
  maxBytes: number;
  /** Pool the references, or keep the best. Default: the profile's own. */
  multiReference: "average" | "best";
  /**
   * "lines" takes each line as a sentence. "paragraphs" also splits a paragraph that is all on one line, "auto" splits
   * every line, and "markers" splits at `<n>` and its like. Default: "paragraphs" for "sumscope", and else "lines".
   */
  sentences: (typeof SENTENCE_RULES)[number];
  /** Leave out blocks such as `<think>...</think>`. Default: only for "sumscope". */
  dropReasoning?: boolean;
  /** Average over the sets that leave out one reference each. Default false. */
  jackknife: boolean;
}

export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[];
export const MULTI_REFERENCE = ["average", "best"] as const;
export const SENTENCE_RULES = ["paragraphs", "lines", "auto", "markers"] as const;

/** Every profile but the default takes texts as they come, as other tools do, and warns of what will mislead. */
export const isLiteral = ({ profile = "sumscope" }: Partial<RougeSettings>): boolean => profile !== "sumscope";

/** Fills in the defaults, and refuses what makes no sense. */
export function rougeSettings(options: Partial<RougeSettings> = {}): RougeSettings {
  const { profile = "sumscope", maxWords = 0, maxBytes = 0 } = options;
  const tidies = !isLiteral(options);
  const { sentences = tidies ? "paragraphs" : "lines", dropReasoning = tidies } = options;
  const { defaults } = PROFILES[checkChoice("profile", profile, PROFILE_NAMES)];
  if (![maxWords, maxBytes].every((limit) => Number.isInteger(limit) && limit >= 0)) {
    throw new UsageError("A length limit must be a whole number. Give 0 for no limit.");
  }
  if (maxWords > 0 && maxBytes > 0) throw new UsageError("Give a limit in words or a limit in bytes, not both.");
  return {
    profile,
    stem: options.stem ?? defaults.stem,
    exceptions: options.exceptions ?? true,
    removeStopwords: options.removeStopwords ?? false,
    maxWords,
    maxBytes,
    multiReference: checkChoice("reference rule", options.multiReference ?? defaults.multiReference, MULTI_REFERENCE),
    sentences: checkChoice("sentence rule", sentences, SENTENCE_RULES),
    jackknife: options.jackknife ?? false,
    // Absent at a literal profile's default, as in the manifests and predictors that were written before it.
    ...((dropReasoning || tidies) && { dropReasoning }),
  };
}

function checkChoice<Choice extends string>(kind: string, value: Choice, choices: readonly Choice[]): Choice {
  if (choices.includes(value)) return value;
  throw new UsageError(`There is no ${kind} named "${value}". Choose from: ${choices.join(", ")}.`);
}

/** The settings on one line, to be quoted beside a score. */
export function rougeSignature(settings: RougeSettings): string {
  const { profile, stem, exceptions, removeStopwords, maxWords, maxBytes, multiReference } = settings;
  return [
    `profile:${profile}`,
    // Word boundaries come from the ICU library in Node, whose dictionaries change between versions.
    ["sumscope", "unicode"].includes(profile) && `icu:${process.versions.icu}`,
    `stem:${stem ? "yes" : "no"}`,
    stem && ["sumscope", "rouge155"].includes(profile) && !exceptions && "exceptions:no",
    `stopwords:${removeStopwords ? "removed" : "kept"}`,
    maxWords > 0 && `words:${maxWords}`,
    maxBytes > 0 && `bytes:${maxBytes}`,
    `references:${multiReference}`,
    settings.jackknife && "jackknife:yes",
    cleaningSignature(settings),
  ]
    .filter(Boolean)
    .join("|");
}

/** The part of it that holds for every metric. */
export function cleaningSignature(settings: RougeSettings): string {
  const dropped = [settings.dropReasoning && "reasoning", !isLiteral(settings) && "markers"].filter(Boolean);
  return [`sentences:${settings.sentences}`, ...dropped.map((what) => `${what}:dropped`)].join("|");
}
