import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { fixture, readJson } from "../../test/support/process.ts";
import { entriesOf, folderOf, read } from "../../test/support/reading.ts";
import { parseNumber } from "./cells.ts";
import { readRecords } from "./read.ts";

const RECORDS = [{ id: 1, source: "Café 🍞\nline\u2028two", mine: [1] }, { source: "b" }];
const LINES = RECORDS.map((record) => `${JSON.stringify(record)}\n`).join("");

describe("JSON", () => {
  test.each([
    ["a.jsonl", LINES],
    ["no-extension", LINES.trim()],
    ["lines.txt", LINES],
    ["windows.jsonl", `\uFEFF\r\n${LINES.replaceAll("\n", "\r\n\r\n")}`],
    ["old-mac.jsonl", LINES.replaceAll("\n", "\r")],
    ["little-endian.jsonl", Buffer.from(`\uFEFF${LINES}`, "utf16le")],
    ["big-endian.jsonl", Buffer.from(`\uFEFF${LINES}`, "utf16le").swap16()],
    ["no-mark.jsonl", Buffer.from(LINES, "utf16le")],
    ["a.jsonl.gz", gzipSync(LINES)],
    ["list.json", JSON.stringify(RECORDS, null, 2)],
    ["list.jsonl", JSON.stringify(RECORDS)],
    ["lines.json", LINES],
    ["from-jq.jsonl", RECORDS.map((record) => JSON.stringify(record, null, 2)).join("\n")],
    ["wrapped.json", JSON.stringify({ version: 1, data: RECORDS })],
  ])("%s gives the same records", async (name, content) => {
    expect(await read(name, content)).toEqual(RECORDS);
  });

  test("a list longer than any chunk keeps its characters, braces and quotes", async () => {
    const records = Array.from({ length: 5000 }, (_, id) => ({ id, source: `🍞 }] \\" é`.repeat(id % 9) }));
    expect(await read("a.json", JSON.stringify(records))).toEqual(records);
  });

  test("a bad row is named by its line, and the rows after it are read", async () => {
    const rows = [
      '{"source": ',
      "[1]",
      '{"source": 5}',
      '{"source": "\xcf\xf0\xe8\xe2\xe5\xf2"}',
      '{"source": "a", "summary": null}',
    ];
    expect(await read("a.jsonl", Buffer.from(rows.join("\n"), "latin1"))).toEqual([
      expect.stringMatching(/^line 1: Not valid JSON/),
      expect.stringMatching(/^line 2: A record must be a JSON object/),
      'line 3: The field "source" must be a string.',
      expect.stringMatching(/^line 4: This is not text in UTF-8/),
      { source: "a" },
    ]);
  });

  test("a long id keeps its digits, and text that looks like one is left alone", async () => {
    expect(
      await read("a.jsonl", '{"id": 1234567890123456789, "source": "NaN: 1234567890123456789", "x": NaN}'),
    ).toEqual([{ id: "1234567890123456789", source: "NaN: 1234567890123456789", x: null }]);
  });
});

test.each(readdirSync(fixture("tables")).filter((name) => name !== "expected.json"))(
  "%s, as pandas saved it, gives the table",
  async (name) => {
    const expected = readJson(fixture("tables", "expected.json"));
    const records = expected.map(({ "human.fluency": fluency, ...rest }) => ({ ...rest, human: { fluency } }));
    expect(await entriesOf(fixture("tables", name))).toEqual(records);
  },
);

describe("tables", () => {
  const TABLE = 'summary,reference,human.fluency\n"a, b",c,1.5\nd,"e\n""f""",2\n';
  const ROWS = [
    { summary: "a, b", reference: "c", human: { fluency: 1.5 } },
    { summary: "d", reference: 'e\n"f"', human: { fluency: 2 } },
  ];

  test.each([
    ["a title above the header", `Summary\nMade in May, by hand\n\n${TABLE}`],
    ["Excel's hint", 'sep=;\nsummary;reference;human.fluency\na, b;c;1,5\nd;"e\n""f""";2'],
    ["blank rows and columns", 'summary,reference,human.fluency,,\n,,,,\n\n"a, b",c,1.5,,\n \nd,"e\n""f""",2,,\n\n'],
    ["a space after each comma", 'Summary, REFERENCE, Human.fluency\n"a, b", c, 1.5\nd, "e\n""f""", 2'],
    ["the header again", TABLE.replace("d,", "summary,reference,human.fluency\nd,")],
    ["a decimal comma in quotes", TABLE.replace("1.5", '"1,5"')],
    ["bars", 'summary|reference|human.fluency\na, b|c|1.5\nd|"e\n""f"""|2'],
  ])("%s makes no difference", async (_, content) => {
    expect(await read("a.csv", content)).toEqual(ROWS);
    expect(await read("no-extension", gzipSync(content))).toEqual(ROWS);
  });

  test("text is never rewritten, nor codes read as numbers", async () => {
    expect(await read("a.tsv", 'summary\treference\tzip\tn\r\n"Go," he said \t"1,5\r\n"\t007\t1e-05\r\n')).toEqual([
      { summary: '"Go," he said ', reference: "1,5\r\n", zip: "007", n: 0.00001 },
    ]);
  });

  test("a row of units or totals does not pass for a pair of empty texts", async () => {
    expect(await read("a.csv", "id,summary,reference,n\n,,,(words)\na,,,３\nTotal,,,3")).toEqual([
      expect.stringMatching(/^line 2: .*totals or units/),
      { id: "a", summary: "", reference: "", n: 3 },
      expect.stringMatching(/^line 4: .*totals or units/),
    ]);
  });

  test("a bad row is named by its line and cause", async () => {
    const rows = ['"x\ny",z,1', "a,b,c,d", "a", 'a,b,"1,234"', "a,b,good", '"open,b,1', 'a "b,c,1', "a,b,1"];
    expect(await read("a.csv", `summary,reference,human.x\n${rows.join("\n")}`)).toEqual([
      { summary: "x\ny", reference: "z", human: { x: 1 } },
      expect.stringMatching(/^line 4: This row has 4 cells, but the header has 3/),
      expect.stringMatching(/^line 5: This row has 1 cells/),
      expect.stringMatching(/^line 6: .*1,234 could be a decimal or a number of thousands/),
      expect.stringMatching(/^line 7: The human score "x" must be a number.*"good"/),
      expect.stringMatching(/^line 8: A quote opens here and runs on/),
      { summary: "a", reference: "b", human: { x: 1 } },
    ]);
  });

  test.each([
    ["1.5", ".", 1.5],
    ["1.234", ".", 1.234],
    ["1.234", ",", undefined],
    ["1,234", ",", 1.234],
    ["0,234", ".", 0.234],
    ["1.234,5", ",", 1234.5],
    ["1,234,567", ".", 1234567],
    [" −2 ", ".", -2],
    ["#N/A", ".", null],
    ["1,2,3", ",", undefined],
    ["1e999", ".", undefined],
  ])("%j with the decimal mark %j is %s", (cell, mark, expected) => {
    expect(parseNumber(cell, { decimal: mark })).toBe(expected);
  });
});

describe("columns", () => {
  test.each([
    [
      { Article: "a", HIGHLIGHTS: "r", Prediction: "s" },
      { source: "a", reference: "r", summary: "s" },
    ],
    [
      { document: "a", text: "t", summary: "s" },
      { source: "a", text: "t", summary: "s" },
    ],
    [
      { document: "a", summary: "r", hypothesis: "s" },
      { source: "a", reference: "r", summary: "s" },
    ],
    [
      { text: "a", target: 1, model: "m", doc_id: 4 },
      { source: "a", target: 1, system: "m", topic: 4 },
    ],
    [
      { candidate: "s", ref_1: "p", ref_2: "", ref_3: "q" },
      { summary: "s", references: ["p", "q"] },
    ],
    [
      { reference: ["p"], human: { x: "1.5" } },
      { references: ["p"], human: { x: 1.5 } },
    ],
    [
      { "scores.rouge1.f1": 0.5, fluency: 3 },
      { scores: { rouge1: { f1: 0.5 } }, fluency: 3 },
    ],
  ])("%j is read by its usual names", async (row, record) => {
    expect(await entriesOf([row])).toEqual([record]);
  });

  test("says once which was read as what, and nothing of a record in its own shape", async () => {
    expect((await entriesOf([{ Text: "a" }, { Text: "b" }])).said).toBe('records: reading "Text" as source.');
    expect((await entriesOf(RECORDS)).said).toBe("");
  });

  test("takes neither of two that could be a field", async () => {
    const entries = await entriesOf([{ article: "a", document: "d" }]);
    expect([entries, entries.said]).toEqual([
      [{ article: "a", document: "d" }],
      expect.stringContaining('`fields: {"source":"article"}`'),
    ]);
  });

  test("--field names any column or path, and loses no other", async () => {
    const fields = { source: "meta.body", summary: "Mine", "human.x": "q1" };
    expect(
      await entriesOf([{ meta: { body: "a" }, mine: "s", summary: "old", q1: 2, gold: "r" }, { mine: "s" }], {
        fields,
      }),
    ).toEqual([
      { meta: { body: "a" }, source: "a", summary: "s", summaryOriginal: "old", reference: "r", human: { x: 2 } },
      expect.stringContaining('no column "meta.body" for `fields` (there are: mine)'),
    ]);
    expect(await entriesOf([{ summary: "r", b: "s" }], { fields: { summary: "b" } })).toEqual([
      { reference: "r", summary: "s" },
    ]);
    expect(await entriesOf([{ summary: "r" }], { fields: { reference: "summary" } })).toEqual([{ reference: "r" }]);
    await expect(entriesOf([], { fields: { body: "source" } })).rejects.toThrow('no field "body"');
  });

  test("a command that needs human scores finds them in plain columns", async () => {
    const row = { Fluency: 3, human_style: 1, mine: "2", other: 4, human_notes: "too long" };
    expect(await entriesOf([row], { humanColumns: ["mine"] })).toEqual([
      { human: { fluency: 3, style: 1, mine: 2 }, other: 4, human_notes: "too long" },
    ]);
  });

  test("a column named __proto__ is only a column", async () => {
    const [record] = await read("a.csv", "summary,__proto__,scores.__proto__.x\na,b,1");
    expect(JSON.stringify(record)).toBe('{"summary":"a","__proto__":"b","scores":{"__proto__":{"x":1}}}');
    expect({}.x).toBeUndefined();
  });
});

describe("text", () => {
  test("a file is one record, even if it starts like JSON or a table", async () => {
    expect(await read("a.txt", '{"a"} b\r\n\r\nc\r\n')).toEqual([{ id: "a.txt", source: '{"a"} b\n\nc' }]);
    expect(await read("notes", "[Updated] It rained.")).toEqual([{ id: "notes", source: "[Updated] It rained." }]);
    expect(await read("a.txt", "Summary, in short: rain.\nMore, later.")).toHaveLength(1);
  });

  test("Windows-1252 keeps its curly quotes, with a warning", async () => {
    const entries = await read("a.txt", Buffer.from("\x93Caf\xe9\x94 \x805", "latin1"));
    expect([entries[0].source, entries.said]).toEqual(["“Café” €5", expect.stringContaining("Windows-1252")]);
  });

  test("a folder gives its texts in natural order, and a bad one fails alone", async () => {
    const folder = folderOf({
      "10.txt": "c",
      "2.txt": "summary,reference\na,b",
      "3.txt": "",
      ".hidden": "x",
      "p.png": "x",
    });
    const entries = await entriesOf(folder);
    expect(entries).toEqual([
      { id: "2.txt", source: "summary,reference\na,b" },
      expect.stringContaining("is empty"),
      { id: "10.txt", source: "c" },
    ]);
    expect(entries.said).toContain("p.png");
  });

  test("a folder of shards gives all their records", async () => {
    const shard = readFileSync(fixture("tables", "snappy.parquet"));
    expect(await entriesOf(folderOf({ "0.parquet": shard, "1.parquet": shard, "README.md": "x" }))).toHaveLength(6);
  });

  test("a partitioned folder gives its rows, with the columns that its folders stand for", async () => {
    const shard = readFileSync(fixture("tables", "snappy.parquet"));
    const folder = folderOf({
      "run=a%2Fb/year=2026/part-0.parquet": shard,
      "run=1.10/year=__HIVE_DEFAULT_PARTITION__/part-0.parquet": shard,
      _SUCCESS: "",
      _metadata: "x",
      _common_metadata: "x",
    });
    const rows = await entriesOf(fixture("tables", "snappy.parquet"));
    expect(await entriesOf(folder)).toEqual([
      ...rows.map((row) => ({ ...row, run: "1.10", year: null })),
      ...rows.map((row) => ({ ...row, run: "a/b", year: 2026 })),
    ]);
  });

  test("test.source finds its siblings, and blank lines keep their places", async () => {
    const folder = folderOf({ "t.source": "a\n\nc\n\n", "t.target": "x\r\ny\r\nz", "t.hypo.gz": gzipSync("p\nq\n\n") });
    expect(await entriesOf(join(folder, "t.source"))).toEqual([
      { source: "a", reference: "x", summary: "p" },
      { source: "", reference: "y", summary: "q" },
      { source: "c", reference: "z", summary: "" },
    ]);
  });

  test("--with adds lines to text or records, or files by their names", async () => {
    const folder = folderOf({
      "s.txt": "a\nb\n",
      "r1.txt": "p\nq\n",
      "r2.txt": "x\ny\n",
      "a.jsonl": LINES,
      "s/1.txt": "a",
      "r/1.txt": "p",
    });
    const at = (name) => join(folder, name);
    expect(
      await entriesOf(at("s.txt"), { textField: "summary", with: { reference: [at("r1.txt"), at("r2.txt")] } }),
    ).toEqual([
      { summary: "a", references: ["p", "x"] },
      { summary: "b", references: ["q", "y"] },
    ]);
    expect(await entriesOf(at("a.jsonl"), { with: { summary: at("s.txt") } })).toMatchObject([
      { id: 1, summary: "a" },
      { summary: "b" },
    ]);
    writeFileSync(at("xsum.csv"), "document,summary\nd,r\ne,s");
    expect((await entriesOf(at("xsum.csv"), { with: { summary: at("s.txt") } }))[0]).toEqual({
      source: "d",
      reference: "r",
      summary: "a",
    });
    expect(await entriesOf(at("s"), { with: { reference: at("r") } })).toEqual([
      { id: "1.txt", source: "a", reference: "p" },
    ]);
  });

  test.each([
    ["t.source", "a\nb\n", /t.source has 2 lines, and .*t.target has 1 lines/],
    ["a.jsonl", LINES, /has fewer lines than/],
    ["a.jsonl", "", /is empty/],
  ])("%s out of step with its other file is refused", async (name, content, message) => {
    const folder = folderOf({ [name]: content, "t.target": "x\n" });
    const reading = readRecords(join(folder, name), { with: { reference: join(folder, "t.target") } });
    await expect(reading.next()).rejects.toThrow(message);
  });
});

describe("limits", () => {
  test("a record that is too long, too deep or has too many references fails alone", async () => {
    const rows = [
      JSON.stringify({ source: "x".repeat(64e6) }),
      `{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
      JSON.stringify({ references: Array(1001).fill("") }),
      '{"source":"a"}',
    ];
    expect(await read("a.jsonl", rows.join("\n"))).toEqual([
      expect.stringMatching(/^line 1: .*longer than 64 million/),
      expect.stringMatching(/^line 2: .*more than 64 deep/),
      expect.stringMatching(/^line 3: .*the most is 1000/),
      { source: "a" },
    ]);
  });

  test.each([
    ["absent.jsonl", undefined, "no such file"],
    ["blank.txt", " \n", "is empty"],
    ["cut.jsonl.gz", gzipSync(LINES).subarray(0, 30), "cut off"],
    ["bomb.jsonl.gz", gzipSync(Buffer.alloc(1e8, " ")), "over 500 times its size"],
    ["blank.csv.gz", gzipSync(`summary,reference\n${" \r\n".repeat(1e6)}`), "little but blank lines"],
    ["book.xlsx", "PK\x03\x04...", "save it as CSV"],
    ["cut.parquet", readFileSync(fixture("tables", "snappy.parquet")).subarray(0, 900), "as Parquet"],
    ["cut.json", '[{"source": "a"},\n{"source"', "line 2: The JSON that starts here is cut off"],
    ["strings.json", '["a", "b"]', "Expected a record"],
    ["open.csv", 'summary,reference\na,"b\nc,d', "line 2: A quote opens here and never closes"],
    ["twice.csv", "summary,summary\na,b", 'two columns named "summary"'],
  ])("%s is refused with its cause", async (name, content, cause) => {
    await expect(read(name, content)).rejects.toThrow(cause);
  });
});
