interface WordChoice {
  tabIndex: number;
  onClick(): void;
  onKeyDown(event: KeyboardEvent): void;
}

const ARROWS = { words: ["ArrowLeft", "ArrowRight"], rows: ["ArrowUp", "ArrowDown"] };

/** Makes the buttons in a `.summary`, or in `.rows`, one stop for Tab, within which the arrows, Home and End choose. */
export function wordChoice(
  word: number,
  chosen: number | undefined,
  choose: (word: number) => void,
  layout: keyof typeof ARROWS = "words",
): WordChoice {
  const [back, on] = ARROWS[layout];
  return {
    tabIndex: word === (chosen ?? 0) ? 0 : -1,
    onClick: () => choose(word),
    onKeyDown(event) {
      const group = (event.currentTarget as HTMLElement).closest(".summary, .rows");
      const buttons = group?.querySelectorAll<HTMLElement>("[aria-pressed]") ?? [];
      const to = { [back]: word - 1, [on]: word + 1, Home: 0, End: buttons.length - 1 }[event.key];
      if (to === undefined || !buttons[to] || event.altKey || event.metaKey) return;
      event.preventDefault();
      buttons[to].focus();
      choose(to);
    },
  };
}
