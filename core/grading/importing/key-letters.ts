import { GroundsealError } from "../../base/errors.ts";
import { collectionIn, textOf } from "../../base/reading.ts";
import { quote } from "../../base/values.ts";
import { noteOn, type Source } from "../../dataset/editing.ts";
import { listedOptions } from "../reading/listed-options.ts";
import type { ImportCasesOptions } from "./options.ts";
import { labelOf, letterAt, MAX_OPTIONS, type PublishedOption } from "./published-options.ts";

/** A data frame writes 2.0 in a column of whole numbers that has a gap. */
const WHOLE_NUMBER = /^-?\d+(\.0+)?$/;
const SEVERAL_LETTERS = /^[A-Z](\s?[,;]\s?[A-Z])+$/;
const BY_INDEX = "--index-base 0 if the first option is 0, or --index-base 1 if it is 1";
const BY_SET = "If an answer must name them all, import with --check set";

export interface Question {
  line: number;
  input: string;
  /** From the columns of options. Without those, the input may list some. */
  options: readonly PublishedOption[];
}

/** Turns keys that are a publisher's labels, or places among the options, into our letters. */
export class KeyLetters {
  readonly #source: Source;
  readonly #check: string;
  readonly #settings: Pick<ImportCasesOptions, "indexBase" | "choices" | "abstain">;
  readonly #relabelled: number[] = [];
  readonly #lone: number[] = [];
  readonly #anyOf: number[] = [];
  readonly #several: number[] = [];
  /** Lines with a key that may be a place, though no base was given. */
  readonly #maybePlaces: number[] = [];
  #hasOtherKeys = false;
  /** The first of those lines whose key is no option's text either. */
  #onlyPlace: number | undefined;

  constructor(source: Source, check: string, settings: ImportCasesOptions) {
    this.#source = source;
    this.#check = check;
    this.#settings = settings;
  }

  /** A row's right answers. Under `set`, each of them lists its members. */
  lettered(keys: readonly string[], question: Question): string[] {
    if (this.#check === "set") return keys.map((key) => this.#letteredSet(key, question));
    return keys.map((key) => this.#letter(key, question));
  }

  /** Hears the cell of a row's own key, as opposed to those of other right answers. */
  noteKeys(keys: readonly string[], { line, options }: Question): void {
    if (options.some(({ label }, at) => label !== undefined && label !== letterAt(at))) {
      this.#relabelled.push(line);
    }
    if (options.length === 1) this.#lone.push(line);
    if (this.#check !== "choice") return;
    const [key = "", another] = keys;
    if (another !== undefined) this.#anyOf.push(line);
    else if (options.some(({ text }) => text === key)) return;
    else if (SEVERAL_LETTERS.test(key) || membersOf(key).length > 1) this.#several.push(line);
  }

  /** Refuses a file whose keys all look like places, unless they are all options' texts too. */
  finish(): string[] {
    const line = this.#onlyPlace;
    if (line !== undefined && !this.#hasOtherKeys) {
      throw new GroundsealError(
        "invalid-input",
        `${this.#source.place}:${line}: the keys are numbers, which may count the options from 0 or from 1. Nothing was imported.`,
        `Give ${BY_INDEX}.`,
      );
    }
    const anyOf = `with a list as the key, which under choice means any one of them. ${BY_SET}`;
    const asText = `taken as an option's text. For a place among the options, give ${BY_INDEX}`;
    return [
      ...noteOn(this.#relabelled, "case", "with options lettered A, B, … in place of their labels"),
      ...noteOn(this.#lone, "case", "with one option only: a cell that is not a list is option A"),
      ...noteOn(this.#anyOf, "case", anyOf),
      ...noteOn(this.#several, "key", `of several options, which choice cannot read. ${BY_SET}`),
      ...noteOn(this.#maybePlaces, "numeric key", asText),
    ];
  }

  #letteredSet(key: string, question: Question): string {
    const listed = membersOf(key);
    const members = listed.length > 0 ? listed : key.split(/[,;\s]+/);
    const letters = members.map((member) => this.#letter(member, question));
    return letters.every((it, at) => it === members[at]) ? key : JSON.stringify(letters);
  }

  #letter(key: string, question: Question): string {
    if (key === "") return key;
    const { indexBase } = this.#settings;
    const isNumber = WHOLE_NUMBER.test(key);
    if (isNumber && indexBase !== undefined) return this.#letterByPlace(key, indexBase, question);

    const { options, line } = question;
    const label = labelOf(isNumber ? String(Number(key)) : key);
    const place = label === undefined ? -1 : options.findIndex((it) => it.label === label);
    if (place >= 0 || !isNumber) this.#hasOtherKeys = true;
    else if (this.#check === "choice") this.#weighNumber(key, question);
    if (place >= 0) return letterAt(place);

    // Where the options are A, B and D, the key C would come to mean the publisher's D.
    const taken = options.find((_, at) => letterAt(at) === label)?.label;
    if (taken !== undefined && /[A-Z]/.test(taken)) {
      this.#source.reject(line, `the key ${quote(key)} is none of the options' labels`);
    }
    return key;
  }

  #letterByPlace(key: string, base: number, question: Question): string {
    const place = Number(key) - base;
    const count = textsOf(question).length || MAX_OPTIONS;
    if (place >= 0 && place < count) return letterAt(place);
    const message = `the key ${key} is no option's place: with --index-base ${base} those are ${base} to ${count + base - 1}`;
    this.#source.reject(question.line, message);
    return key;
  }

  #weighNumber(key: string, question: Question): void {
    const { choices = [], abstain } = this.#settings;
    const texts = textsOf(question);
    if ([...choices, abstain].includes(key)) this.#hasOtherKeys = true;
    else if (Number(key) >= 0 && Number(key) <= (texts.length || MAX_OPTIONS)) {
      this.#maybePlaces.push(question.line);
      if (!texts.includes(key)) this.#onlyPlace ??= question.line;
    } else if (texts.includes(key)) this.#hasOtherKeys = true;
  }
}

function textsOf({ input, options }: Question): string[] {
  return options.length > 0 ? options.map(({ text }) => text) : [...listedOptions(input).values()];
}

function membersOf(key: string): string[] {
  const collection = key.startsWith("[") ? collectionIn(key) : undefined;
  return collection?.kind === "list" ? collection.items.map((item) => textOf(item).trim()) : [];
}
