import { expect, test } from "vitest";
import { entriesOf, read } from "../../test/support/reading.ts";

const ANNOTATORS = [
  { worker_id: 7, note: "fine", fluency: 1, relevance: "4" },
  { worker_id: 8, note: "", fluency: 2, relevance: null },
  { worker_id: 9, fluency: 6, relevance: 5 },
];

test.each([
  [{ experts: ANNOTATORS }, { human: "experts" }, { fluency: 3, relevance: 4.5 }],
  [{ human: ANNOTATORS }, {}, { fluency: 3, relevance: 4.5 }],
  [{ experts: ANNOTATORS }, { "human.fluency": "experts" }, { fluency: 3 }],
  [{ a: [{ x: 1 }, { x: 2 }], b: [{ x: 5 }] }, { human: "a,b" }, { "a.x": 1.5, "b.x": 5 }],
  [{ grades: [1, null, 4] }, { human: "grades" }, { grades: 2.5 }],
  [{ human: { fluency: [1, 2], relevance: [] } }, {}, { fluency: 1.5, relevance: null }],
])("the annotators of %j with %j are averaged", async (row, fields, human) => {
  expect(await entriesOf([row], { fields })).toEqual([{ human }]);
});

test("so are those in a table's cell", async () => {
  const table = `id\tcoherence\texperts\na\t[3, 4]\t[{'x': 1}, {'x': 2}]`;
  expect((await read("a.tsv", table, { humanColumns: [] }))[0].human).toEqual({ coherence: 3.5 });
  expect((await read("a.tsv", table, { fields: { human: "experts" } }))[0].human).toEqual({ x: 1.5 });
});

test("a score that is no number is not passed over", async () => {
  expect(await entriesOf([{ human: [{ x: 1 }, { x: "good" }] }])).toEqual([
    expect.stringMatching(/"x" must be.*"good"/),
  ]);
});
