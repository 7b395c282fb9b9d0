/** Text that is safe to put in a page. Only `html` makes it, so nothing can skip the escaping. */
class Markup {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  toString(): string {
    return this.#source;
  }
}
export type { Markup };

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** Control characters, and those that reverse the direction of the text after them. */
const UNPRINTABLE = /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu;

/** A template whose values are escaped. Attribute values must be in quotes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  const unindented = parts.map((part) => part.replace(/\n\s+/g, "\n"));
  return new Markup(unindented.map((part, index) => part + render(values[index])).join(""));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.toString();
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(render).join("");
  return String(content)
    .replace(UNPRINTABLE, "\ufffd")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
