import { MAX_NESTING } from "./limits.ts";
import { textOf, type Value } from "./value.ts";

class NotALiteral extends Error {}

const STRING = /u?(?:'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")/sy;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d*)?(?:[eE][+-]?\d+)?(?![\w.])/y;
const WORD = /(?:True|true|False|false|None|null|nan|NaN)\b/y;
/** numpy prints `array([…], dtype=object)` and `np.str_('…')`. */
const CALL = /(?:array|np\.\w+)\(/y;
const CALL_END = /(?:,\s*dtype=['"<>|\w]+\s*)?\)/y;
const SPACE = /\s*/y;

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/gs;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/**
 * The list or dictionary that a cell of text spells, in JSON or as Python and numpy print one,
 * which is how a data frame saves it to CSV or xlsx. Nothing if the text is anything else.
 */
export function collectionIn(text: string): Value | undefined {
  let at = 0;

  function match(pattern: RegExp): string | undefined {
    SPACE.lastIndex = at;
    at += SPACE.exec(text)?.[0].length ?? 0;
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  }

  function need(pattern: RegExp): string {
    const found = match(pattern);
    if (found === undefined) throw new NotALiteral();
    return found;
  }

  /** Commas stand between all the members or, as numpy prints them, between none. */
  function members<Member>(closer: RegExp, member: () => Member): Member[] {
    const found: Member[] = [];
    let hasCommas: boolean | undefined;
    while (!match(closer)) {
      found.push(member());
      const end = at;
      if (match(closer)) break;
      const isSpaced = at > end;
      const hasComma = match(/,/y) !== undefined;
      hasCommas ??= hasComma;
      if (hasComma !== hasCommas || !(hasComma || isSpaced)) throw new NotALiteral();
    }
    return found;
  }

  function value(depth: number): Value {
    if (depth > MAX_NESTING) throw new NotALiteral();
    const inner = (): Value => value(depth + 1);
    if (match(CALL)) {
      const argument = inner();
      need(CALL_END);
      return argument;
    }
    if (match(/\[/y)) return { kind: "list", items: members(/\]/y, inner) };
    if (match(/\(/y)) return { kind: "list", items: members(/\)/y, inner) };
    if (match(/\{/y)) {
      const pairs = members(/\}/y, () => {
        const name = textOf(inner());
        need(/:/y);
        return [name, inner()] as const;
      });
      const entries = new Map(pairs);
      if (entries.size < pairs.length) throw new NotALiteral();
      return { kind: "mapping", line: 0, entries };
    }
    const quoted = match(STRING);
    if (quoted) return { kind: "text", text: unescaped(quoted.replace(/^u/, "").slice(1, -1)) };
    const typed = match(NUMBER)?.replace(/\.$/, ".0") ?? need(WORD);
    return /^n/i.test(typed) ? { kind: "literal", text: "null" } : { kind: "text", text: typed };
  }

  try {
    const whole = value(0);
    need(/$/y);
    return whole.kind === "list" || whole.kind === "mapping" ? whole : undefined;
  } catch (error) {
    if (error instanceof NotALiteral) return undefined;
    throw error;
  }
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (typed, x?: string, u?: string, long?: string, other?: string) => {
    if (other === undefined) return String.fromCodePoint(parseInt(x ?? u ?? long ?? "", 16));
    return ESCAPED[other] ?? (`\\'"/`.includes(other) ? other : typed);
  });
}
