// The headings and lead-ins under which the items of a list are read, as "Leeds" is under "The choir will sing in:".
import { type Block, isListed } from "../text/markdown.ts";
import { joined, type Rewritten } from "../text/tidy.ts";

interface LeadIn {
  line: Rewritten;
  indent: number;
  /** Whether even a whole sentence needs it, as after "The board denied that:". */
  open: boolean;
}

export const endsOpen = (line: string): boolean =>
  /\b(that|if|unless|when|to|not|will|must|may|should|said|says|\w+ed)\s*:$/i.test(line);

export class LeadIns {
  /** Those that state a fact, until an item has been checked with them. */
  readonly unchecked = new Set<Rewritten>();
  private heading: LeadIn | undefined;
  private nested: LeadIn[] = [];

  /** Drops those that do not reach this block. */
  enter(block: Block): void {
    this.nested = isListed(block) ? this.nested.filter(({ indent }) => indent < block.indent) : [];
    if (block.kind === "heading") this.heading = undefined;
  }

  add(given: Rewritten, block: Block, statesFact: boolean): void {
    const line = /[:：]$/.test(given.text) ? given : joined(given, ":");
    const leadIn = {
      line,
      indent: isListed(block) ? block.indent : -1,
      open: statesFact && endsOpen(line.text),
    };
    if (statesFact) this.unchecked.add(line);
    if (block.kind === "heading" && !statesFact) this.heading = leadIn;
    else this.nested.push(leadIn);
  }

  /** An item after the lead-ins that it needs. Only the first item under one that states a fact owns its words. */
  read(item: Rewritten, isWhole: boolean): Rewritten {
    const over = this.nested.length > 0 ? this.nested : this.heading ? [this.heading] : [];
    const needed = over.filter(({ line, open }) => open || !isWhole || this.unchecked.has(line));
    return joined(...needed.flatMap(({ line }) => [this.unchecked.delete(line) ? line : line.text, " "]), item);
  }
}
