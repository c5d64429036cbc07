import { writeReport } from "../../dist/jobs/report/report.js";
import { answer, timed } from "../support.mjs";

await answer(({ folder }) => timed(() => writeReport(folder)));
