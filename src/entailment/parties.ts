// Those who go by both a role and a name: `Helix Ltd ("Supplier")` in a contract, and `Agent (Priya)` in a call.
import { isStopWord } from "../text/word-lists.ts";

export interface Party {
  role: string;
  name: string;
}

const ROLE = new RegExp(
  `\\b(?:${`agent customer client caller supplier vendor provider contractor consultant buyer seller purchaser landlord
  tenant lessor lessee licensor licensee lender borrower guarantor employer employee company distributor manufacturer
  carrier insurer insured owner party recipient discloser processor controller partner support rep representative advis[eo]r
  operator sales prospect manager chair host guest moderator interviewer candidate doctor nurse patient teacher student
  analyst engineer technician assistant user speaker person head lead ceo cfo cto`.replace(/\s+/g, "|")})(?![a-z])`,
  "i",
);
export const isRole = (label: string): boolean => ROLE.test(label);

const COMPANY_FORM = "(?:Inc|Ltd|Limited|LLC|LLP|L\\.?P|plc|PLC|GmbH|AG|S\\.?A|B\\.?V|N\\.?V|Corp|Co|Pty)\\.?";
/** A point belongs to a name only after a title, an initial or a company's form. */
const NAME_PART = String.raw`(?:(?:Mrs?|Ms|Dr|St)\.|(?:\p{Lu}\.){1,4}|\p{Lu}[\p{L}\d&'’-]{0,30})`;
const NAME = String.raw`${NAME_PART}(?: (?:(?:&|of|de|van) )?${NAME_PART}){0,6}(?:, ${COMPANY_FORM}| plc|(?<=${COMPANY_FORM})\.(?= [(a-z]))?`;
/** As in ", a company registered in Leeds" and "of 4 Mill Lane". */
const DESCRIPTION = String.raw`(?:(?:,? (?:an?|of|whose|with|having|incorporated|registered|located|residing|trading) | \((?=[^"“)]*\)))[^"“\n]{0,200}?)?`;
const TERM = String.raw`\p{Lu}\p{L}+(?: \p{Lu}\p{L}*)?`;
const DEFINITIONS = [
  String.raw`(?<![\p{L}\d.&'’-])(?<name>${NAME})${DESCRIPTION},? \((?:[a-z ,]{0,40}["“'‘](?:[Tt]he )?|the )(?<role>${TERM})["”'’]?\)`,
  String.raw`(?<![\p{L}\d.&'’-])(?<name>${NAME}),? (?:is|hereinafter|(?:hereinafter )?referred to as) (?:the )?["“](?<role>${TERM})[,.]?["”]`,
  `["“](?<role>${TERM})["”] (?:means|shall mean|refers to|is) (?<name>${NAME})`,
  String.raw`(?<=^ ?|\. )["“]?(?<role>${TERM})["”]?: (?<name>${NAME})(?=[,;.]|$)`,
].map((pattern) => new RegExp(pattern, "gmu"));
const IS_COMPANY = new RegExp(` ${COMPANY_FORM}$`);
const ACTS =
  /(\p{Lu}\p{L}{0,30}) (?:(?:shall|will|may|must) (?!(?:not )?be )|agrees|grants|pays|warrants|is responsible)/gu;

/** The terms that a contract defines for its parties. One such as "Services" does nothing, and so stands for no one. */
export function findParties(text: string): Party[] {
  const actors = new Set(Array.from(text.matchAll(ACTS), ([, term]) => term));
  const parties = new Map<string, Party>();
  for (const { 0: definition, groups = {} } of DEFINITIONS.flatMap((pattern) => [...text.matchAll(pattern)])) {
    const { role } = groups;
    const name = groups.name.replace(/^(?:Between|And) /i, "");
    const isParty =
      actors.has(role.replace(/.* /, "")) || (definition.endsWith(")") && (isRole(role) || IS_COMPANY.test(name)));
    if (isParty && !parties.has(role) && (IS_COMPANY.test(name) || !wordsOf(name).includes(role.toLowerCase())))
      parties.set(role, { role, name });
  }
  return [...parties.values()];
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];

/**
 * What a passage should call each party, for a checker that cannot look up who is who: whatever the claim calls it. One
 * that the claim leaves out is called as the others are.
 */
export function namer(parties: readonly Party[], claim: string): (party: Party) => string {
  const used = new Set(wordsOf(claim));
  const isTelling = (word: string): boolean =>
    word.length > 2 && !isStopWord(word) && parties.filter(({ name }) => wordsOf(name).includes(word)).length < 2;
  const isNamed = ({ name }: Party): boolean =>
    wordsOf(name.replace(IS_COMPANY, "")).some(
      (word) => used.has(word) && isTelling(word) && !/^(mrs|miss)$/.test(word),
    );
  const hasRole = ({ role }: Party): boolean => wordsOf(role).every((word) => used.has(word));
  return (party) => {
    if (party.role === party.name) return party.name;
    if (hasRole(party)) return isNamed(party) ? `${party.name} (${party.role})` : party.role;
    return parties.some(isNamed) ? party.name : party.role;
  };
}

/** A sentence with each defined term replaced. Its definition, in quotes or brackets, is left alone. */
export function withParties(sentence: string, parties: readonly Party[], call: (party: Party) => string): string {
  return parties.reduce((text, party) => {
    const term = new RegExp(`(?<!["(](?:the )?)(?:\\b[Tt]he |\\b(?<![Tt]he ))${party.role}\\b(?! \\p{Lu}|:)`, "gu");
    return call(party) === party.role ? text : text.replace(term, () => call(party));
  }, sentence);
}
