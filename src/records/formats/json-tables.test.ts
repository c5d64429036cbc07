import { expect, test } from "vitest";
import { read } from "../../../test/support/reading.ts";

const LISTS = { summary: ["a", "b"], reference: ["p", "q"] };
const AS_RECORD = { summary: "a\nb", reference: "p\nq" };
const AS_COLUMNS = [
  { summary: "a", reference: "p" },
  { summary: "b", reference: "q" },
];

test.each([
  ["a.jsonl", 2, 0],
  ["a.jsonl", 1, 0],
  ["no-extension", 2, 0],
  ["indented.json", 2, 2],
])("%s with %i record(s) of nothing but lists is not read as columns", async (name, count, indent) => {
  const content = `${JSON.stringify(LISTS, null, indent)}\n`.repeat(count);
  expect(await read(name, content)).toEqual(Array(count).fill(AS_RECORD));
});

test("lists that are alone in a JSON file are columns, and a note names the other reading", async () => {
  const records = await read("a.json", `\n${JSON.stringify(LISTS)}\n`);
  expect([records, records.said]).toEqual([AS_COLUMNS, expect.stringContaining('`inputFormat: "jsonl"`')]);
  expect(await read("a.json", JSON.stringify(LISTS), { inputFormat: "jsonl" })).toEqual([AS_RECORD]);
  expect(await read("a.json", JSON.stringify([LISTS]))).toEqual([AS_RECORD]);
});

test.each([1, 2])("%i line(s) of chat messages are a record each", async (count) => {
  const messages = [{ content: "a" }, { content: "b" }];
  const fields = { source: "messages.0.content", summary: "messages.1.content" };
  expect(await read("chat", `${JSON.stringify({ messages })}\n`.repeat(count), { fields })).toEqual(
    Array(count).fill({ messages, source: "a", summary: "b" }),
  );
});

test("a first line that holds a list of records is one record when others follow", async () => {
  const record = { query: 1, candidates: AS_COLUMNS };
  expect(await read("a.jsonl", `${JSON.stringify(record)}\n`.repeat(2))).toEqual([record, record]);
  expect(await read("a.json", JSON.stringify(record, null, 1).repeat(2))).toEqual([...AS_COLUMNS, ...AS_COLUMNS]);
});

test.each([
  ['{"0": {"summary": "a", "reference": "p"}, "1": {"summary": "b", "reference": "q"}}', undefined],
  ['{"9": {"summary": "a", "reference": "p"}, "2": {"summary": "b", "reference": "q"}}', ["9", "2"]],
  ['{\n"gold": {"summary": "a", "reference": "p"},\n"x": {"summary": "b", "reference": "q"}\n}', ["gold", "x"]],
  ['{"summary": {"y": "a", "x": "b"}, "reference": {"y": "p", "x": "q"}}', ["y", "x"]],
])("pandas' %s gives a record for each key, in the file's order", async (content, ids) => {
  expect(await read("a.json", content)).toEqual(AS_COLUMNS.map((record, i) => ({ ...record, id: ids?.[i] })));
});

test("systems named as fields are still keys, and a record of objects is still a record", async () => {
  const [scores, record] = [
    { bert: 1, coherence: 2 },
    { human: { x: 1 }, scores: { x: 2 } },
  ];
  expect(await read("a.json", JSON.stringify({ human: scores, reference: scores, lead: scores }))).toEqual(
    ["human", "reference", "lead"].map((id) => ({ id, ...scores })),
  );
  expect(await read("a.json", JSON.stringify(record))).toEqual([record]);
});
