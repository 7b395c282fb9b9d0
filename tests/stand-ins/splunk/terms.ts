import { COMPARISONS, escaped, order, SearchError, unquoted, type Row } from "./expressions.ts";

export interface Range {
  earliest: number;
  latest: number;
}

type Test = (row: Row) => boolean;

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** Seconds since 1970, or one offset and one snap in UTC. */
export function timeOf(text: string, now: number) {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  if (text === "now") return now;
  const parts = /^(?:([+-]\d+)([smhdw]))?(?:@([smhd]))?$/.exec(text);
  if (!parts) throw new SearchError(`Invalid value "${text}" for time term.`);
  const time = now + Number(parts[1] ?? 0) * SECONDS[parts[2] ?? "s"]!;
  return parts[3] ? time - (time % SECONDS[parts[3]]!) : time;
}

const wildcard = (text: string) => escaped(text).replaceAll("\\*", ".*");
export const glob = (text: string, flags = "") => new RegExp(`^${wildcard(text)}$`, `s${flags}`);

function fieldTest(field: string, operator: string, value: string): Test {
  const shape = glob(value, "i");
  const holds = (own: any) => {
    if (operator === "=" || operator === "!=") return shape.test(own) === (operator === "=");
    return COMPARISONS[operator]!(order(own, value));
  };
  return (row) => [row[field] ?? []].flat().some(holds);
}

/** As in Splunk, OR binds more tightly than AND, and time modifiers override the job's range. */
export function readTerms(text: string, now: number, jobRange: Range) {
  const tokens: string[] = text.match(/"(?:\\.|[^"\\])*"|[<>!]=|[()=<>,]|[^\s()=<>!,"]+/gs) ?? [];
  const take = (token: string) => tokens[0] === token && Boolean(tokens.shift());
  const inline: Partial<Range> = {};

  function all(): Test {
    const tests: Test[] = [];
    while (tokens.length > 0 && tokens[0] !== ")") if (!take("AND")) tests.push(any());
    return (row) => tests.every((test) => test(row));
  }

  function any(): Test {
    const tests = [term()];
    while (take("OR")) tests.push(term());
    return (row) => tests.some((test) => test(row));
  }

  function term(): Test {
    if (take("NOT")) {
      const inner = term();
      return (row) => !inner(row);
    }
    if (take("(")) {
      const inner = all();
      if (!take(")")) throw new SearchError("Unable to parse the search: unbalanced parentheses.");
      return inner;
    }
    const word = unquoted(tokens.shift() ?? "");
    if (take("IN") && take("(")) {
      const values = tokens.splice(0, tokens.indexOf(")") + 1).slice(0, -1);
      const tests = values.map((value) => fieldTest(word, "=", unquoted(value)));
      return (row) => tests.some((test) => test(row));
    }
    if (!Object.hasOwn(COMPARISONS, tokens[0] ?? "")) {
      const shape = new RegExp(`(?<![a-z0-9])${wildcard(word)}(?![a-z0-9])`, "i");
      return (row) => shape.test(row._raw ?? "");
    }
    const [operator, value] = [tokens.shift()!, unquoted(tokens.shift() ?? "")];
    if (word === "_index_earliest") return (row) => row._indextime >= timeOf(value, now);
    if (word === "_index_latest") return (row) => row._indextime < timeOf(value, now);
    if (word !== "earliest" && word !== "latest") return fieldTest(word, operator, value);
    inline[word] = timeOf(value, now);
    return () => true;
  }

  const test = all();
  if (tokens.length > 0)
    throw new SearchError("Unable to parse the search: unbalanced parentheses.");
  const usualEnd = inline.earliest === undefined ? jobRange.latest : now;
  const { earliest = jobRange.earliest, latest = usualEnd } = inline;
  if (latest < earliest) throw new SearchError("latest_time must be after earliest_time.");
  return { test, isInRange: (row: Row) => row._time >= earliest && row._time < latest };
}
