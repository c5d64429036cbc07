import { messageOf } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";

/** Writes a folder's report, and says whether it could. The results are already saved, so a failure is only a warning. */
export async function concludeRun(folder: string, observer: Observer): Promise<boolean> {
  // Imported only now, so that commands without a run folder start no slower.
  const { writeReport } = await import("./report.ts");
  try {
    await writeReport(folder);
    return true;
  } catch (error) {
    warn(observer, `The report was not written. ${messageOf(error)}`);
    return false;
  }
}
