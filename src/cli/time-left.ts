import { duration } from "../stats/decimals.ts";
import { note } from "../terminal/output.ts";

const FIRST_AFTER_SECONDS = 5;
const WORTH_SAYING_SECONDS = 60;
/** Each estimate waits this many times as long as the one before it. */
const SPACING = 4;

/** Says now and then how long a run has to go. The clock starts after the first record, which pays for loading. */
export function createTimeLeft(): { update(share: number): void; restart(): void } {
  let start: { share: number; at: number } | undefined;
  let due = FIRST_AFTER_SECONDS;
  return {
    restart() {
      start = undefined;
    },
    update(share) {
      const at = performance.now() / 1000;
      start ??= { share, at };
      const elapsed = at - start.at;
      if (elapsed < due || share <= start.share) return;
      due = SPACING * elapsed;
      const left = (elapsed * (1 - share)) / (share - start.share);
      if (left >= WORTH_SAYING_SECONDS)
        note(`${Math.floor(100 * share)}% of the records are done, with about ${duration(left)} to go.`);
    },
  };
}
