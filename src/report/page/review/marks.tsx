// A reader's own verdicts on claims and facts. The browser keeps them until a run has taken them in.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Fact } from "../../../coverage/coverage.ts";
import type { Claim } from "../../../grounding/grounding.ts";
import { type PersonVerdict, subjectOf, verdictOn, verdictsFile } from "../../../judging/verdicts.ts";
import { counted } from "../format.ts";
import { Checkbox } from "../parts/controls.tsx";
import { download } from "../parts/panel.tsx";

/** All local files may share one store. */
const KEY = `sumscope marks ${location.pathname}`;

/** They are also kept here, for a browser that stores nothing. */
let kept: PersonVerdict[] = [];

function load(): PersonVerdict[] {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null") ?? kept;
  } catch {
    return kept;
  }
}

function store(marks: PersonVerdict[]): PersonVerdict[] {
  kept = marks;
  try {
    localStorage.setItem(KEY, JSON.stringify(marks));
  } catch {
    // They can still be saved as a file.
  }
  return marks;
}

interface Marks {
  marks: PersonVerdict[];
  /** Without a verdict, the subject's mark is removed. */
  mark(subject: string, verdict?: PersonVerdict): void;
}

const MarksContext = createContext<Marks | undefined>(undefined);

export function WithMarks({ earlier, children }: { earlier: PersonVerdict[]; children: ComponentChildren }): VNode {
  const [marks, setMarks] = useState(() => {
    const applied = new Map(earlier.map((each) => [subjectOf(each), each.verdict]));
    return store(load().filter((each) => applied.get(subjectOf(each)) !== each.verdict));
  });
  useEffect(() => {
    const followOtherTabs = (): void => setMarks(load());
    addEventListener("storage", followOtherTabs);
    return () => removeEventListener("storage", followOtherTabs);
  }, []);
  const mark: Marks["mark"] = (subject, verdict) =>
    setMarks(store([...marks.filter((each) => subjectOf(each) !== subject), ...(verdict ? [verdict] : [])]));
  const save = (): void => download("verdicts", "json", verdictsFile([...earlier, ...marks]));
  return (
    <MarksContext.Provider value={{ marks, mark }}>
      {children}
      {marks.length > 0 && (
        <p class="marks" role="status">
          <button type="button" class="primary" onClick={save}>
            Save verdicts
          </button>
          <span>
            <b>{counted(marks.length, "new mark")}.</b> For the figures to follow, repeat the command with{" "}
            <code>--verdicts verdicts.json</code>
          </span>
        </p>
      )}
    </MarksContext.Provider>
  );
}

interface MarkingProps {
  of: { label?: string; source?: string; summary: string };
  item: Claim | Fact;
}

/** The workbench has no marks, and gets nothing. */
export function Marking({ of, item }: MarkingProps): VNode | null {
  const context = useContext(MarksContext);
  if (!context) return null;
  const [right, wrong] = [true, false].map((isRight) => verdictOn({ ...of, id: of.label }, item, isRight));
  const subject = subjectOf(right);
  const given = context.marks.find((each) => subjectOf(each) === subject)?.verdict;
  const box = (label: string, verdict: PersonVerdict, checked: boolean): VNode => (
    <Checkbox label={label} checked={checked} set={(wanted) => context.mark(subject, wanted ? verdict : undefined)} />
  );
  return (
    <fieldset class="marking unsaved" aria-label="Your verdict">
      {box("Rightly judged", right, given === right.verdict)}
      {box("Wrongly judged", wrong, given !== undefined && given !== right.verdict)}
    </fieldset>
  );
}
