import fc from "fast-check";
import { expect, test } from "vitest";
import { PassagePicker } from "./passages.ts";
import { indexSource } from "./source-index.ts";

const FILLER = Array.from({ length: 3000 }, (_, i) => `The market opened stall ${1000 + i} in the autumn.`).join(" ");

function pick(text, statement) {
  const source = indexSource(text);
  const picker = new PassagePicker(source, source.termsOf(statement), (i) => source.sentences[i].terms.length);
  picker.cover(60);
  return { source, picker, premise: source.premiseOf(picker.sentences, statement) };
}

test("a claim that joins distant sentences gets both, and nothing between them", () => {
  const [first, last] = ["Seven divers were rescued on Sunday.", "Their trawler sank near Kelsay."];
  const { premise } = pick(`${first} ${FILLER} The wind rose. ${last}`, "7 divers were rescued when a trawler sank.");
  expect(premise).toBe(`${first} The wind rose. ${last}`);
});

test("a wide passage keeps to its budget, and has the sentence of a synonym", () => {
  const { source, picker } = pick(`${FILLER} Lunch is invoiced monthly. ${FILLER}`, "Meals are billed.");
  expect(picker.sentences).toEqual([]);
  const [term] = source.termsOf("invoiced");
  picker.widen(100, new Map([[picker.uncovered[1], [{ term, share: 0.6 }]]]));
  const premise = source.premiseOf(picker.sentences);
  expect(premise).toContain("Lunch is invoiced monthly.");
  expect(premise.split(" ").length).toBeLessThanOrEqual(100);
});

test.each([
  "Ilse: Hello.\nTom: We waited. I have booked the van.\nIlse: Good.",
  "[09:02] Ilse: Hello.\n[09:03] Tom: We waited. I have booked the van.",
  "**Ilse:** Hello.\n\n**Tom:** We waited. I have booked the van.",
  "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ilse>Hello.</v>\n\n00:02.000 --> 00:03.000\n<v.loud Tom>We waited. I have booked the van.",
  "2 Oct, Ilse: Hello.\nMon 09:03 (Tom): We waited. I have booked the van.",
  "Ilse  00:02\nHello.\n\nTom  00:09\nWe waited. I have booked the van.",
  "From: Ilse\nTo: Tom\n\nHello.\n\nFrom: Tom <tom@example.org>\nSubject: Monday\n\nWe waited. I have booked the van.",
])("a sentence keeps its speaker in %j", (text) => {
  expect(pick(text, "The van was booked.").premise).toBe("Tom: Tom has booked the van.");
});

test("a table's row is read with its header, and a list's item with its lead-in", () => {
  expect(pick("| Shop | Staff |\n|--|--|\n| Leeds | 4 |\n| York | 9 |", "York has 9 staff.").premise).toBe(
    "Shop: York; Staff: 9.",
  );
  expect(pick("It does not cover:\n- fire\n- floods", "Floods are included.").premise).toBe(
    "It does not cover: floods.",
  );
});

test("speech without stops is cut into parts that hold all of it", () => {
  const text = "so we talked about the van ".repeat(200).trim();
  const { sentences } = indexSource(text);
  expect(Math.max(...sentences.map(({ start, end }) => end - start))).toBeLessThanOrEqual(480);
  expect(sentences.map(({ start, end }) => text.slice(start, end)).join(" ")).toBe(text);
});

test.each([
  ["Agent (Ilse): Hello.\nCustomer (Tom): I have paid.", "Tom paid.", "Customer (Tom): Tom has paid."],
  ["Agent (Ilse): Hello.\nCustomer (Tom): I have paid.", "The customer paid.", "Customer (Tom): Customer has paid."],
  ["Agent: This is Ilse.\nCustomer: Hi.\nAgent: I'll refund you.", "A refund by Ilse.", "Ilse will refund Customer."],
  ["#Person1#: Hi.\n#Person2#: I have your ladder.", "A ladder.", "#Person2#: #Person2# has #Person1#'s ladder."],
])("in %j, a speaker is called as %j calls them", (text, claim, expected) => {
  expect(pick(text, claim).premise).toContain(expected);
});

test.each([
  ["Maria pays Oak £900.", "Maria de Souza shall pay Oak Holdings, LLC £900."],
  ["The tenant pays £900.", "The Tenant shall pay the Landlord £900."],
  ["Oak charges the tenant £900.", "The Tenant shall pay Oak Holdings, LLC £900."],
])("a contract's parties are called as %j calls them", (claim, expected) => {
  const lease = `Between Oak Holdings, LLC, a company of 4 Mill Lane (the "Landlord"), and Maria de Souza (“Tenant”).
The Tenant shall pay the Landlord £900.`;
  expect(pick(lease, claim).premise).toContain(expected);
});

const SMALL_TALK = "Agent: It is raining here.\nCustomer: Here too.\n".repeat(50);

test.each([
  ["Agent: I can send a technician on Thursday.\nCustomer: That clashes with work.", "That clashes with work."],
  [`Agent: A technician comes on Thursday.\n${SMALL_TALK}Agent: Forget the technician. We will post it.`, "post it."],
  ["Agent: A technician comes on Thursday. Let me see.\nCustomer: Sure.\nAgent: I misread. Friday.", "Friday."],
  ["Agent: A technician comes on Thursday. But only if it is dry.", "But only if it is dry."],
])("a sentence is read with what overturns it in %j", (turns, expected) => {
  expect(pick(`${SMALL_TALK}${turns}\n${SMALL_TALK}`, "A technician comes on Thursday.").premise).toContain(expected);
});

test("a figure that the source lacks is read beside the one that stands in its place", () => {
  const text = `A bakery opens a shop in Denby post office in spring. ${FILLER} It will employ twelve.`;
  const { premise } = pick(text, "A bakery opens a shop in Denby post office in spring, employing forty.");
  expect(premise).toContain("It will employ twelve.");
});

test("speech is read the same wherever its cues break, and its terms keep their places", () => {
  const words = "Inspectors found no evidence of a leak. Repairs will cost 45 thousand pounds.".split(" ");
  const breaks = fc.uniqueArray(fc.integer({ min: 1, max: words.length - 1 }));
  fc.assert(
    fc.property(breaks, fc.boolean(), fc.constantFrom("\n", "\r\n", " \n"), (cuts, isVtt, newline) => {
      const starts = [0, ...cuts.toSorted((a, b) => a - b)];
      const time = (i) => `00:00:${10 + i}${isVtt ? "." : ","}000`;
      const cues = starts.map((start, i) => {
        const line = words.slice(start, starts[i + 1]).join(" ");
        return `${isVtt ? "cue-" : ""}${i}\n${time(i)} --> ${time(i + 1)}\n${isVtt ? `<v Ann>${line}</v>` : line}\n`;
      });
      const text = [...(isVtt ? ["WEBVTT\n"] : []), ...cues].join("\n").replaceAll("\n", newline);
      const { sentences, premiseOf, termsOf, holding } = indexSource(text);
      expect(premiseOf([...sentences.keys()])).toBe(`${isVtt ? "Ann: " : ""}${words.join(" ")}`);
      expect(holding(termsOf("£45,000")[0])).toEqual([1]);
      const { start, terms } = sentences[0];
      expect(text.slice(start + terms.at(-1).start, start + terms.at(-1).end)).toBe("leak");
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("a cue is read after a line of spaces, and under a name that the parser takes for a note", () => {
  const text =
    "WEBVTT\n\n00:01.000 --> 00:02.000\n \nWe <c>bake</c>.\n\nfootnote-1\n00:02.000 --> 00:03.000\nIt ended.\n";
  const { sentences, premiseOf } = indexSource(text);
  expect(premiseOf([...sentences.keys()])).toMatch(/^We bake\. .*It ended\.$/);
});

test("nothing is lost of a source that has other text, empty cues and repeated lines beside its cues", () => {
  const file = (words) =>
    `WEBVTT\n\nNOTE made by a tool\n\n00:01.000 --> 00:02.000\n\n00:02.000 --> 00:03.000\n${words}\n`;
  const rolling = "so we\n\n00:03.000 --> 00:04.000\nso we\n<c>bake</c>.";
  const { sentences, premiseOf } = indexSource(`Kitchen talk\n\n${file(rolling)}\nIt ended.\n\n${file(">> Good.")}`);
  expect(premiseOf([...sentences.keys()])).toBe("Kitchen talk. so we bake. It ended. Good.");
});
