export interface EditedPart {
  text: string;
  /** False where the model no longer reads the changed source. */
  isRead: boolean;
}

interface Typing {
  sentence: number;
  text: string;
}

/** What the workbench adds to a document. */
export interface Live {
  /** The sentences that were edited, or that edits have pushed past the cut. One that is struck out has no parts. */
  changed: ReadonlyMap<number, readonly EditedPart[]>;
  isEdited(sentence: number): boolean;
  /** An empty text strikes the sentence out, and none restores it. What is in an open box is applied first. */
  edit(sentence: number, text?: string): void;
  /** What is in the open box. */
  typing?: Typing;
  /** Applies any other open box first. */
  open(sentence: number): void;
  /** Nothing closes the box, and discards what it holds. */
  type(typing?: Typing): void;
  apply(): void;
  /** Each decision's probability under the edits, once it is known. */
  edited?: readonly number[];
  methods: readonly string[];
  attribute(decision: number, method: string): void;
}
