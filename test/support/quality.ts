import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { seededRandom, shuffled } from "../../src/stats/random.ts";
import { fixture } from "./process.ts";

export const expected = (name) => JSON.parse(readFileSync(fixture("quality", `${name}.json`), "utf8"));

export const toLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

/** Compares numbers, or lists or objects of them, to within 1e-6. */
export function expectClose(actual, wanted) {
  const close = (value) => {
    if (typeof value === "number") return expect.closeTo(value, 6);
    if (Array.isArray(value)) return value.map(close);
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, close(each)]));
  };
  expect(actual).toEqual(close(wanted));
}

/**
 * An invented shared task. Each system has its own habit of covering new facts and of repeating old ones, and its
 * `responsiveness` rises with the first and falls with the second.
 */
export function inventTask({ systems = 12, topics = 8, update = false, seed = 0 } = {}) {
  const random = seededRandom(seed);
  const habits = Array.from({ length: systems }, () => ({ covers: random(), repeats: random() }));
  return Array.from({ length: topics }, (_, topic) => {
    const facts = (kind) => Array.from({ length: 8 }, (_, i) => [..."abcdef"].map((w) => `${kind}${i}${w}`).join(" "));
    const [fresh, old, padding] = ["new", "old", "pad"].map(facts);
    const some = (sentences, share) => sentences.filter(() => random() < share);
    const references = (sentences) => [0, 1, 2].map(() => shuffled(sentences, random).slice(0, 6).join("\n"));
    const shared = { references: references(fresh), ...(update && { priorReferences: references(old) }) };
    return habits.map(({ covers, repeats }, system) => {
      const [told, retold] = [some(fresh, covers), some(old, update ? repeats : 0)];
      const summary = shuffled([...told, ...retold, ...some(padding, random())], random).join("\n");
      const responsiveness = 3 + (told.length - 0.6 * retold.length) / 4 + 0.2 * random();
      const human = { responsiveness, pyramid: told.length / 8 + 0.1 * random(), linguisticQuality: 1 + 4 * random() };
      return { system: `s${system}`, topic: `t${seed}-${topic}`, summary, ...shared, human };
    });
  }).flat();
}
