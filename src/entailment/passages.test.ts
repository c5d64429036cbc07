import { expect, test } from "vitest";
import { PassagePicker } from "./passages.ts";
import { indexSource } from "./source-index.ts";

const FILLER = Array.from({ length: 3000 }, (_, i) => `The market opened stall ${1000 + i} in the autumn.`).join(" ");

function pick(text, statement) {
  const source = indexSource(text);
  const picker = new PassagePicker(source, source.termsOf(statement), (i) => source.sentences[i].terms.length);
  picker.cover(60);
  return { source, picker, premise: source.premiseOf(picker.sentences) };
}

test("a claim that joins distant sentences gets both, and nothing between them", () => {
  const [first, last] = ["Seven divers were rescued on Sunday.", "Their trawler sank near Kelsay."];
  const { premise } = pick(`${first} ${FILLER} The wind rose. ${last}`, "7 divers were rescued when a trawler sank.");
  expect(premise).toBe(`${first} The wind rose. ${last}`);
});

test("a wide passage keeps to its budget, and has the sentence of a synonym", () => {
  const { source, picker } = pick(`${FILLER} Lunch is invoiced monthly. ${FILLER}`, "Meals are billed.");
  expect(picker.sentences).toEqual([]);
  const [term] = source.termsOf("invoiced");
  picker.widen(100, new Map([[picker.uncovered[1], [{ term, share: 0.6 }]]]));
  const premise = source.premiseOf(picker.sentences);
  expect(premise).toContain("Lunch is invoiced monthly.");
  expect(premise.split(" ").length).toBeLessThanOrEqual(100);
});

test.each([
  "Ilse: Hello.\nTom: We waited. I have booked the van.\nIlse: Good.",
  "[09:02] Ilse: Hello.\n[09:03] Tom: We waited. I have booked the van.",
  "**Ilse:** Hello.\n\n**Tom** (driver): We waited. I have booked the van.",
  "Ilse  00:02\nHello.\n\nTom  00:09\nWe waited. I have booked the van.",
  "From: Ilse\nTo: Tom\n\nHello.\n\nFrom: Tom <tom@example.org>\nSubject: Monday\n\nWe waited. I have booked the van.",
])("a sentence keeps its speaker in %j", (text) => {
  expect(pick(text, "The van was booked.").premise).toBe("Tom: Tom has booked the van.");
});

test("a table's row is read with its header, and a list's item with its lead-in", () => {
  expect(pick("| Shop | Staff |\n|--|--|\n| Leeds | 4 |\n| York | 9 |", "York has 9 staff.").premise).toBe(
    "Shop: York; Staff: 9.",
  );
  expect(pick("It does not cover:\n- fire\n- floods", "Floods are included.").premise).toBe(
    "It does not cover: floods.",
  );
});

test("speech without stops is cut into parts that hold all of it", () => {
  const text = "so we talked about the van ".repeat(200).trim();
  const { sentences } = indexSource(text);
  expect(Math.max(...sentences.map(({ start, end }) => end - start))).toBeLessThanOrEqual(480);
  expect(sentences.map(({ start, end }) => text.slice(start, end)).join(" ")).toBe(text);
});
