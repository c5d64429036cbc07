import { expect, test } from "vitest";
import { shadingsOf } from "./documents.ts";
import { editedSource } from "./page/explain/edited-source.ts";
import { linesOf } from "./page/explain/shading.tsx";
import { toCsv } from "./page/parts/panel.tsx";

const spans = (...edges) => edges.map(([start, end]) => ({ start, end }));

test("scores are kept to a 500th of the largest in the source, and summed by sentence with their signs", () => {
  const tokens = spans([0, 2], [3, 5], [6, 8]).map((span, i) => ({ ...span, position: i + 1 }));
  const layout = { sentences: spans([0, 5], [6, 8]), tokens };
  const { some, none } = shadingsOf({ some: [6, 1.001, -2.5, 0.499, 0], none: [0, 0, 0, 0, 0] }, layout);
  expect(some).toEqual({ tokens: [100, -250, 50], unit: 0.01, sentences: [-1.499, 0.499], outside: 0.6 });
  expect(none).toEqual({ tokens: [0, 0, 0], unit: 0, sentences: [0, 0], outside: 0 });
});

test("pieces spell each sentence, whatever tokens share a character or have none, and unread text is set apart", () => {
  const tokens = spans([0, 2], [3, 3], [3, 5], [3, 5], [5, 6], [6, 7], [7, 9]);
  expect(linesOf("Hi 🙂.\nGo on. End.", { sentences: spans([0, 6], [7, 9]), tokens })).toEqual([
    {
      pieces: [
        { text: "Hi", tokens: [0] },
        { text: " ", tokens: [] },
        { text: "🙂", tokens: [1, 2, 3] },
        { text: ".", tokens: [4] },
      ],
      unread: "",
    },
    { pieces: [{ text: "Go", tokens: [5, 6] }], unread: "on. End." },
  ]);
});

test("an edit changes only its sentence, and never brings cut-off text into view", () => {
  const document = {
    source: "One. Two.\n\nThree. Four.\n",
    sentences: spans([0, 4], [5, 9], [11, 17], [18, 23]),
    truncated: false,
  };
  const whole = (edits, changes) =>
    editedSource(
      { ...document, ...changes },
      Object.entries(edits).map(([i, text]) => ({ sentence: Number(i), text })),
    );
  const edited = (edits) => whole(edits).text;
  expect(edited({})).toBe(document.source);
  expect(edited({ 0: "" })).toBe("Two.\n\nThree. Four.\n");
  expect(edited({ 1: "", 2: "3!" })).toBe("One.\n\n3! Four.\n");
  expect(edited({ 0: "", 1: "", 2: "", 3: "" })).toBe("");

  // As under the released preset, a sentence may be cut as well as the source.
  const cut = { sentences: spans([0, 4], [5, 7], [11, 14]), truncated: true };
  expect(whole({ 0: "" }, cut)).toEqual({
    text: "Two.\n\nThr",
    places: [undefined, ...spans([0, 2], [6, 9])],
    heldBack: "ee. Four.\n",
  });
  expect(whole({ 1: "2.", 2: "3." }, cut)).toMatchObject({ text: "One. 2.\n\n3.", heldBack: " ee. Four.\n" });
});

test("CSV keeps formulas as text and numbers as numbers", () => {
  const rows = [
    ["=1+1", " @sum", "-x", "+y", "\tz", 'a "b", c\nd'],
    [-1.5, null, undefined, Number.NaN, true, "a=b"],
  ];
  expect(toCsv([["\n=2+2", "a;=1+1", "a; -5"]])).toBe(`\uFEFF"'\n=2+2","a;'=1+1","a; -5"\r\n`);
  expect(toCsv(rows)).toBe(`\uFEFF'=1+1,' @sum,'-x,'+y,"'\tz","a ""b"", c\nd"\r\n-1.5,,,,true,a=b\r\n`);
});
