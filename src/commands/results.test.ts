import { expect, test } from "vitest";
import { withFields } from "./results.ts";
import { commandNamed } from "./table.ts";

const writesOf = async (name) => (await commandNamed(name)).writes;

const ALIGNED = { aligned: "summary", method: "combined", sourceWords: [], summaryWords: [], links: [] };
const COVERED = { coverage: 1, factsFrom: "source", facts: [{ presence: 1, evidence: [] }] };

test("a user's own field of a result's name is kept, and an earlier result's is not", async () => {
  const writes = await writesOf("align run");
  const once = await withFields({ method: "zero-shot" }, { ...ALIGNED, matrices: {} }, writes);
  expect(once).toMatchObject({ method: "combined", givenMethod: "zero-shot" });
  expect(await withFields(once, ALIGNED, writes)).toStrictEqual({ ...ALIGNED, givenMethod: "zero-shot" });
});

test("what was found in a summary goes when another takes its place", async () => {
  const [record, writes] = [{ summary: "Old.", note: 1, ...ALIGNED, ...COVERED }, await writesOf("summarize")];
  expect(await withFields(record, { summary: "New." }, writes)).toStrictEqual({ summary: "New.", note: 1 });
  expect(await withFields(record, { summary: "Old." }, writes)).toStrictEqual(record);
});
