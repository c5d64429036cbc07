import { expect, test } from "vitest";
import { tidyLine } from "../text/tidy.ts";
import { splitClaims } from "./claims.ts";
import { splitClauses } from "./clauses.ts";
import { indexSource } from "./source-index.ts";

const SOURCE = indexSource(
  "The library will close in March 2026, said Ilse Brandvold. Readers can borrow books from a van.",
);
const CLOSES = "The library will close in March.";

async function read(summary) {
  const { statements, skipped } = await splitClaims(summary, SOURCE);
  const textOf = ({ start, end }) => summary.slice(start, end);
  return {
    claims: statements.map(textOf),
    hypotheses: statements.map(({ hypothesis }) => hypothesis.text),
    skipped: skipped.map((span) => [span.kind, textOf(span)]),
  };
}

test.each([
  [`## Summary\n${CLOSES}`, ["heading", "Summary"]],
  [`**Library Van**\n\n${CLOSES}`, ["heading", "Library Van"]],
  [`## Risks and Next Steps\n${CLOSES}`, ["heading", "Risks and Next Steps"]],
  [`# Plans for 2026\n${CLOSES}`, ["heading", "Plans for 2026"]],
  [`- **Timeline:** ${CLOSES}`, ["heading", "Timeline:"]],
  [`TL;DR: ${CLOSES}`, ["heading", "TL;DR:"]],
  [`${CLOSES}\n\n* * *`, ["markup", "* * *"]],
  [`\`\`\`markdown\n${CLOSES}\n\`\`\``, ["markup", "```markdown"]],
  [`${CLOSES} [1, 2]`, ["citation", "[1, 2]"]],
  [`${CLOSES}【4:0†source】`, ["citation", "【4:0†source】"]],
  [`${CLOSES} (Source 2)`, ["citation", "(Source 2)"]],
  [`${CLOSES}\n\nSources:\n- https://example.org/library`, ["citation", "https://example.org/library"]],
  [`Sure! Here's a summary of the article in 50 words or less:\n\n${CLOSES}`, ["chatter", "Sure!"]],
  [`Here is a recap for your CRM:\n${CLOSES}`, ["chatter", "Here is a recap for your CRM:"]],
  [`Here's what it means in plain English:\n${CLOSES}`, ["chatter", "Here's what it means in plain English:"]],
  [`Here is a summary: ${CLOSES}`, ["chatter", "Here is a summary:"]],
  [
    `Here's a brief overview of the library's plans:\n${CLOSES}`,
    ["chatter", "Here's a brief overview of the library's plans:"],
  ],
  [`${CLOSES} Would you like a shorter version?`, ["chatter", "Would you like a shorter version?"]],
  [`${CLOSES} If you need more, just let me know!`, ["chatter", "just let me know!"]],
  [`${CLOSES} Let me know if you want more on the van.`, ["chatter", "Let me know if you want more on the van."]],
  [`${CLOSES} (Marsh et al., 2019; Lee, 2020, p. 4)`, ["citation", "(Marsh et al., 2019; Lee, 2020, p. 4)"]],
  [`${CLOSES} \ue200cite\ue202turn0news3\ue201`, ["citation", "\ue200cite\ue202turn0news3\ue201"]],
  [`${CLOSES} :contentReference[oaicite:0]{index=0}`, ["citation", ":contentReference[oaicite:0]{index=0}"]],
  [`{"keyPoints": ["${CLOSES}"], "risks": []}`, ["heading", 'keyPoints"']],
  [`${CLOSES}\n(Word count: 6)`, ["chatter", "(Word count: 6)"]],
  [`<think>It rained.</think>${CLOSES}`, ["reasoning", "<think>It rained.</think>"]],
])("only the claim is kept of %j", async (summary, setAside) => {
  const { claims, skipped } = await read(summary);
  expect(claims).toEqual([CLOSES]);
  expect(skipped).toContainEqual(setAside);
});

test.each([
  ["## Pirates stole a yacht", "Pirates stole a yacht"],
  ["## Library Burns Down In Riot", "Library Burns Down In Riot"],
  ["## Launch delayed by a week", "Launch delayed by a week"],
  ["## A £5m loss", "A £5m loss"],
  ["## Arson Inquiry", "Arson Inquiry"],
  ["## No Van", "No Van"],
  ["**Status: Open**", "Status: Open"],
  ["**Owner: Ilse**", "Owner: Ilse"],
  ["Hope this helps, and remember that the van is gone.", "the van is gone."],
  ["Hope this helps and Ilse was sacked.", "Ilse was sacked."],
  ["Let me know if you want more on the lawsuit.", "the lawsuit."],
  ["Would you like me to email Gerald Smith?", "Would you like me to email Gerald Smith?"],
  ["This summary covers the fire at the library.", "the fire at the library."],
  ["Let me know before the library plans its van.", "the library plans its van."],
  ["It flooded (March, 2019).", "It flooded (March, 2019)."],
  ["Here is a summary of how the library burned down:", "the library burned down"],
  ["**Takings: £2026**", "Takings: £2026"],
  ["Ilse said to let me know if it floods.", "Ilse said to let me know if it floods."],
  ["Pirates stole these:\n- https://example.org/yachts", "Pirates stole these:"],
  ["This is the latest version.", "This is the latest version."],
  ["If you have a ticket, entry is free.", "If you have a ticket, entry is free."],
])("%j states a fact, and is checked", async (line, claim) => {
  expect((await read(`${line}\n\n${CLOSES}`)).claims).toEqual([claim, CLOSES]);
});

test.each([" .<n>", ".[1] ", ".", ".<br>", ".** **"])("%j parts two claims", async (joint) => {
  const { hypotheses } = await read(`It closes in March${joint}Pirates stole a yacht.`);
  expect(hypotheses).toEqual(["It closes in March.", "Pirates stole a yacht."]);
});

test.each([
  ["The choir will sing in:\n1. Leeds\n2. York", ["The choir will sing in: Leeds", "The choir will sing in: York"]],
  [
    "The board denied that:\n- Fees will rise.\n- Jobs will go.",
    ["The board denied that: Fees will rise.", "The board denied that: Jobs will go."],
  ],
  ["### Ilse\n- Booked the van", ["Ilse: Booked the van"]],
  ["- Fees\n  - £3 for adults\n- The van is free.", ["Fees: £3 for adults", "The van is free."]],
  ["- **Ilse:** The van is free.", ["Ilse: The van is free."]],
  ["| Owner | Due |\n|---|---|\n| Ilse | 3 May |", ["Owner: Ilse; Due: 3 May"]],
  ["| Fee | £3 |\n|---|---|\n| Term | a year |", ["Fee: £3", "Term: a year"]],
  [
    "| Cause | A leak on Sunday night |\n|---|---|\n| Term | a year |",
    ["Cause: A leak on Sunday night", "Term: a year"],
  ],
  ["| Law | France |\n|---|---|\n| Term | a year |", ["Law: France", "Term: a year"]],
  ["- **Arson:** The van is free.", ["Arson: The van is free."]],
  [
    '```json\n{"tasks": [{"owner": "Ilse", "due": "May"}], "van_booked": true, "staff": ["Zo\\u00eb"], "note": null}\n```',
    ["owner: Ilse; due: May", "van booked: true", "staff: Zoë"],
  ],
  ["It closed (Marsh and Oduya, 2019). It rained.", ["It closed.", "It rained."]],
  ["See the **new** [van](https://example.org) and `hours`.", ["See the new van and hours."]],
  ["However, the article says that it rained.", ["it rained."]],
  ["Ilse runs the van. She is ill.", ["Ilse runs the van.", "Ilse is ill."]],
  ["Ilse met Tom. He is ill.", ["Ilse met Tom.", "He is ill."]],
  ["1.5 million people came. -3% is the change.", ["1.5 million people came.", "-3% is the change."]],
  [
    "Der Bau beginnt am 5. April, und er ist mit 47 Mio. Euro nicht zu teuer.",
    ["Der Bau beginnt am 5. April, und er ist mit 47 Mio. Euro nicht zu teuer."],
  ],
])("%j is read as %j", async (summary, expected) => {
  expect((await read(summary)).hypotheses).toEqual(expected);
});

test.each([
  ["- [02:05] The dough rests overnight.", "The dough rests overnight."],
  ["The dough rests overnight (00:02:06).", "The dough rests overnight."],
  ["- [09:00] The dough rests overnight.", "[09:00] The dough rests overnight."],
  ["- [14:30] The dough rests overnight.", "[14:30] The dough rests overnight."],
])("a timestamp is set aside only where the recording bears it out: %j", async (summary, expected) => {
  const recording = indexSource(
    "1\n00:02:05,000 --> 00:02:08,000\nRest the dough overnight.\n\n2\n00:09:00,000 --> 00:09:03,000\nUse a pot.\n",
  );
  expect((await splitClaims(summary, recording)).statements.map(({ hypothesis }) => hypothesis.text)).toEqual([
    expected,
  ]);
});

test.each([
  [
    "The export failed on the orders table, which has nine rows.",
    ["The export failed on the orders table.", "the orders table has nine rows."],
  ],
  ["The board met in May and approved the plan.", ["The board met in May.", "The board approved the plan."]],
  [
    "Ilse, a librarian, drove the van, but the road was shut.",
    ["Ilse drove the van.", "Ilse is a librarian.", "the road was shut."],
  ],
  ["It sells maps, pens and ink.", ["It sells maps, pens and ink."]],
])("the clauses of %j", async (text, expected) => {
  const clauses = await splitClauses(tidyLine(text, { start: 0, end: text.length }));
  expect(clauses.map((clause) => clause.text)).toEqual(expected);
});
