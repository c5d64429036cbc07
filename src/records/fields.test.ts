import { describe, expect, test } from "vitest";
import { entriesOf, read } from "../../test/support/reading.ts";
import { documentsOf } from "./documents.ts";
import { numericFields } from "./fields.ts";
import {
  findKeyFacts,
  findLabel,
  findReferences,
  priorReferencesOf,
  summaryWasNull,
  toRecord,
  unreadTexts,
} from "./record.ts";

describe("texts that are lists", () => {
  const documents = [
    { start: 0, end: 4 },
    { start: 6, end: 10 },
  ];
  const JOINED = { source: "One.\n\nIt's", documents, summary: "A.\nB." };

  test.each([
    ["a.jsonl", `{"source": ["One.", "It's"], "summary": ["A.", "B."], "id": null}`],
    ["aliases.jsonl", `{"Article": ["One.", "It's"], "prediction": ["A.", null, "B."], "id": null}`],
    ["json.csv", `source,summary\n"[""One."", ""It's""]","[""A."", ""B.""]"`],
    ["python.tsv", `document\tsummary\n['One.', "It's"]\t['A.' 'B.']`],
    ["columns.csv", `a,b,summary\nOne.,It's,"A.\nB."`, { fields: { source: "a,b" } }],
  ])("%s gives one source and a sentence a line", async (name, content, options) => {
    expect(await read(name, content, options)).toEqual([JOINED]);
  });

  test("a cell that only looks like a list stays text", async () => {
    expect(await read("a.tsv", "source\tsummary\n[1]\t[None]\n['a] b\t['a'] b")).toEqual([
      { source: "[1]", summary: "[None]" },
      { source: "['a] b", summary: "['a'] b" },
    ]);
  });

  test("the user's own documents are kept, also when the result is read again", () => {
    const record = toRecord({ source: ["One.", "It's"], documents: ["x.pdf", "y.pdf"] });
    expect(toRecord(record)).toEqual({ source: JOINED.source, documents, givenDocuments: ["x.pdf", "y.pdf"] });
    expect(documentsOf(record)).toEqual(documents);
    for (const own of [undefined, 2, ["x.pdf"], [null], [{ start: 1, end: 3 }]]) {
      expect(documentsOf(toRecord({ source: "abc", documents: own }))).toEqual([{ start: 0, end: 3 }]);
    }
  });

  test("a command that works on summaries passes a listed article through", async () => {
    const row = { article: ["One.", "Two."], summary: "s" };
    expect(await entriesOf([row], { textField: "summary" })).toEqual([row]);
  });
});

describe("key facts", () => {
  test.each([
    ["a.jsonl", '{"source": "s", "keyFacts": ["a b", " ", null, "c"]}'],
    ["alias.jsonl", '{"source": "s", "SCUs": ["a b", "c"], "acu": 0.5}'],
    ["list.csv", `source,keyFacts\ns,"['a b', 'c']"`],
    ["lines.csv", 'source,Key facts\ns,"a b\r\nc"'],
    ["numbered.csv", "source,key_fact_1,key_fact_2,key_fact_3\ns,a b,,c"],
    ["named.csv", `source,mine\ns,"[""a b"", ""c""]"`, { fields: { keyFacts: "mine" } }],
    ["several.csv", "source,x,y\ns,a b,c", { fields: { keyFacts: "x,y" } }],
  ])("are found in %s", async (name, content, options) => {
    expect((await read(name, content, options)).map(findKeyFacts)).toEqual([["a b", "c"]]);
  });

  test("of the wrong type fail only where they are used", async () => {
    const rows = [{ keyFacts: [{ text: "a" }] }, { key_facts: ["a"] }];
    expect(await entriesOf(rows)).toEqual(rows);
    expect(() => findKeyFacts(rows[0])).toThrow("must be a list of strings");
    expect(findKeyFacts({ keyFacts: [""] })).toBeUndefined();
  });
});

test("padding is no reference, unless there is nothing else", () => {
  const padded = ["", "a", " \n", null, "NA", "nan"];
  expect(findReferences(toRecord({ references: padded }))).toEqual(["a"]);
  expect(priorReferencesOf(toRecord({ priorReferences: padded }))).toEqual(["a"]);
  expect(findReferences({ references: [""], reference: "a" })).toEqual(["a"]);
  expect(findReferences({ references: [""] })).toEqual([""]);
});

test("a name is the same whatever spaces and unseen marks it has", () => {
  const names = ["t5 bé", " t5  bé\t", "t5\u00a0bé\u200b", "t5 be\u0301"];
  expect(new Set(names.map((system) => findLabel({ system }, "system")))).toEqual(new Set(["t5 bé"]));
});

test("numbers written as text are measurements, but not codes, texts or a stray one", () => {
  const records = ["0.13", "NA", "1,5"].map((bert, i) => ({
    ...{ bert, scores: { mine: "2" }, note: ["5", "good", "bad"][i] },
    ...{ summary: "2026", zip: "007", empty: "" },
  }));
  expect(numericFields(records)).toEqual(["bert", "scores.mine"]);
});

test("a null summary is told from none", async () => {
  const records = await read("a.jsonl", '{"summary": null}\n{"prediction": NaN}\n{"source": "a"}\n{"summary": ""}');
  expect(records.map(toRecord).map(summaryWasNull)).toEqual([true, true, false, false]);
});

test("the texts that were read as no field are named by their paths", async () => {
  const row = {
    ...{ id: "a b", url: "https://example.org/a", date: "2 May", key_facts: ["It held."], n: 3 },
    ...{ summ: "It held.  So far.", out: { lines: ["It fell."] }, zh: "水坝守住了一夜" },
    messages: [{ content: "The dam held." }, { content: "A dam held." }],
  };
  const [record] = await entriesOf([row], { fields: { source: "messages.0.content" } });
  expect(unreadTexts(record)).toEqual(["summ", "out.lines", "zh", "messages.1.content"]);
});
