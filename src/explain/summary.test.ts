import { expect, test } from "vitest";
import { restartedCues } from "./summary.ts";

/** Tokens are their own text, and "|" marks where one ends. */
function tokensOf(marked) {
  let end = 0;
  return marked.split("|").map((id) => {
    end += id.length;
    return { id, start: end - (id.trim() || id).length, end };
  });
}

/** Each later token as the prefix that it is given, and the token that stands for it. */
function cued(marked, alone) {
  const summary = { text: marked.replaceAll("|", ""), tokens: tokensOf(marked) };
  const tokenizer = { encode: (text) => tokensOf(alone[text] ?? text) };
  return restartedCues(summary, tokenizer).map(({ summary, at }) => `${summary.slice(0, at).join("")}[${summary[at]}]`);
}

test.each([
  ["It| rained|.", {}, []],
  ["Go|.| It| rain|ed|.| We| left", {}, ["[It]", "It[ rain]", "It rain[ed]", "It rained[.]", "[We]", "We[ left]"]],
  ["Go|.| Oban| won", { Oban: "O|ban" }, ["[O]", "Oban[ won]"]],
  ["Go|.| Mall|aig| won", { Mallaig: "M|all|aig" }, ["[M]", "Mall[aig]", "Mallaig[ won]"]],
  ["Go|.| M|ull| won", {}, ["[Mull]", "[Mull]", "Mull[ won]"]],
  ["Go|\n|We| left", {}, ["[We]", "[We]", "We[ left]"]],
])("a later sentence is cued as a summary of its own: %j", (marked, alone, expected) => {
  expect(cued(marked, alone)).toEqual(expected);
});
