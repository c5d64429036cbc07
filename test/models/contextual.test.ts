// The method `contextual` with its default encoder, on invented texts.
import { afterAll, expect, test } from "vitest";
import { align, loadEncoder } from "../../src/index.ts";

const encoder = await loadEncoder();
afterAll(() => encoder.dispose());

/** Each link, as the summary's word, the source's, and the source's word after it. */
async function linksOf(source, summary) {
  const { links, sourceWords, summaryWords } = await align(encoder, { source, summary });
  const spelt = (i) => sourceWords[i]?.text ?? "";
  return links.map(({ source: i, summary: j }) => `${summaryWords[j].text} = [${spelt(i)}] ${spelt(i + 1)}`.trim());
}

test("rephrased words are linked, a repeated word by its place, and an invented one not at all", async () => {
  const links = await linksOf(
    "After the storm the council purchased a boat for £ 4.2 m and shut the harbour.",
    "The council bought a vessel for £4.2m and closed the port, angering fishermen.",
  );
  expect(links).toEqual([
    "The = [the] council",
    "council = [council] purchased",
    "bought = [purchased] a",
    "a = [a] boat",
    "vessel = [boat] for",
    "for = [for] £",
    "£4.2m = [£] 4.2",
    "£4.2m = [4.2] m",
    "£4.2m = [m] and",
    "and = [and] shut",
    "closed = [shut] the",
    "the = [the] harbour.",
    "port, = [harbour.]",
  ]);
});

test("a sentence that shares no word with its passage finds it at the end of a long source", async () => {
  const filler = "The museum hired a caretaker. The market changed its hours. ".repeat(1200);
  const links = await linksOf(
    `${filler}Physicians purchased two automobiles.`,
    "## News\n\n- **Doctors** bought cars.",
  );
  expect(links).toEqual(["**Doctors** = [Physicians] purchased", "bought = [purchased] two", "cars. = [automobiles.]"]);
});
