// A file of lines that a later try walks through, keeping some, removing others and putting new ones between them.
// Such edits wait in a journal of their own, so the file is whole at every moment, and a kill loses none of them.
import { existsSync, renameSync, rmSync } from "node:fs";
import { type Line, readLines } from "../records/lines.ts";
import { Journal } from "./journal.ts";

/** A result holds its record and more, so it may be longer than any record that is read. */
export const LONGEST_LINE = 500e6;

/** Puts `text` before a line, or without one removes that line. Edits come in the order of their lines. */
type Edit = [line: number, text?: string];

export class Ledger {
  /** The first of the earlier lines that has not been passed. */
  next: Line | undefined;
  private readonly path: string;
  private readonly beforeChange: () => void;
  private readonly journal: Journal;
  private readonly earlier: AsyncGenerator<Line>;
  private edits: Journal | undefined;

  private constructor(path: string, beforeChange: () => void) {
    this.path = path;
    this.beforeChange = beforeChange;
    this.journal = new Journal(path);
    this.earlier = linesOf(path);
  }

  static async open(path: string, beforeChange = (): void => {}): Promise<Ledger> {
    await applyEdits(path, beforeChange);
    const ledger = new Ledger(path, beforeChange);
    await ledger.pass();
    return ledger;
  }

  /** Moves past the next line, which stays unless it is removed, and returns it. */
  async pass(): Promise<Line> {
    const passed = this.next as Line;
    this.next = (await this.earlier.next()).value;
    return passed;
  }

  /** `before` is what `next` was at the place for this line. */
  insert(text: string, before: Line | undefined): void {
    if (before) this.edit([before.number, text]);
    else {
      this.beforeChange();
      this.journal.add(text);
    }
  }

  remove({ number }: Line): void {
    this.edit([number]);
  }

  /** Makes this the next line, unless it is already. */
  async put(text: string): Promise<void> {
    if (this.next?.text === text) await this.pass();
    else this.insert(text, this.next);
  }

  /** Returns how many lines there were. */
  async removeRest(): Promise<number> {
    let count = 0;
    for (; this.next; count++) this.remove(await this.pass());
    return count;
  }

  discardEdits(): void {
    this.edits?.close();
    this.edits = undefined;
    rmSync(editsOf(this.path), { force: true });
  }

  /** Windows replaces no file that is open, so all are closed first. */
  async close(): Promise<void> {
    await this.earlier.return(undefined);
    this.edits?.close();
    this.journal.close();
    await applyEdits(this.path, this.beforeChange);
  }

  private edit(edit: Edit): void {
    this.edits ??= new Journal(editsOf(this.path));
    this.edits.add(JSON.stringify(edit));
  }
}

const editsOf = (path: string): string => `${path}.edits`;

async function* linesOf(path: string): AsyncGenerator<Line> {
  if (!existsSync(path)) return;
  for await (const line of readLines(path, { longest: LONGEST_LINE })) if (line.error || line.text.trim()) yield line;
}

/** The edits are removed only once the draft is whole, so a kill at any step leaves one or the other to go on from. */
async function applyEdits(path: string, beforeChange: () => void): Promise<void> {
  const draft = `${path}.edited`;
  if (existsSync(editsOf(path))) {
    beforeChange();
    new Journal(editsOf(path)).close();
    rmSync(draft, { force: true });
    const journal = new Journal(draft);
    try {
      for await (const text of edited(linesOf(path), linesOf(editsOf(path)))) journal.add(text);
    } finally {
      journal.close();
    }
    rmSync(editsOf(path));
  }
  if (existsSync(draft)) renameSync(draft, path);
}

async function* edited(lines: AsyncGenerator<Line>, edits: AsyncGenerator<Line>): AsyncGenerator<string> {
  let line = await lines.next();
  for await (const edit of edits) {
    const [number, text]: Edit = JSON.parse(edit.text);
    for (; !line.done && line.value.number < number; line = await lines.next()) yield line.value.text;
    if (text !== undefined) yield text;
    else if (line.value?.number === number) line = await lines.next();
  }
  for (; !line.done; line = await lines.next()) yield line.value.text;
}
