import { expect, test } from "vitest";
import { entriesOf, read } from "../../test/support/reading.ts";

const TABLE = "system,topic,bert,n\na,t,0.61,20\nb,t,0.82,31\nc,t,0.55,24\nd,t,0.70,26\n";

test.each([
  "Total,,2.68,101",
  "TOTAL:,,,101",
  "Average (n=4),,0.5,9",
  "Mean,all,0.67,25.3",
  "Summe,alle,2.68,101",
  ",,0.67,25.25",
  "d Total,,0.70,26",
  "Total,,2.68,101\nAverage,,0.67,25.25",
])("the row %j is left out, with a warning", async (row) => {
  const records = await read("a.csv", TABLE + row);
  expect(records.map(({ system }) => system)).toEqual(["a", "b", "c", "d"]);
  expect(records.said).toMatch(/line 6: This row holds totals or averages/);
});

test("so is the margin of a data frame in JSON", async () => {
  const rows = [1, 2].map((x) => ({ system: `s${x}`, topic: "t", x }));
  expect(await entriesOf([...rows, { system: "All", topic: null, x: 1.5 }])).toEqual(rows);
});

test.each(["bert-sum,t,,22", "e,t,0.67,25.25", "e,,0.1,3"])("the row %j is data", async (row) => {
  const records = await read("a.csv", TABLE + row);
  expect(records).toHaveLength(5);
  expect(records.said).not.toMatch(/total/);
});

test("a system named Mean is data, with a warning", async () => {
  const records = await read("a.csv", `${TABLE}Mean,t,0.9,22`);
  expect([records.length, records.said]).toEqual([5, expect.stringMatching(/line 6: .*If it is a total/)]);
});

test("a total under a column of texts is not scored as a summary", async () => {
  expect(await read("a.csv", "summary,reference,n\nSales were average,,1\nTotal,,1")).toEqual([
    { summary: "Sales were average", reference: "", n: 1 },
    expect.stringMatching(/^line 3: .*totals or units/),
  ]);
});

test("nor is one in another language, which its sums give away", async () => {
  const entries = await read("a.csv", "id,summary,x,y\na,s,1,2\nb,s,2,2\nc,s,2,3\nSumme,,5,7\nd,,1,1");
  expect(entries.slice(3)).toEqual([expect.stringMatching(/^line 5: .*totals/), { id: "d", summary: "", x: 1, y: 1 }]);
});

test("a row of units is no record in a table of scores", async () => {
  expect((await read("a.csv", "system,bert,n\n,-,(words)\na,1,2"))[0]).toMatch(/^line 2: .*totals or units/);
});

test("names that differ only in letter case get one warning", async () => {
  const { said } = await entriesOf(["BART", " BART ", "bart", "Bart"].map((system) => ({ system })));
  expect(said).toBe('record 3: "bart" and "BART" differ only in spelling, and count as two systems.');
});
