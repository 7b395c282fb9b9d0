import { GroundsealError } from "../core/base/errors.ts";

/** How a command talks to the person while it works. All of it goes to standard error. */
export interface Terminal {
  readonly isInteractive: boolean;
  say(text: string): void;
  /** One line that the next replaces. Without a terminal, it is printed every few seconds. */
  progress(text: string): void;
  clearProgress(): void;
  ask(question: string): Promise<boolean>;
}

const QUIET_PROGRESS_MILLISECONDS = 5000;

/** Cases and answers can hold escape sequences and direction marks; they are shown, never obeyed. */
export function harmless(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(
      /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

export function openTerminal(): Terminal {
  const { stderr } = process;
  let isProgressShown = false;
  let lastProgressAt = Date.now();
  const clearProgress = (): void => {
    if (isProgressShown) stderr.write("\r\x1b[K");
    isProgressShown = false;
  };
  const say = (text: string): void => {
    clearProgress();
    stderr.write(`${harmless(text)}\n`);
  };
  return {
    get isInteractive() {
      return process.stdin.isTTY && stderr.isTTY;
    },
    say,
    clearProgress,
    progress(text) {
      if (stderr.isTTY) {
        stderr.write(`\r\x1b[K${harmless(text).slice(0, (stderr.columns || 80) - 1)}`);
        isProgressShown = true;
      } else if (Date.now() - lastProgressAt >= QUIET_PROGRESS_MILLISECONDS) {
        lastProgressAt = Date.now();
        say(text);
      }
    },
    async ask(question) {
      clearProgress();
      const { createInterface } = await import("node:readline");
      const lines = createInterface({ input: process.stdin, output: stderr });
      const answer = await new Promise<string>((resolve) => {
        lines.once("close", () => resolve("")).question(`${harmless(question)} [y/N] `, resolve);
      });
      lines.close();
      return /^y(es)?$/i.test(answer.trim());
    },
  };
}

/** Returns only if the person agrees, here or beforehand with --yes. */
export async function confirm(terminal: Terminal, question: string, yes = false): Promise<void> {
  if (yes) return;
  if (!terminal.isInteractive) {
    throw new GroundsealError(
      "not-confirmed",
      "Nothing was signed: there is no terminal to confirm on.",
      "Read what is shown above, then repeat the command with --yes.",
    );
  }
  if (!(await terminal.ask(question))) {
    throw new GroundsealError(
      "not-confirmed",
      "Nothing was signed.",
      "Repeat the command when you are ready, or record why not with `groundseal reject`.",
    );
  }
}
