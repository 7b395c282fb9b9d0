import { unique } from "../../base/system/collections.ts";
import { listAt, textAt } from "../../base/system/json.ts";
import { truncate } from "../../base/system/text.ts";

export interface Message {
  type: string;
  text: string;
}

/** Matched from the start, since later words can be the searcher's own. */
const PEER_TROUBLE =
  /^(\[[^\]]*\]:? )*(unable to distribute to|search results (might|may) be incomplete|(reading|unknown) error (while waiting )?for (peer|indexer)|timed out waiting for peer|one or more peers|search process did not exit cleanly|the search process .{0,200}on (the )?peer)/i;

const CUT_SHORT = /truncat|incomplete|partial|finaliz|limit .{0,60}reached|reached .{0,60}limit/i;

export function messagesIn(holder: unknown): Message[] {
  return listAt(holder, "messages").map((message) => ({
    type: (textAt(message, "type") ?? "").toUpperCase(),
    text: truncate(textAt(message, "text") ?? "", 1000),
  }));
}

export function joined(messages: readonly Message[]): string {
  return unique(messages.map(({ text }) => text))
    .slice(0, 10)
    .join(" ");
}

export const isError = ({ type }: Message): boolean => type === "FATAL" || type === "ERROR";

export const isPeerTrouble = ({ text }: Message): boolean => PEER_TROUBLE.test(text);

/** A subsearch that was cut off is reported as mere information. */
export function isCutShort({ type, text }: Message): boolean {
  const counts = type === "WARN" || (type === "INFO" && /^\[subsearch\]/i.test(text));
  return counts && CUT_SHORT.test(text);
}
