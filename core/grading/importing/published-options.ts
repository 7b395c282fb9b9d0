import { collectionIn, textOf, type Cells, type Value } from "../../base/reading.ts";
import { quote, truncate } from "../../base/values.ts";

export const MAX_OPTIONS = 26;

/** An option as it was published. It is lettered by its place, whatever its label. */
export interface PublishedOption {
  text: string;
  /** In the form that `labelOf` gives. */
  label?: string;
}

const TEXT_NAMES = ["text", "value"];
const LABEL_NAMES = ["label", "key"];
const LABEL = /^(?:(?:option|choice|answer)[ _-]?)?\(?([a-z]|\d{1,2})[.):]?$/;

/** `b`, `(B)` and `option_b` are all the label `B`. */
export function labelOf(text: string): string | undefined {
  const label = LABEL.exec(text.normalize("NFKC").trim().toLowerCase())?.[1];
  return label?.toUpperCase().replace(/^0(?=\d)/, "");
}

export function letterAt(place: number): string {
  return String.fromCharCode("A".charCodeAt(0) + place);
}

/** A row's options, from a column for each or from one that holds them all, or what is wrong. */
export function optionsIn(cells: Cells, columns: readonly string[]): PublishedOption[] | string {
  const options: PublishedOption[] = [];
  for (const column of columns) {
    const value = cells.value(column) ?? { kind: "text", text: "" };
    const found = columns.length === 1 ? allOptions(value) : someOptions(value);
    if (!found) {
      return (
        `${quote(column)} holds ${truncate(textOf(value), 60)}, which is not a list of options, ` +
        "a dictionary of them by letter or number, or pairs of `text` and `label`"
      );
    }
    if (found.length > MAX_OPTIONS) return `more than ${MAX_OPTIONS} options`;
    options.push(...found);
  }
  if (options.length > MAX_OPTIONS) return `more than ${MAX_OPTIONS} options`;
  return options.slice(0, options.findLastIndex(({ text }) => text !== "") + 1);
}

function allOptions(value: Value): PublishedOption[] | undefined {
  if (!isScalar(value)) return optionsOf(value);
  if (textOf(value).trim() === "") return [];
  const collection = collectionIn(textOf(value));
  // Options that are typed in one cell reach the task as they are.
  return collection ? optionsOf(collection) : plainOptions([value]);
}

/** Beside other columns, text is one option even if it looks like a list. */
function someOptions(value: Value): PublishedOption[] | undefined {
  if (value.kind === "mapping") return undefined;
  return plainOptions(value.kind === "list" ? value.items : [value]);
}

function optionsOf(value: Value): PublishedOption[] | undefined {
  if (value.kind === "list") {
    return (
      plainOptions(value.items) ??
      labelled(value.items.map((it) => [memberOf(it, LABEL_NAMES), memberOf(it, TEXT_NAMES)]))
    );
  }
  if (value.kind !== "mapping") return undefined;
  const [labels, texts] = [memberOf(value, LABEL_NAMES), memberOf(value, TEXT_NAMES)];
  if (texts?.kind !== "list") {
    return labelled([...value.entries].map(([name, it]) => [{ kind: "text", text: name }, it]));
  }
  if (!labels) return plainOptions(texts.items);
  if (labels.kind !== "list" || labels.items.length !== texts.items.length) return undefined;
  return labelled(texts.items.map((text, place) => [labels.items[place], text]));
}

function plainOptions(items: readonly Value[]): PublishedOption[] | undefined {
  return items.every(isScalar) ? items.map((it) => ({ text: textOf(it).trim() })) : undefined;
}

/** In the order of the labels, so that a publisher's B is still B. */
function labelled(pairs: (Value | undefined)[][]): PublishedOption[] | undefined {
  const options = new Map<string, string>();
  for (const [typed, text] of pairs) {
    const label = typed && labelOf(textOf(typed));
    if (label === undefined || options.has(label) || !text || !isScalar(text)) return undefined;
    options.set(label, textOf(text).trim());
  }
  const sorted = [...options]
    .map(([label, text]) => ({ label, text }))
    .sort((a, b) => (a.label.padStart(2, "0") < b.label.padStart(2, "0") ? -1 : 1));
  // A Parquet struct has the labels of every row: 1 to 4 are empty in a row that uses A to D.
  const isNumber = ({ label }: { label: string }): boolean => /\d/.test(label);
  const [used, other] = [sorted.filter(isNumber), sorted.filter((it) => !isNumber(it))].filter(
    (kind) => kind.some(({ text }) => text !== ""),
  );
  return other ? undefined : (used ?? []);
}

function memberOf(value: Value, names: readonly string[]): Value | undefined {
  if (value.kind !== "mapping") return undefined;
  return [...value.entries].find(([name]) => names.includes(name.toLowerCase()))?.[1];
}

function isScalar({ kind }: Value): boolean {
  return kind === "text" || kind === "literal";
}
