import { jsonText } from "../../base/data.ts";
import { jsonValues } from "../../base/reading.ts";
import { filledLines, labelledAnswer, unwrapped } from "./presentation.ts";

export const BULLET = /^(?:[-*•+]|\d{1,4}[.)])\s+/;

/** The items of a JSON array, of a bulleted list, or between commas, semicolons and line breaks. */
export function readList(reply: string): string[] | undefined {
  const text = unwrapped(labelledAnswer(reply) ?? reply);
  if (/^none$/i.test(text)) return [];
  const items = jsonItems(text) ?? proseItems(text);
  return items?.map(unwrapped).filter((item) => item !== "");
}

function jsonItems(text: string): string[] | undefined {
  // Brackets inside an item, as in `argv[0]`, are no list.
  if (!/(?:^|: ?)\[/m.test(text)) return undefined;
  for (const value of jsonValues(text)) {
    if (Array.isArray(value)) return value.map(jsonText);
  }
  return undefined;
}

function proseItems(text: string): string[] | undefined {
  const lines = filledLines(/^\[[^[\]]*\]$|^\{[^{}]*\}$/.test(text) ? text.slice(1, -1) : text);
  const bullets = lines.filter((line) => BULLET.test(line));
  if (bullets.length > 0) return bullets.map((line) => line.replace(BULLET, ""));
  const items = lines
    .filter((line, position) => position > 0 || lines.length === 1 || !line.endsWith(":"))
    .flatMap((line) => line.split(/[,;，、；،](?: and )?/))
    .filter((item) => item.trim() !== "");
  return items.length > 0 ? items : undefined;
}
