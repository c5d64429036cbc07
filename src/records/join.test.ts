import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { entriesOf, folderOf } from "../../test/support/reading.ts";
import { digestOfInput } from "./whole-input.ts";

const lines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");

/** Reads the first file, joined with the others. */
function joined(files, options) {
  const folder = folderOf(files);
  const [input, ...others] = Object.keys(files).map((name) => join(folder, name));
  return entriesOf(input, { join: others, ...options });
}

test("rows are matched by id across formats, and then read as one", async () => {
  const files = {
    "data.jsonl": lines({ id: 1, document: "d", summary: "r", n: "5" }, { id: 2, document: "e", summary: "s", n: "6" }),
    "mine.csv": "ID;prediction;bert\n2.0;q;0,25\n 1;p;0,5",
  };
  expect(await joined(files)).toEqual([
    { id: 1, source: "d", reference: "r", n: "5", summary: "p", bert: 0.5 },
    { id: 2, source: "e", reference: "s", n: "6", summary: "q", bert: 0.25 },
  ]);
});

test("several records may share a match, several files may be joined, and the id may have another name", async () => {
  const files = {
    "a.jsonl": lines({ key: "x", summary: "p", human: { a: 1 } }, { key: "x", summary: "q", source: null }),
    "b.jsonl": lines({ id: "x", source: "d" }),
    "c.jsonl": lines({ key: "x", human: { b: 2 } }),
  };
  expect(await joined(files, { fields: { id: "key" } })).toEqual([
    { id: "x", summary: "p", source: "d", human: { a: 1, b: 2 } },
    { id: "x", summary: "q", source: "d", human: { b: 2 } },
  ]);
});

test("ids with no match or two fail alone, and are all named once", async () => {
  const entries = await joined({
    "a.csv": "id,source\na,1\nb,2\nc,3\nd,4\n,5",
    "b.csv": "id,summary\na,p\nb,q\nb,r\nz,s",
  });
  expect(entries).toEqual([
    { id: "a", source: "1", summary: "p" },
    expect.stringMatching(/^line 3: The id "b" has more than one match \(.*line 3, and .*line 4\)/),
    expect.stringMatching(/^line 4: The id "c" has no match/),
    expect.stringMatching(/^line 5: The id "d" has no match/),
    expect.stringMatching(/^line 6: There is no id to join by/),
  ]);
  expect(entries.said.match(/^\d.*/gm)).toEqual([
    expect.stringMatching(/^2 id\(s\) have no match in .*: c, d\.$/),
    expect.stringMatching(/^1 id\(s\) have more than one match in .*: b\.$/),
    expect.stringMatching(/^1 id\(s\) of .* match no record: z\.$/),
  ]);
});

test("a column that the files fill differently loses neither value, and a text must be chosen", async () => {
  const files = { "a.csv": "id,summary,n,same\na,r,1,4", "b.jsonl": lines({ id: "a", summary: "p", n: 2, same: 4 }) };
  const rest = { id: "a", n: 1, joinedN: 2, same: 4 };
  expect(await joined(files)).toEqual([expect.stringMatching(/"summary" differs.*"summary":"joinedSummary"/)]);
  expect(await joined(files, { fields: { summary: "joinedSummary" } })).toEqual([
    { ...rest, summary: "p", reference: "r" },
  ]);
  expect(await joined(files, { fields: { summary: "summary" } })).toEqual([
    { ...rest, summary: "r", joinedSummary: "p" },
  ]);
});

test("nor do three files", async () => {
  expect(await joined({ "a.csv": "id,n\na,1", "b.csv": "id,n\na,2", "c.csv": "id,n\na,3" })).toEqual([
    { id: "a", n: 1, joinedN: 2, joinedN2: 3 },
  ]);
});

test("records in memory are joined too, and a bad row in the other file stops all", async () => {
  const folder = folderOf({ "good.csv": "id,summary\na,p", "bad.csv": "name,summary\na,p" });
  expect(await entriesOf([{ id: "a" }], { join: join(folder, "good.csv") })).toEqual([{ id: "a", summary: "p" }]);
  await expect(entriesOf([{ id: "a" }], { join: join(folder, "bad.csv") })).rejects.toThrow("line 2: There is no id");
});

test("a digest covers the joined file, and without one is what stored runs hold", async () => {
  const folder = folderOf({ "in/a.csv": "id,source\na,d\n", "b.csv": "id,summary\na,p\n" });
  const [input, other] = [join(folder, "in"), join(folder, "b.csv")];
  expect(await digestOfInput(input, { join: [] })).toBe(
    "d3f5507070a61103b01fc36093f3bf54eb5942b32e0934b26f6e95e46ab468d6",
  );
  const before = await digestOfInput(input, { join: other });
  writeFileSync(other, "id,summary\na,q\n");
  expect(await digestOfInput(input, { join: other })).not.toBe(before);
  expect(await digestOfInput(input, { join: "-" })).toBeUndefined();
});
