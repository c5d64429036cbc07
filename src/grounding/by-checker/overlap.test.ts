import { expect, test } from "vitest";
import { indexSource } from "../../entailment/source-index.ts";
import { compareTerms, isAbsent } from "./overlap.ts";

/** What is wrong with each term of a claim, beside a source whose first sentence suits it best. */
function faultsOf(text, claim) {
  const source = indexSource(text);
  return compareTerms(source, claim, [...source.sentences.keys()]).flatMap((term) => {
    const isNew = isAbsent(term) && (term.isFigure || term.isName);
    const fault = term.conflicts
      ? "conflicts"
      : term.rival
        ? `is not ${text.slice(term.rival.start, term.rival.end)}`
        : isNew && "is new";
    return fault ? `${claim.slice(term.start, term.end)} ${fault}` : [];
  });
}

test.each([
  ["It raised 8500 pounds.", "It raised £8,500."],
  ["It raised £1,412,000.", "It raised £1.4 million."],
  ["It has 540 members.", "It has over 500 members."],
  ["It lasts thirty-six months.", "It lasts 3 years."],
  ["Sales fell by 3%.", "Sales changed by -3%."],
  ["Growth was -3%.", "There was a 3% decline."],
  ["He was charged twice.", "Billing Dispute"],
  ["She was in the intensive care unit.", "She was in the ICU."],
  ["It was run by Ren\u00e9e.", "It was run by Rene\u0301e."],
  ["The run took three nights. The table has 38 rows.", "The run took long on the table, which has 38 rows."],
])("%j has the figures and names of %j", (source, claim) => {
  expect(faultsOf(source, claim)).toEqual([]);
});

test.each([
  ["It made $35 million.", "It made £35 million.", "£35 million conflicts"],
  ["It made 35 euros.", "It made 35%.", "35% conflicts"],
  ["Growth was -3%.", "Growth was 3%.", "3% conflicts"],
  ["Growth was +3%.", "Growth was -3%.", "-3% conflicts"],
  ["It has 23 members.", "It has 20 members.", "20 is not 23"],
  ["It opened in 2019.", "It opened in about 2020.", "2020 is not 2019"],
  ["Invoices are payable in 30 days. A strike may last 60 days.", "Invoices are payable in 60 days.", "60 is not 30"],
  ["It was run by Ilse.", "It was run by Tomas.", "Tomas is new"],
])("beside %j, %j is wrong", (source, claim, fault) => {
  expect(faultsOf(source, claim)).toEqual([fault]);
});
