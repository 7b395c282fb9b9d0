import {
  entire,
  ENDS,
  type Kind,
  lazy,
  LETTERS,
  literal,
  markedSpans,
  spansOf,
  STARTS,
  whole,
} from "./kind.ts";
import { isOrdinary } from "./ordinary-words.ts";

export const PROGRAM_EXTENSIONS = "exe|bat|cmd|ps1|sh|py|vbs|js|msi|scr|hta";
const EXTENSIONS = `${PROGRAM_EXTENSIONS}|dll|sys|psm1|lnk|jar|so|elf|bin|dmp|dit|dat|tmp|log|txt|csv|json|xml|ya?ml|ini|conf|config|reg|zip|rar|7z|gz|tar|cab|iso|img|pdf|rtf|(?:doc|xls|ppt)[xm]?|html?|php|aspx?|jsp|png|jpe?g|gif|eml|evtx|kirbi|pem|pfx|db|sql|bak|md`;
const KNOWN_ENDING = new RegExp(String.raw`\.(?:${EXTENSIONS})$`, "i");
const KNOWN_INSIDE = new RegExp(String.raw`\.(?:${EXTENSIONS})(?:\.|$)`, "i");

/** `run.sh` and `loot.zip` would be domains too, but are far more often files. */
export function hasFileExtension(text: string): boolean {
  return KNOWN_ENDING.test(text);
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

const PIECE = String.raw`[\p{L}${LETTERS}$~%+#{}-]`;
const NAME = String.raw`\.?${PIECE}{1,255}(?:\.${PIECE}{1,255}){0,12}`;
const ROOT = String.raw`[a-z]:[\\/]|\\\\|%\w{1,30}%\\|HK[a-z_]{1,20}:?\\|(?:~|\.{1,2})?/|\.{1,2}\\`;
const PROSE = "and|or|but|not|than|to|in|is|was|from|by|with|then|hk\\w+";
// A folder's name may hold spaces, since the next backslash shows where it ends.
const FOLDER = String.raw`[^\s\\/:*?"<>|\x60,;]{1,255}(?:(?:(?<!\.) (?!(?:${PROSE})\b)[^\s\\/:*?"<>|\x60,;]{1,40}){1,4}\\{1,4}|\\{1,4}|/)`;
const PATH = String.raw`(?:${ROOT})\\{0,3}(?:${FOLDER}){0,40}(?:${NAME})?`;
const ALL_PATHS = lazy(String.raw`${STARTS}(?<![:/\\])${PATH}`);
const ROOTED = new RegExp(`^(?:${ROOT})[^ ]`, "i");
const RELATIVE = /^[^\s\\/]+(?:[\\/]+[^\s\\/]+){2,}$|^[^\s\\/]+[\\/]+[^\s\\/]+\.\w+$/;
const FILE = String.raw`[${LETTERS}$~][${LETTERS}$~+-]{0,255}(?:\.[${LETTERS}-]{1,64}){0,8}\.(?:[a-z][a-z\d_]{0,15}|7z)`;
const ALL_FILES = whole(FILE);
const ONE_FILE = entire(
  String.raw`(?:[\p{L}\d_()-]{1,40} ){0,4}[\p{L}\d_$~(][\p{L}\d_$~+().-]*\.(?:[a-z][a-z\d_]{0,15}|7z)`,
);
const HAS_ARGUMENTS = new RegExp(String.raw`\.(?:${PROGRAM_EXTENSIONS})"? | [-/]\w|[|>]`, "i");
const HIVES = new Map([
  ["hkey_local_machine", "hklm"],
  ["hkey_current_user", "hkcu"],
  ["hkey_classes_root", "hkcr"],
  ["hkey_users", "hku"],
]);

export const path: Kind = {
  nouns: "path|file|folder|directory|location|key|resource|id|share",
  is: (text) =>
    !HAS_ARGUMENTS.test(text) &&
    (ROOTED.test(text) ||
      (RELATIVE.test(text) && (hasFileExtension(text) || /\\.*\w\\/.test(text)))),
  find: (text, { key }) => [
    ...spansOf(text, ALL_PATHS, (typed) => typed.length > 3),
    ...markedSpans(text, (typed) => path.is(typed)),
    ...spansOf(text, lazy(String.raw`${STARTS}(?<![\\/])${anyEscaping(key)}${ENDS}(?![\\/]\w)`)),
    ...spansOf(text, ALL_FILES, (typed) => typed.toLowerCase() === baseName(key).toLowerCase()),
  ],
  normal(typed, key) {
    const slashed = typed.toLowerCase().replace(/(?<!^)\\+/g, "\\");
    const plain = key.includes("\\") ? slashed.replaceAll("/", "\\") : slashed;
    return plain
      .replace(/(?<=.)[\\/]$/, "")
      .replace(/^(hk\w+):?/, (_, hive: string) => HIVES.get(hive) ?? hive);
  },
  resembles: (value, key) => value === baseName(key) || (!ROOTED.test(key) && value.endsWith(key)),
  casedPart: (key) => (key.startsWith("/") && !key.startsWith("/subscriptions/") ? key : ""),
  nearMiss: (key) => `${key.replace(/[\\/]$/, "")}.bak`,
};

/** A pattern for the text with its backslashes single, escaped or turned into slashes. */
export function anyEscaping(text: string): string {
  return literal(text).replace(/(?:\\\\)+/g, String.raw`[\\/]{1,8}`);
}

function isFileName(text: string): boolean {
  if (!ONE_FILE().test(text)) return false;
  const [first = "", second] = text.split(" ");
  return second === undefined || (hasFileExtension(text) && !isOrdinary(first));
}

export const file: Kind = {
  nouns:
    "file|filename|name|process|executable|binary|program|script|tool|payload|attachment|document|dll|driver|image|malware",
  is: isFileName,
  find(text, { key }) {
    const sought = key.toLowerCase();
    const dot = sought.lastIndexOf(".");
    const isFile = (typed: string): boolean =>
      KNOWN_INSIDE.test(typed) || typed.endsWith(sought.slice(dot)) || typed.startsWith(sought);
    const isFilePath = (typed: string): boolean => isFile(baseName(typed).toLowerCase());
    return [
      ...spansOf(text, ALL_PATHS, isFilePath),
      ...spansOf(text, ALL_FILES, isFilePath),
      ...markedSpans(text, (typed) => (path.is(typed) || isFileName(typed)) && isFilePath(typed)),
      ...spansOf(text, whole(`${literal(key)}|${literal(key.slice(0, dot))}`)),
    ];
  },
  normal: (typed) => baseName(typed).toLowerCase(),
  resembles: (value, key) => value === key.slice(0, key.lastIndexOf(".")),
  nearMiss: (key) => `${key}.bak`,
};
