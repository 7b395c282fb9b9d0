// PostgreSQL's text holds neither NUL nor half a surrogate pair. They are kept as U+FFFF, which is
// no character, and four hex digits.
const MARK = "\uFFFF";

export function escapeText(text: string): string {
  return text.replace(
    /[\0\uFFFF\p{Cs}]/gu,
    (unit) => MARK + unit.charCodeAt(0).toString(16).padStart(4, "0"),
  );
}

export function unescapeText(text: string): string {
  if (!text.includes(MARK)) return text;
  return text.replace(/\uFFFF([\da-f]{4})/g, (_match, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}
