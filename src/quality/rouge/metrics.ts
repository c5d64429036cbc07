import { UsageError } from "../../errors.ts";
import { type Measure, ngrams, skipBigrams, UNION_LCS, weightedLcs } from "./measures.ts";
import { PROFILES, type Profile, type ProfileName } from "./profiles.ts";

const METRICS: [name: RegExp, create: (parts: string[], profile: Profile) => Measure][] = [
  [/^rouge([1-9])$/, ([n]) => ngrams(Number(n))],
  [/^rougeL$/, (_, profile) => profile.lcs],
  [/^rougeLsum$/, () => UNION_LCS],
  [/^rougeW$/, () => weightedLcs(1.2)],
  [/^rougeS(U?)(\d+|\*)?$/, ([unigrams, gap = "*"]) => skipBigrams(gap === "*" ? Infinity : Number(gap), !!unigrams)],
];

export const ROUGE_NAMES =
  "rouge1 to rouge9, rougeL, rougeLsum, rougeW, rougeS4 and rougeSU4 (or another gap, or no number for any gap)";

export const isRouge = (name: string): boolean => METRICS.some(([pattern]) => pattern.test(name));

export function measureNamed(name: string, profile: ProfileName): Measure {
  for (const [pattern, create] of METRICS) {
    const match = pattern.exec(name);
    if (match) return create(match.slice(1), PROFILES[profile]);
  }
  throw new UsageError(`There is no metric named "${name}". Choose from: ${ROUGE_NAMES}.`);
}
