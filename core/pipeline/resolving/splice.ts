import { isNode, isScalar, stringify, type YAMLMap } from "yaml";
import { isDeepStrictEqual } from "node:util";

/** Text to put in place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  let [result, copied] = ["", 0];
  for (const splice of splices.toSorted((left, right) => left.start - right.start)) {
    result += text.slice(copied, splice.start) + splice.text;
    copied = splice.end;
  }
  return result + text.slice(copied);
}

/** Where a YAML node's value lies, without the white space that a block ends in. */
export function spanOf(text: string, node: unknown): { start: number; end: number } {
  const [start = 0, valueEnd = 0] = (isNode(node) ? node.range : undefined) ?? [];
  return { start, end: start + text.slice(start, valueEnd).trimEnd().length };
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line break that ends this line. */
export function lineEnd(text: string, offset: number): number {
  const lineBreak = /\r?\n|$/g;
  lineBreak.lastIndex = offset;
  return lineBreak.exec(text)?.index ?? text.length;
}

/** The start of the line that holds the dash of a block list's item. */
export function itemStart(text: string, item: unknown): number {
  let start = lineStart(text, spanOf(text, item).start);
  while (start > 0 && !/^ *-(\s|$)/.test(text.slice(start, lineEnd(text, start))))
    start = lineStart(text, start - 1);
  return start;
}

export type Fields = Readonly<Record<string, unknown>>;

interface FieldEdit {
  /** New values, for fields that are written or are to be added. */
  set: Fields;
  /** At least one written field has to stay. */
  remove?: readonly string[];
}

export function nameOf({ key }: { key: unknown }): string {
  return isScalar(key) ? String(key.value) : "";
}

/** The splices that set and remove fields of a YAML or JSON mapping. The others keep their bytes. */
export function editFields(text: string, map: YAMLMap, { set, remove = [] }: FieldEdit): Splice[] {
  const fields = map.items.map((pair) => {
    const key = spanOf(text, pair.key);
    const end = Math.max(key.end, spanOf(text, pair.value).end);
    return { name: nameOf(pair), key, end, stop: map.flow ? end : lineEnd(text, end) };
  });
  const first = fields[0]?.key.start ?? spanOf(text, map).start + 1;
  const isJson = text[first] === '"';
  const write = (value: unknown): string => (isJson ? JSON.stringify(value) : inlineYaml(value));
  const firstKept = fields.findIndex(({ name }) => !remove.includes(name));

  const splices = fields.flatMap(({ name, key, end, stop }, index): Splice[] => {
    if (Object.hasOwn(set, name)) return [{ start: key.end, end, text: `: ${write(set[name])}` }];
    if (!remove.includes(name)) return [];
    // A field goes with what parts it from the next, and after a kept one from the one before.
    return index < firstKept
      ? [{ start: key.start, end: fields[index + 1]?.key.start ?? end, text: "" }]
      : [{ start: fields[index - 1]?.stop ?? key.start, end: stop, text: "" }];
  });

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const between = map.flow ? ", " : newline + " ".repeat(first - lineStart(text, first));
  const added = Object.entries(set)
    .filter(([name]) => !fields.some((field) => field.name === name))
    .map(([name, value]) => `${write(name)}: ${write(value)}`);
  if (added.length === 0) return splices;
  const last = fields.at(-1);
  return [...splices, insertion(last?.stop ?? first, (last ? between : "") + added.join(between))];
}

/** The fields of `after` that differ from those of `before`. */
export function changedFields(before: Fields, after: Fields): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (name) => !isDeepStrictEqual(before[name], after[name]),
  );
}

/** One line that reads the same in a block and between braces. */
function inlineYaml(value: unknown): string {
  const options = { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 } as const;
  const written = stringify([value], options).trimEnd();
  return written.includes("\n") ? JSON.stringify(value) : written.slice(1, -1);
}
