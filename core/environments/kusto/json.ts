import { parseExactly } from "../../base/data.ts";

/** A long, or a decimal with more digits than any real has. */
const TOO_PRECISE = /^-?(\d{16,}|(?=[\d.]*[1-9][\d.]{18})[\d.]+)$/;

/** Nothing if the text is no JSON. */
export function jsonIn(text: string): unknown {
  try {
    return parseExactly(text.replace(/^\uFEFF/, ""), TOO_PRECISE);
  } catch {
    return undefined;
  }
}
