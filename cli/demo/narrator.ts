import { confirm, type Terminal } from "../terminal.ts";

export interface Narrator {
  heading: (title: string) => void;
  show: (text: string) => void;
  approve: (shown: string, question: string) => Promise<void>;
}

const WIDTH = 80;

export function narrate(terminal: Terminal, asks: boolean): Narrator {
  const show = (text: string): void => terminal.say(`${text}\n`);
  return {
    show,
    heading: (title) => show(`── ${title} `.padEnd(WIDTH, "─")),
    async approve(shown, question) {
      show(shown);
      if (asks) await confirm(terminal, question);
      show(asks ? "Signed." : "The demo approves this itself, with a throwaway key.");
    },
  };
}
