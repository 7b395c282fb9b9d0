import { syntaxError } from "./errors.ts";

const SPACE = /(?:\s|\/\/.*)*/y;
const WORD = /[A-Za-z_$]\w*/y;
const STRING =
  /```[^]*?```|[hH]?(?:@"(?:[^"\n]|"")*"|@'(?:[^'\n]|'')*'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')/y;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

function unquote(literal: string) {
  if (literal.startsWith("```")) return literal.slice(3, -3);
  const text = literal.replace(/^h/i, "");
  if (text[0] === "@") return text.slice(2, -1).replaceAll(text[1] + text[1], text[1]);
  return text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|.)/g, (_, escape) =>
      escape.length > 1
        ? String.fromCharCode(parseInt(escape.slice(1), 16))
        : (ESCAPES[escape] ?? escape),
    );
}

/** Reads tokens on demand, since what a token is depends on where it stands. */
export class Tokens {
  text: string;
  at = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** The pattern must be sticky. */
  match(pattern: RegExp) {
    SPACE.lastIndex = this.at;
    pattern.lastIndex = this.at += SPACE.exec(this.text)![0].length;
    const found = pattern.exec(this.text)?.[0];
    if (found !== undefined) this.at += found.length;
    return found;
  }

  sees(pattern: RegExp) {
    const start = this.at;
    const found = this.match(pattern);
    this.at = start;
    return found !== undefined;
  }

  /** Takes these tokens, separated by spaces, or nothing. */
  eat(phrase: string) {
    return this.attempt(() =>
      phrase.split(" ").every((token) => {
        this.match(SPACE);
        if (!this.text.startsWith(token, this.at)) return false;
        this.at += token.length;
        const next = this.text[this.at] ?? "";
        return token === "=" ? !/[=~]/.test(next) : !(/\w$/.test(token) && /\w/.test(next));
      }),
    );
  }

  /** Goes back if `read` finds nothing. */
  attempt<T>(read: () => T): T {
    const start = this.at;
    const found = read();
    if (!found) this.at = start;
    return found;
  }

  expect(phrase: string) {
    if (!this.eat(phrase)) this.fail(`Expected '${phrase}'`);
  }

  end() {
    if (!this.sees(/$/y)) this.fail("A recognition error occurred");
  }

  fail(what: string): never {
    const lines = this.text.slice(0, this.at).split("\n");
    const near = this.text.slice(this.at, this.at + 20).trim();
    throw syntaxError(
      `${what} near '${near}'. [line:position=${lines.length}:${lines.at(-1)!.length}]`,
    );
  }

  string(): string | undefined {
    const literal = this.match(STRING);
    return literal && unquote(literal) + (this.string() ?? "");
  }

  maybeName() {
    return this.attempt(() => {
      if (!this.eat("[")) return this.match(WORD);
      const name = this.string();
      return this.eat("]") ? name : undefined;
    });
  }

  name() {
    return this.maybeName() ?? this.fail("Expected a name");
  }

  /** The `Name =` before an expression, if there is one. */
  label() {
    return this.attempt(() => {
      const name = this.maybeName();
      return name && this.eat("=") ? name : undefined;
    });
  }

  list<T>(read: () => T) {
    const items = [read()];
    while (this.eat(",")) items.push(read());
    return items;
  }

  enclosed<T>(read: () => T, open = "(", close = ")") {
    this.expect(open);
    const items: T[] = [];
    while (!this.eat(close)) {
      items.push(read());
      if (this.eat(close)) break;
      this.expect(",");
    }
    return items;
  }

  /** Such as `kind=inner`. Hints are read and ignored. */
  options(...names: string[]) {
    const found: Record<string, string> = {};
    const pattern = new RegExp(`(${["hint\\.\\w+", ...names].join("|")})(?=\\s*=[^=~])`, "y");
    for (let name; (name = this.match(pattern));) {
      this.expect("=");
      found[name] = this.match(/\w+/y) ?? this.string() ?? this.name();
    }
    return found;
  }
}
