import type { SentenceEdit, SourceEdits } from "../../documents.ts";

/** What the workbench adds to a document. */
export interface Live extends SourceEdits {
  /** Both apply what is in an open box first. */
  strike(sentence: number): void;
  restore(sentence: number): void;
  /** What is in the open box. */
  typing?: SentenceEdit;
  /** Applies any other open box first. */
  open(sentence: number): void;
  /** Nothing closes the box, and discards what it holds. */
  type(typing?: SentenceEdit): void;
  apply(): void;
  methods: readonly string[];
  attribute(decision: number, method: string): void;
}
