import { writeReport } from "../../dist/commands/report/report.js";
import { answer, timed } from "../support.mjs";

await answer(({ folder }) => timed(() => writeReport(folder)));
