import { useState, type ReactNode } from "react";
import { Button } from "./button.tsx";

const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

/** Spells out the characters that could hide or reorder what a person reads. */
export function visible(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(INVISIBLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `‹U+${code.padStart(4, "0")}›`;
  });
}

interface Props {
  text: string;
  /** In a box, in a fixed-width font. */
  code?: boolean;
  /** How many characters are shown until the person asks for more. */
  limit?: number;
}

const MORE = 100_000;

/** For whatever an agent, a model or the evidence wrote. */
export function PlainText({ text, code = false, limit = 4000 }: Props): ReactNode {
  const [extra, setExtra] = useState(0);
  const hidden = text.length - limit - extra;
  return (
    <div className={code ? "plain-text code" : "plain-text"}>
      {visible(text.slice(0, limit + extra))}
      {hidden > 0 && (
        <div>
          <Button kind="quiet" onClick={() => setExtra(extra + MORE)}>
            Show more ({hidden.toLocaleString("en")} characters left)
          </Button>
        </div>
      )}
    </div>
  );
}

/** One of groundseal's own messages, which set commands in backticks. */
export function Prose({ text, className = "" }: { text: string; className?: string }): ReactNode {
  const parts = visible(text).split(/`([^`\n]+)`/);
  return (
    <p className={`plain-text ${className}`}>
      {parts.map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </p>
  );
}
