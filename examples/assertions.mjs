// A test of a summarizer's output. Run it with: node --test examples/assertions.mjs
import { test } from "node:test";
import { assertCovers, assertSupported } from "sumscope/assert";

const source =
  "The ferry to Holm Island will stop running on Sunday, after divers found cracks in its hull. " +
  "Engineers expect the repairs to take three weeks. A smaller boat will take foot passengers twice a day.";

// Call your own summarizer here.
const summary = "The Holm Island ferry stops on Sunday. Its cracked hull is expected to take three weeks to repair.";

test("the summary says nothing that the article does not", () => assertSupported({ source, summary }));

test("the summary says when the ferry stops, and for how long", () =>
  assertCovers({ summary, keyFacts: ["The ferry will stop on Sunday.", "Repairs should take three weeks."] }));
