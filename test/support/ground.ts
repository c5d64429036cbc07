import { onTestFinished } from "vitest";
import { loadChecker } from "../../src/entailment/checker.ts";
import { seededRandom, shuffled } from "../../src/stats/random.ts";
import { tinyEncoder } from "./encoders.ts";
import { fixture } from "./process.ts";
import { tiny } from "./tiny.ts";

export const MODEL = ["--model", tiny("bart-summarizer"), "--threads", "1"];

/** The log-odds are -2, plus 3 for a word that the source lacks, plus 2 times the share of those in its sentence. */
export const RISK_V1 = fixture("ground", "risk-v1.json");

export const riskOf = (absent, share) => 1 / (1 + Math.exp(2 - 3 * absent - 2 * share));

const NOUNS = "ferry island boat market prize owner loaf shaft engineer passenger harbour baker".split(" ");

/** Five systems copy words of six sources, and invent more or fewer. The records go system by system. */
export function inventLabelled() {
  const random = seededRandom(0);
  const topics = Array.from({ length: 6 }, () => shuffled(NOUNS, random));
  return [0, 1, 2, 3, 4].flatMap((system) =>
    topics.map((nouns, topic) => {
      const invented = (system + topic) % 4;
      const words = shuffled([...nouns.slice(invented, 5), ...nouns.slice(7, 7 + invented)], random);
      const unsupported = words.map((word) => Number(nouns.indexOf(word) >= 7));
      const source = `${nouns.slice(0, 7).join(" ")}.`;
      return { system, topic, source, summary: words.join(" "), unsupported, human: { consistency: 5 - invented } };
    }),
  );
}

export const CHECKER = ["--checker", tinyEncoder("deberta"), "--threads", "1"];

/** A claim's log-odds are 2 if the source lacks one of its words, and else -2. Such a word's are 1, and another's -3. */
export const RISK_V2 = fixture("ground", "risk-v2.json");

/** For a comparison with Transformers. */
export const EXACT = { precision: "float32" };

/** A checker that is disposed when the current test ends. */
export async function openChecker(name = tinyEncoder("deberta"), options = {}) {
  const checker = await loadChecker(name, { threads: 1, ...options });
  onTestFinished(() => checker.dispose());
  return checker;
}
