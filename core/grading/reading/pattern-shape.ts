/** What can be told about a valid regular expression without running it. */
export interface PatternShape {
  /** An expression for the answers that it can yield: its first group, or all but its context. */
  readonly answerSource: string;
  /** An upper estimate of the steps that searching a text of this length takes. */
  readonly steps: (length: number) => number;
}

const TOKEN =
  /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?<?[=!]|\?<[^>]*>|\?[a-z-]*:)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;

const isLookaround = (token: string): boolean => /^\(\?<?[=!]/.test(token);
const isCapture = (token: string): boolean => /^\($|^\(\?<[^=!]/.test(token);
const isRepeat = (token: string): boolean => /^[*+]|^\{\d/.test(token);
const isOpenRepeat = (token: string): boolean => /^[*+]|^\{\d+,/.test(token);

export function patternShape(source: string): PatternShape {
  const tokens = source.match(TOKEN) ?? [];
  return { answerSource: answerTokens(tokens).join(""), steps: stepEstimate(tokens) };
}

function answerTokens(tokens: string[]): string[] {
  const capture = tokens.findIndex(isCapture);
  const answer = capture < 0 ? [...tokens] : tokens.slice(capture + 1, groupEnd(tokens, capture));
  for (let at = answer.findIndex(isLookaround); at >= 0; at = answer.findIndex(isLookaround)) {
    answer.splice(at, groupEnd(answer, at) - at + 1);
  }
  return answer;
}

function groupEnd(tokens: string[], start: number): number {
  let depth = 0;
  return tokens.findIndex((token, position) => {
    if (position < start) return false;
    if (token.startsWith("(")) depth += 1;
    if (token === ")") depth -= 1;
    return depth === 0;
  });
}

/** Each open repeat can stop anywhere in the text, and each `|` or `?` doubles the paths. */
function stepEstimate(tokens: string[]): (length: number) => number {
  const repeatsGroup = tokens.some((token, at) => isRepeat(token) && tokens[at - 1] === ")");
  const refersBack = tokens.some((token) => /^\\[1-9k]/.test(token));
  const countsFar = tokens.some((token) => /^\{\d{3}/.test(token));
  if (repeatsGroup || refersBack || countsFar) return () => Infinity;

  // Nothing after a final repeat can fail, so the search never goes back into it.
  const endsInRepeat = isOpenRepeat(tokens.findLast((token) => token !== ")") ?? "");
  const harmless = endsInRepeat && !tokens.some(isLookaround) ? 1 : 0;
  const degree = 1 + tokens.filter(isOpenRepeat).length - harmless;
  const forks = tokens.filter((token) => token === "|" || token.startsWith("?")).length;
  return (length) => 2 ** forks * (length + 1) ** degree;
}
