import type { ComponentChildren, VNode } from "preact";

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
      onClick={() => run()}
    >
      {children}
    </button>
  );
}
