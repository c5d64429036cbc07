interface WordChoice {
  tabIndex: number;
  onClick(): void;
  onKeyDown(event: KeyboardEvent): void;
}

/** Makes the buttons in a `.summary` one stop for Tab, within which the arrows, Home and End choose a word. */
export function wordChoice(word: number, chosen: number | undefined, choose: (word: number) => void): WordChoice {
  return {
    tabIndex: word === (chosen ?? 0) ? 0 : -1,
    onClick: () => choose(word),
    onKeyDown(event) {
      const buttons = (event.currentTarget as HTMLElement).closest(".summary")?.querySelectorAll("button") ?? [];
      const to = { ArrowLeft: word - 1, ArrowRight: word + 1, Home: 0, End: buttons.length - 1 }[event.key];
      if (to === undefined || !buttons[to] || event.altKey || event.metaKey) return;
      event.preventDefault();
      buttons[to].focus();
      choose(to);
    },
  };
}
