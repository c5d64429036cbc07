import type { ComponentChildren, VNode } from "preact";
import type { Column } from "../parts/table.tsx";

interface ButtonProps {
  run(): void;
  primary?: boolean;
  disabled?: boolean;
  /** For a screen reader, if the text alone does not say what it acts on. */
  label?: string;
  children: ComponentChildren;
}

export function Button({ run, primary, disabled, label, children }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={primary ? "primary" : undefined}
      disabled={disabled}
      aria-label={label}
      // The second click of a double one would repeat the work, or land on whatever has moved under the pointer.
      onClick={({ detail }) => detail < 2 && run()}
    >
      {children}
    </button>
  );
}

/** A button on each row of a table. */
export function buttonColumn<Row>(name: string, labelOf: (row: Row) => string, run: (row: Row) => void): Column<Row> {
  const show = (row: Row): VNode => (
    <Button label={`${name} ${labelOf(row)}`} run={() => run(row)}>
      {name}
    </Button>
  );
  return { name, value: () => undefined, show };
}
