import { parseEsql } from "../../../../environments/esql/parse.ts";
import { sourcesOf } from "../../../../environments/esql/sources.ts";
import { unique } from "../../../../base/system/collections.ts";
import { listOf } from "../fields.ts";
import { esqlOf, type Reference } from "./reference.ts";

const AVAILABLE_DATA = /\bAvailable data:[ \t]*(.+)/i;

export function namesItsData(prompt: string): boolean {
  return AVAILABLE_DATA.test(prompt);
}

/** The index patterns that the prompt names, else those of `index`, else those that the ES|QL reads. */
export function indicesOf(reference: Reference): string[] {
  const { prompt = "", index } = reference;
  const parsed = parseEsql(esqlOf(reference) ?? "");
  const lists = [
    AVAILABLE_DATA.exec(prompt)?.[1]?.replace(/\(.*|\.\s*$/, ""),
    listOf(index).join(","),
    parsed.ok ? sourcesOf(parsed.query).join(",") : undefined,
  ];
  const list = lists.find((text) => text?.trim()) ?? "";
  return unique(list.split(/[\s,"`]+/)).filter((name) => name !== "" && !name.startsWith("-"));
}

/** Whether some name fits both patterns. Either may hold `*`. */
export function overlap(left: string, right: string): boolean {
  // reached[j]: some text fits both the part of `left` read so far and the first j of `right`.
  let reached: boolean[] = [];
  for (let i = 0; i <= left.length; i++) {
    const above = reached;
    reached = [];
    for (let j = 0; j <= right.length; j++) {
      const [mine, theirs] = [left[i - 1], right[j - 1]];
      reached[j] =
        (i === 0 && j === 0) ||
        (above[j] === true && (mine === "*" || right[j] === "*")) ||
        (reached[j - 1] === true && (theirs === "*" || left[i] === "*")) ||
        (above[j - 1] === true && mine === theirs);
    }
  }
  return reached[right.length] === true;
}
