import { expect, test } from "vitest";
import { referenceFacts, sourceFacts } from "./facts.ts";

const textsOf = (facts) => facts.map(({ text }) => text);

test.each([
  [
    "Volunteers rebuilt the wall in June with granite.",
    [
      "Volunteers rebuilt the wall.",
      "Volunteers rebuilt the wall in June.",
      "Volunteers rebuilt the wall in June with granite.",
    ],
  ],
  ["A man was charged with theft after a van hit a wall.", ["A man was charged with theft.", "A van hit a wall."]],
  ["The board met in May and approved the plan.", ["The board met in May.", "The board approved the plan."]],
  ["The ferry has sunk, police have said.", ["The ferry has sunk."]],
  ["The ferry has sunk, Ilse Brandvold said.", ["The ferry has sunk.", "The ferry has sunk, Ilse Brandvold said."]],
  ["The cut needed 50 to 60 stitches.", ["The cut needed 50 to 60 stitches."]],
  ["A farmer from Holm has won the prize.", ["A farmer from Holm has won the prize."]],
  [
    "The storm hit the coast, forcing families to flee.",
    ["The storm hit the coast.", "The storm hit the coast, forcing families to flee."],
  ],
  ["## Summary\n- The **ferry** has sunk.\n\nLet me know if you need more!", ["The ferry has sunk."]],
  [
    "Die Fähre ist am Montag gesunken, und das Dorf ist in Sorge.",
    ["Die Fähre ist am Montag gesunken, und das Dorf ist in Sorge."],
  ],
  ["Staff shall not send data outside Europe.", ["Staff shall not send data outside Europe."]],
  ["The mill will close in May if it floods.", ["The mill will close in May if it floods."]],
  ["The firm denied that it lied and bribed officials.", ["The firm denied that it lied and bribed officials."]],
  ["...", []],
])("the facts of %j", async (reference, expected) => {
  expect(textsOf(await referenceFacts([reference]))).toEqual(expected);
});

test("a fact counts once for each reference that has it, in any order", async () => {
  const references = [
    "The library will close in March. A van will serve readers.",
    "Staff will move away. The town library will close in March.",
    "The library will close in March. The library will close in March.",
  ];
  const facts = await referenceFacts(references);
  const weightsOf = (own) => Object.fromEntries(own.map(({ text, weight }) => [text, weight]));
  const once = weightsOf(await referenceFacts([references[0], "Staff will move away."]));
  const closes = "The library will close in March.";
  expect(weightsOf(facts)).toEqual({ ...once, [closes]: 3 * once[closes] });
  expect(await referenceFacts(references.toReversed())).toEqual(facts);
});

test.each([
  "The library will not close in March.",
  "The library will close in April.",
  "The museum will close in March.",
])("%j is not merged with a fact that it resembles", async (other) => {
  expect(await referenceFacts(["The library will close in March.", other])).toHaveLength(2);
});

test("of a source's facts, those on its subject weigh most, and a long one has few enough to read", async () => {
  const filler = Array.from({ length: 300 }, (_, i) => `They had ${i + 1000}.`).join(" ");
  const subject = "The island ferry has a cracked hull. Divers saw the cracked hull of the island ferry.";
  const short = await sourceFacts(`Gulls ate stale bread. ${subject}`);
  expect(short.toSorted((a, b) => a.weight - b.weight)[0].text).toBe("Gulls ate stale bread.");
  const long = await sourceFacts(
    `${filler} ${subject} Crews patch the cracked hull. The island ferry lost its cracked hull.`,
  );
  expect(long).toHaveLength(32);
  expect(textsOf(long)).toContain("The island ferry has a cracked hull.");
});

test("speech without stops gives facts of a readable length", async () => {
  const speech = Array.from({ length: 400 }, (_, i) => `we sailed to port ${i} with cargo`).join(" ");
  expect(Math.max(...textsOf(await sourceFacts(speech)).map(({ length }) => length))).toBeLessThan(500);
});

test.each([
  [
    "1. Term. The lease runs for a year.\n2. Governing Law.\n2.1 Scots law applies.",
    ["The lease runs for a year.", "Scots law applies."],
  ],
  [
    "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ilse>Hello. I will\n\n00:02.000 --> 00:03.000\n<v Ilse>book the van. Is Tom coming?",
    ["Ilse will book the van."],
  ],
  [
    "Ilse: The refund is approved.\nTom: Good.\nIlse: I misread. The refund is denied.",
    ["Ilse misread.", "The refund is denied."],
  ],
])("the facts of the source %j are true of it, and none is a title", async (source, expected) => {
  expect(textsOf(await sourceFacts(source))).toEqual(expected);
});
