import { isDeepStrictEqual } from "node:util";
import { isScalar, isSeq, parse, Scalar, type Pair, type YAMLMap, type YAMLSeq } from "yaml";
import { Criterion, hasKey, type KeyedCriterion } from "../../../schemas/criterion.ts";
import {
  changedFields,
  editFields,
  insertion,
  itemStart,
  lineEnd,
  lineStart,
  nameOf,
  spanOf,
  type Fields,
  type Splice,
} from "./splice.ts";

/** How a criterion is written, going by its key, so that an edit looks like what is around it. */
interface Style {
  quote(value: string): string;
  isJson: boolean;
  /** Between items on one line, and after a colon. */
  space: string;
  newline: string;
}

/** The splices that turn one criterion into another. Only the fields that differ are touched. */
export function editCriterion(
  text: string,
  written: YAMLMap,
  before: Criterion,
  after: Criterion,
): Splice[] {
  const changed = changedFields(before, after);
  const isKeyEdit =
    hasKey(before) &&
    hasKey(after) &&
    changed.every((name) => name === "expected" || name === "accept") &&
    before.accept.every((answer, index) => after.accept[index] === answer);
  if (isKeyEdit) return editKey(text, written, before, after);

  const names = written.items.map(nameOf);
  const fields: Fields = after;
  const set = Object.entries(fields).filter(([name]) =>
    names.includes(name) ? changed.includes(name) : !isDefault(after, name),
  );
  const remove = changed.filter((name) => fields[name] === undefined);
  return editFields(text, written, { set: Object.fromEntries(set), remove });
}

function isDefault(criterion: Criterion, name: string): boolean {
  return isDeepStrictEqual(
    Criterion.safeParse({ ...criterion, [name]: undefined }).data,
    criterion,
  );
}

/** Changes the key and adds to the accepted answers, in the style that they are written in. */
function editKey(
  text: string,
  written: YAMLMap,
  before: KeyedCriterion,
  after: KeyedCriterion,
): Splice[] {
  const expected = written.items.find(({ key }) => isScalar(key) && key.value === "expected");
  if (!expected) return [];
  const style = styleOf(text, expected);
  const splices: Splice[] = [];

  if (after.expected !== before.expected) {
    const { start, end } = spanOf(text, expected.value);
    const key = style.quote(after.expected);
    splices.push({ start, end, text: start === end ? padded(text, start, key) : key });
  }
  const added = after.accept.slice(before.accept.length).map((value) => style.quote(value));
  if (added.length === 0) return splices;
  const list = written.get("accept", true);
  return [
    ...splices,
    isSeq(list)
      ? extendList(text, list, added, style)
      : addList(text, written, expected, added, style),
  ];
}

/** A key that was left empty has no room of its own. */
function padded(text: string, at: number, key: string): string {
  return `${text[at - 1] === ":" ? " " : ""}${key}${text[at] === "#" ? " " : ""}`;
}

function extendList(text: string, list: YAMLSeq, added: string[], style: Style): Splice {
  const last = list.items.at(-1);
  const comma = `,${style.space}`;
  if (last === undefined) return insertion(spanOf(text, list).start + 1, added.join(comma));
  const { end } = spanOf(text, last);
  if (list.flow) return insertion(end, comma + added.join(comma));
  const start = itemStart(text, last);
  const dash = `${style.newline}${text.slice(start, text.indexOf("-", start))}- `;
  return insertion(lineEnd(text, end), dash + added.join(dash));
}

function addList(
  text: string,
  written: YAMLMap,
  expected: Pair,
  added: string[],
  { isJson, space, newline }: Style,
): Splice {
  const entry = `${isJson ? '"accept"' : "accept"}:${space}[${added.join(`,${space}`)}]`;
  const { end } = spanOf(text, expected.value);
  if (written.flow) return insertion(end, `,${space}${entry}`);
  const { start } = spanOf(text, expected.key);
  return insertion(
    lineEnd(text, end),
    newline + " ".repeat(start - lineStart(text, start)) + entry,
  );
}

function styleOf(text: string, { key, value }: Pair): Style {
  const isJson = isScalar(key) && key.type === Scalar.QUOTE_DOUBLE;
  const isCompact = isJson && text[spanOf(text, key).end + 1] !== " ";
  const old = isScalar(value) && !isJson ? value : undefined;
  return {
    isJson,
    space: isCompact ? "" : " ",
    newline: text.includes("\r\n") ? "\r\n" : "\n",
    quote(answer) {
      if (old?.type === Scalar.PLAIN && canBePlain(answer, old)) return answer;
      const isSingle = old?.type === Scalar.QUOTE_SINGLE && !/\p{Cc}/u.test(answer);
      return isSingle ? `'${answer.replaceAll("'", "''")}'` : JSON.stringify(answer);
    },
  };
}

/** Bare text that any YAML reader takes as text, or a bare number where one stood before. */
function canBePlain(answer: string, old: Scalar): boolean {
  if (!/^[\p{L}\p{N}](?:[\p{L}\p{N} ._/+-]*[\p{L}\p{N}])?$/u.test(answer)) return false;
  const read: unknown = parse(answer);
  return read === answer || (typeof read === "number" && typeof old.value === "number");
}
