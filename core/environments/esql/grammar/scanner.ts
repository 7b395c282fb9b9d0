import type { Subquery } from "../tree.ts";

/** The shapes of tokens. Which of them apply depends on the command, so its rule chooses. */

const PLAIN_NAME = String.raw`[a-z]\w*|[_@]\w+`;
const QUOTED_NAME = "`(?:[^`]|``)+`";
const PLAIN_PATTERN = String.raw`[a-z*][\w*]*|[_@][\w*]+`;

/** As in Elasticsearch, a command's name runs on through brackets: `WHERE(a)` is no command. */
export const COMMAND = /[^ \t\r\n[\]/]+/y;
export const WORD = new RegExp(PLAIN_NAME, "iy");
export const NAME = new RegExp(`${PLAIN_NAME}|${QUOTED_NAME}`, "iy");
export const NAME_PATTERN = new RegExp(`(?:${PLAIN_PATTERN}|${QUOTED_NAME})+`, "iy");
export const PATTERN_PIECE = new RegExp(`${QUOTED_NAME}|\\*|[^\`*]+`, "g");
export const PARAMETER = /\?\??(?:[a-z_]\w*|\d+)?/iy;
export const VALUE_PARAMETER = /\?(?!\?)(?:[a-z_]\w*|\d+)?/iy;
export const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
export const STRING = /"""[^\r\n]*?"{3,5}|"(?!"")(?:[^\r\n"\\]|\\[tnr"\\])*"/iy;
const SYMBOL = /::|=~|[=!<>]=|[^]/uy;

/** A lone slash belongs to date math, as in `<logs-{now/d}>`. */
export const SOURCE = /(?:[^:"=|,[\]/() \t\r\n]|\/[^*/])+/y;
export const POLICY = /[^\\/?"<>|,#:() \t\r\n]+(?::[^\\/?"<>|,#:() \t\r\n]+)?/y;

/** Elasticsearch's own limit. */
const MAX_LENGTH = 1_000_000;
const MAX_DEPTH = 200;

const SPACE = /[ \t\r\n]+|\/\/[^\r\n]*/y;
const COMMENT_MARK = /\/\*|\*\//g;
const SHOWN = /[\w@]{1,40}|[=!<>:~&]{1,3}|[!-~]/y;

export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** A place in a query. It always stands at a token, past white space and comments. */
export class Scanner {
  readonly text: string;
  /** Given from outside: through it the innermost rules reach the outermost, which imports them. */
  readonly subquery: () => Subquery;
  offset = 0;
  #endOfLastToken = 0;
  #depth = 0;

  constructor(text: string, subquery: (scanner: Scanner) => Subquery) {
    this.text = text;
    this.subquery = (): Subquery => subquery(this);
    if (text.length > MAX_LENGTH) this.fail("the query has over a million characters");
    this.moveTo(0);
  }

  get isAtEnd(): boolean {
    return this.offset >= this.text.length;
  }

  peek(lexeme: RegExp): string | undefined {
    lexeme.lastIndex = this.offset;
    return lexeme.exec(this.text)?.[0];
  }

  take(lexeme: RegExp): string | undefined {
    const token = this.peek(lexeme);
    if (token !== undefined) this.moveTo(this.offset + token.length);
    return token;
  }

  /** Whether a symbol or a keyword is next. */
  sees(token: string, lexeme?: RegExp): boolean {
    // Most tests fail, and the first character says so far sooner than a pattern does.
    if (this.text[this.offset]?.toLowerCase() !== token[0]) return false;
    return this.peek(lexeme ?? (/^[a-z]/.test(token) ? WORD : SYMBOL))?.toLowerCase() === token;
  }

  accept(token: string, lexeme?: RegExp): boolean {
    const isNext = this.sees(token, lexeme);
    if (isNext) this.moveTo(this.offset + token.length);
    return isNext;
  }

  acceptAny<Token extends string>(...tokens: Token[]): Token | undefined {
    return tokens.find((token) => this.accept(token));
  }

  expect(token: string, lexeme?: RegExp): void {
    if (!this.accept(token, lexeme)) this.expected(`"${token.toUpperCase()}"`);
  }

  /** One or more items. */
  list<Item>(item: (scanner: this) => Item, separator = ","): [Item, ...Item[]] {
    const items: [Item, ...Item[]] = [item(this)];
    while (this.accept(separator)) items.push(item(this));
    return items;
  }

  /** Every rule that can reach itself goes through here, so the stack cannot overflow. */
  nested<Result>(rule: (scanner: this) => Result): Result {
    if (++this.#depth > MAX_DEPTH) this.fail(`the query nests over ${MAX_DEPTH} levels deep`);
    const result = rule(this);
    this.#depth--;
    return result;
  }

  enclosed<Result>(open: string, rule: (scanner: this) => Result, close: string): Result {
    this.expect(open);
    const result = this.nested(rule);
    this.expect(close);
    return result;
  }

  /** Tries a test, and goes back to where it began. */
  looksAhead(test: () => boolean): boolean {
    const [offset, end] = [this.offset, this.#endOfLastToken];
    const holds = test();
    [this.offset, this.#endOfLastToken] = [offset, end];
    return holds;
  }

  textFrom(start: number): string {
    return this.text.slice(start, this.#endOfLastToken);
  }

  expected(what: string): never {
    this.fail(`expected ${what}, found ${this.#describeNext()}`);
  }

  fail(message: string, offset = this.offset): never {
    throw new SyntaxFault(message, offset);
  }

  moveTo(offset: number): void {
    this.offset = this.#endOfLastToken = offset;
    for (;;) {
      const space = this.peek(SPACE);
      if (space !== undefined) this.offset += space.length;
      else if (this.text.startsWith("/*", this.offset)) this.offset = this.#endOfComment();
      else return;
    }
  }

  /** Comments nest. If the marks never balance, the last closing one ends the comment. */
  #endOfComment(): number {
    let depth = 0;
    let end: number | undefined;
    COMMENT_MARK.lastIndex = this.offset;
    for (let mark = COMMENT_MARK.exec(this.text); mark; mark = COMMENT_MARK.exec(this.text)) {
      depth += mark[0] === "/*" ? 1 : -1;
      if (mark[0] === "*/") end = COMMENT_MARK.lastIndex;
      else if (depth > 1 && this.text[COMMENT_MARK.lastIndex] === "/") end = mark.index + 3;
      if (depth === 0) break;
    }
    return end ?? this.fail("this comment is never closed");
  }

  #describeNext(): string {
    const code = this.text.codePointAt(this.offset);
    if (code === undefined) return "the end of the query";
    const token = this.peek(SHOWN);
    if (token === '"') return "a string";
    return token ? `"${token}"` : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  }
}
