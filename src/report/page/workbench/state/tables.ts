// All that the workbench keeps. Results come from the server, and their texts never change. The rest is the user's,
// and no answer of the server replaces any of it without setting it aside.
import type { Coverage } from "../../../../coverage/coverage.ts";
import type { Cited } from "../../../../explain/citation/citations.ts";
import type { Explanation } from "../../../../explain/explanation.ts";
import type { Grounding } from "../../../../grounding/grounding.ts";
import type { SentenceEdit, SourceEdits } from "../../../documents.ts";
import type { Setup, Signed, Texts } from "../../../workbench-api.ts";

export interface Tables {
  explanations: Entry<Explained>;
  checks: Entry<Checked>;
  /** Under an explanation's id. */
  revisions: Revision;
  /** Under a check's id, or the name of a tab's draft. */
  drafts: Draft;
  /** A whole result is under its own id. It stays in its table until this is emptied, so removing needs no room. */
  removed: Removal;
}

/** Without a value, it removes one. */
export type Change = { [Name in keyof Tables]: { table: Name; id: string; value?: Tables[Name] } }[keyof Tables];

export type ResultTable = "explanations" | "checks";

export interface Entry<Result> {
  id: string;
  /** Orders the entries by when they came into this browser. */
  added: number;
  /** When it was made, in ISO 8601, if that is known. */
  time?: string;
  result: Result;
  /** How much of the source the model was sent, if the rest was held back. */
  sent?: number;
  /** The id of the check that this one followed from. */
  from?: string;
}

/** A result, or just some edits of its source, or texts that were dropped from a draft. */
export interface Removal {
  id: string;
  table: ResultTable | "drafts";
  /** The id in that table. */
  resultId: string;
  edits?: SentenceEdit[];
  texts?: Partial<Typed>[];
  time: number;
}

/** Later work may add scores and citations. An explanation from release 0.1.0 names no model. */
export type Explained = Explanation & Cited & Partial<Signed> & { citeSignature?: string };

/** Later work may add the coverage. */
export type Checked = Texts &
  Grounding &
  Partial<Coverage & Signed> & { keyFacts?: string[]; references?: string[]; coverSignature?: string };

export interface Revision extends SourceEdits {
  /** The sentence whose box is open. */
  typing?: SentenceEdit;
}

/** What is in the text boxes. */
export interface Typed extends Texts {
  /** One on each line. */
  keyFacts: string;
  reference: string;
}

export interface Draft {
  typed: Typed;
  /** Texts that gave way to others, or that came while the user was typing. The latest is first. */
  setAside: Partial<Typed>[];
  /** For explaining, where they differ from the server's defaults. */
  options?: Partial<Setup["defaults"]>;
}
