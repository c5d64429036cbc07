import { describe, expect, test } from "vitest";
import { read } from "../../../test/support/reading.ts";

const column = (records, name) => records.map((record) => record[name]);

describe("thousands marks", () => {
  test.each([
    ["points beside decimal commas", "system;n;m\na;850;1,5\nb;1.050;2,5", [850, 1050]],
    ["commas beside decimal points", 'system,n,m\na,850,1.5\nb,"1,050",2.5', [850, 1050]],
    ["nothing under a thousand", "system\tn\tm\na\t2.000\t0,25\nb\t1.050\t3", [2000, 1050]],
    ["millions in the column", "system;n\na;1.200.000\nb;1.050", [1200000, 1050]],
    ["a column with a mark of its own", "system;n;m\na;0.5;1,5\nb;1.050;2,5\nc;2;3,5", [0.5, 1.05, 2]],
    ["three decimals throughout", "system,n\na,2.125\nb,1.050", [2.125, 1.05]],
    ["three decimals after commas", "system;n\na;2,125\nb;1,050", [2.125, 1.05]],
  ])("%s are read", async (_, content, expected) => {
    expect(column(await read("a.csv", content), "n")).toEqual(expected);
  });

  test.each([
    ["hundreds", "system;n\na;850\nb;1.125"],
    ["a zero at the end", "system;n\na;40\nb;1.120"],
    ["ratings", "system;n;m\na;3;1,5\nb;1.125;2,5"],
  ])("one that could be either beside %s stays text, with a warning", async (_, content) => {
    const records = await read("a.csv", content);
    expect(records[1].n).toMatch(/^1\.12/);
    expect(records.said).toMatch(/line 3: "n" stays text, as 1.12. could be a decimal or a number of thousands/);
  });
});

describe("quotes in a file that was written without quoting", () => {
  const ROWS = [
    { id: "a", summary: '"We will win, he said', reference: "we will win" },
    { id: "b", summary: "it held", reference: "it did" },
    { id: "c", summary: 'it is 12"', reference: "it is big" },
    { id: "d", summary: '"Yes"', reference: '"No' },
  ];
  const written = (rows, delimiter) =>
    [Object.keys(ROWS[0]), ...rows.map(Object.values)].map((cells) => cells.join(delimiter)).join("\n");

  test.each([2, 3, 4])("lose none of %i rows of TSV", async (count) => {
    expect(await read("a.tsv", written(ROWS.slice(0, count), "\t"))).toEqual(ROWS.slice(0, count));
  });

  test("are named where they come too late to change how it is read", async () => {
    const filler = Array(600).fill({ ...ROWS[1], summary: "x".repeat(1000) });
    const entries = await read("a.tsv", written([...filler, ...ROWS.slice(0, 3)], "\t"));
    expect(entries.at(-1)).toMatch(/^line 602: A quote opens here, and the lines up to its end look like rows/);
  });

  test("get a warning in CSV, and a cell of several lines does not", async () => {
    expect((await read("a.csv", written(ROWS.slice(0, 3), ";"))).said).toMatch(/line 2: A quote opens here/);
    expect((await read("a.csv", 'id,summary\na,"One.\nTwo, then."')).said).not.toMatch(/quote/);
    expect(await read("a.tsv", 'id\tsummary\na\t"One.\nTwo ""x""."')).toEqual([{ id: "a", summary: 'One.\nTwo "x".' }]);
  });
});

describe("the header", () => {
  test.each([
    ["name,mine,bert\nReference,4.6,0.99\nLead,3.9,0.85", ["Reference", "Lead"]],
    ["name;kind;bert\nLead;x;0,85\nGOLD;human;0,99", ["Lead", "GOLD"]],
    ["Results,,\n,,\nname,mine,bert\nhuman,4.6,0.99", ["human"]],
    ["Summary,,\nname,coherence,bert\nLead,3.9,0.85", ["Lead"]],
    ["name,mine,bert\nReference,,\nLead,3.9,0.85", ["Reference", "Lead"]],
    ["name,body\nGold,The dam held all night.", ["Gold"]],
  ])("of %j is not a row of data", async (content, names) => {
    expect(column(await read("a.csv", content), "name")).toEqual(names);
  });

  test("is still found under notes that fill their rows", async () => {
    expect(await read("a.csv", "Made by,the lab\nDate,2026\nsystem,bert\na,0.5")).toEqual([{ system: "a", bert: 0.5 }]);
  });
});
