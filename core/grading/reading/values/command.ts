import { anyEscaping, baseName, PROGRAM_EXTENSIONS } from "./files.ts";
import { ENDS, type Kind, lazy, markedSpans, type Span, STARTS } from "./kind.ts";
import { isOrdinary } from "./ordinary-words.ts";

const MAX_ARGUMENTS = 200;
const TOOLS =
  "cmd|powershell|pwsh|bash|sh|sudo|curl|wget|net|reg|sc|wmic|vssadmin|schtasks|certutil|rundll32|whoami|python3?|nc|ssh|cat|chmod|rm|kubectl|docker|aws|az|git";
const PROGRAM = String.raw`"[^"\n]{1,260}\.(?:${PROGRAM_EXTENSIONS})"|[\w:\\/.%~-]{1,260}\.(?:${PROGRAM_EXTENSIONS})|${TOOLS}`;
const WITH_SUBCOMMAND = String.raw`(?:net|sc|wmic|reg)(?:\.exe)? (?:user|group|query|process|service|use|view)\b`;
const BEGINNING = String.raw`${WITH_SUBCOMMAND}|(?:${PROGRAM})(?= +\S)|[\w/.-]{2,60}(?= (?:--?|/)[a-z])`;
const BEGINS = new RegExp(`^(?:${BEGINNING})`, "i");
const BEGINNINGS = lazy(String.raw`${STARTS}(?<![\\/.%~-]|\W:)(?:${BEGINNING})`);
const HAS_FLAG = /^[a-z][\w-]*(?: \S+){0,3} (?:--?|\/)[a-z]/;
const ARGUMENT = /"?[ \t]{1,8}((?:"[^"\n]{0,2000}"|[^\s"`]){1,8000})/y;
const CLOSES_SENTENCE = /(?<![.,;:!?*)])[.,;:!?*)]+$/;

export const command: Kind = {
  nouns: "command|commandline|line|cmdline|invocation",
  is: (text) => BEGINS.test(text) || HAS_FLAG.test(text),
  find(text, { key }) {
    const words = unquoted(key).split(" ").map(anyEscaping);
    const spelled = lazy(
      String.raw`${STARTS}["']?${words.join(String.raw`["']{0,2}\s{1,8}["']{0,2}`)}${ENDS}["']?`,
    );
    const spans = markedSpans(text, (typed) => command.is(typed)).filter(
      // Quotes that follow a word may hold only one argument of a longer command.
      ({ start }) => text[start - 1] !== '"',
    );
    for (const pattern of [spelled, BEGINNINGS]) {
      let covered = 0;
      for (const { 0: typed, index } of text.matchAll(pattern())) {
        const isProse = pattern === BEGINNINGS && isOrdinary(typed);
        if (index < covered || isProse) continue;
        const span = withArguments(text, { start: index, end: index + typed.length });
        if (pattern === spelled || /[^"] [^"]+$/.test(typed) || span.end > index + typed.length)
          spans.push(span);
        covered = span.end;
      }
    }
    return spans;
  },
  normal(typed, key) {
    const [program, rest] = programOf(typed);
    const name = /[\\/]/.test(programOf(key)[0]) ? program : baseName(program);
    return unquoted(`${name} ${rest}`)
      .toLowerCase()
      .replace(/\\+/g, "\\")
      .replace(/^([^ ]+)\.exe /, "$1 ");
  },
  resembles: (value, key) => key.endsWith(`\\${value}`) || key.endsWith(`/${value}`),
  // Outside Windows, -r is not -R.
  casedPart: (key) => (/\\|\.exe|powershell/i.test(key) ? "" : (/ -[A-Z]\b/.exec(key)?.[0] ?? "")),
  nearMiss: (key) => `${key} --dry-run`,
};

function unquoted(text: string): string {
  return text.replace(/["']/g, "").replace(/\s+/g, " ").trim();
}

function programOf(line: string): [program: string, rest: string] {
  const [typed = ""] = /^["']*(?:[a-z]:\\[^"]{1,260}?\.exe\b|\S+)/i.exec(line) ?? [];
  return [typed, line.slice(typed.length).replace(/^["']/, "")];
}

/** Nothing marks the end of a command in a sentence, so it runs until the prose resumes. */
function withArguments(text: string, { start, end: first }: Span): Span {
  let end = first;
  for (let count = 0; count < MAX_ARGUMENTS; count += 1) {
    ARGUMENT.lastIndex = end;
    const [typed, argument] = ARGUMENT.exec(text) ?? [];
    if (typed === undefined || argument === undefined) break;
    const word = argument.replace(CLOSES_SENTENCE, "");
    const isLabel = argument.endsWith(":") && word.length > 1;
    if (/^(?:[(—–·]|-?$)/.test(word) || isLabel || isOrdinary(word)) break;
    end += typed.length - (argument.length - word.length);
    if (word !== argument) break;
  }
  return { start, end };
}
