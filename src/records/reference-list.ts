// A column for one reference may hold a list: of its sentences, as in PubMed, or of several references, as in SciTLDR.
import { option, SumscopeError } from "../errors.ts";
import { findSentenceMarkers } from "../text/markers.ts";
import { splitSentences } from "../text/sentences.ts";
import type { Move } from "./columns.ts";
import { findReferences } from "./fields.ts";
import { isTextList } from "./record.ts";

/** Joins the list in `reference`, or moves it to `references`. */
export function settleReferenceList(record: Record<string, unknown>, { column, stated }: Move): void {
  const list = record.reference;
  const texts = (isTextList(list) && findReferences({ references: list.map((text) => text ?? "") })) || [];
  const longer = texts.filter((text) => splitSentences(text.replace(/<\/?\w>/g, "").trim()).length > 1);
  if (texts.length < 2 || 2 * longer.length >= texts.length || record.references) {
    record.references ??= list;
    delete record.reference;
    return;
  }
  const isMarked = texts.every((text) => findSentenceMarkers(text.trim())[0]?.start === 0);
  if (!stated && !isMarked && !Array.isArray(record.summary)) {
    throw new SumscopeError(
      `The list in "${column}" may be one reference's sentences, or several references. For the first add ` +
        `${option("fields", { reference: column })}, and for the second ${option("fields", { references: column })}.`,
    );
  }
  record.reference = texts.join("\n");
}
