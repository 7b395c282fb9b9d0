// Other ways to start the same program.
import { isCommand } from "./fields.ts";
import { renaming, type Change, type Material } from "./renaming.ts";

const HARMLESS_NAMES = ["updater", "sync", "agent", "report", "setup", "viewer", "indexer"];
const WINDOWS_FOLDERS = ["C:\\ProgramData", "C:\\Users\\Public", "C:\\Windows\\Tasks", "D:\\Tools"];
const POSIX_FOLDERS = ["/var/tmp", "/dev/shm", "/opt", "/usr/local/share"];

const FIRST_WORD = /^(\s*"?)((?<=")[^"]+|[^\s"]+)/;

export function isWindows(text: string): boolean {
  return /^"?[a-z]:\\|\.exe\b/i.test(text);
}

/** From the program fields or, if there are none, from the start of the commands. */
function programsIn({ values }: Material): string[] {
  const named = values.filter(({ field }) => !isCommand(field)).map(({ value }) => value);
  if (named.length > 0) return named;
  const commands = values.filter(({ value }) => /\s/.test(value) || isWindows(value));
  return commands.flatMap(({ value }) => FIRST_WORD.exec(value)?.[2] ?? []);
}

function fileName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("\\"), path.lastIndexOf("/")) + 1);
}

export function renameBinary(material: Material): Change {
  const { random, controls } = material;
  const rename = renaming(programsIn(material).map(fileName), (old) => {
    const extension = /\.[a-z]\w{0,3}$/.exec(old)?.[0] ?? "";
    return `${random.pick(HARMLESS_NAMES)}${random.between(10, 99)}${extension}`;
  });
  // Windows starts tool.exe for a command that begins with `tool`.
  const renameBare = (word: string, field: string): string =>
    rename(`${word}.exe`, field).slice(0, -".exe".length);
  return (text, field) =>
    controls(field) && isCommand(field)
      ? rename(text, field).replace(
          FIRST_WORD,
          (_all, lead: string, word: string) => lead + renameBare(word, field),
        )
      : rename(text, field);
}

export function moveBinary(material: Material): Change {
  const { random } = material;
  const paths = programsIn(material).filter((program) => fileName(program) !== program);
  return renaming(paths, (old) => {
    const name = fileName(paths.find((path) => path.toLowerCase() === old) ?? old);
    const folder = `${random.pick(HARMLESS_NAMES)}${random.between(1, 9)}`;
    return old.includes("\\")
      ? [random.pick(WINDOWS_FOLDERS), folder, name].join("\\")
      : [random.pick(POSIX_FOLDERS), folder, name].join("/");
  });
}

/** Only where Windows ignores case: in paths and program names, never in other arguments. */
export function changeCase({ controls, isOnWindows }: Material): Change {
  const alternate = (word: string): string =>
    word.replace(/[a-z]/gi, (letter, at: number) =>
      at % 2 === 0 ? letter.toLowerCase() : letter.toUpperCase(),
    );
  return (text, field) => {
    if (!isOnWindows || !controls(field)) return text;
    if (!isCommand(field)) return alternate(text);
    return text.replace(/[^\s,]+/g, (word, at: number) =>
      at === 0 || isWindows(word) ? alternate(word) : word,
    );
  };
}

export function respellFlags({ controls, isOnWindows }: Material): Change {
  const swapSign = (text: string): string =>
    text.replace(/(?<=\s)[-/](?=[a-z][\w-]*(?:[\s:=]|$))/gi, (sign) => (sign === "-" ? "/" : "-"));
  const partValue = (text: string): string => text.replace(/(?<=\s--[a-z][\w-]*)=(?=\S)/gi, " ");
  const respell = isOnWindows ? swapSign : partValue;
  return (text, field) => (controls(field) ? respell(text) : text);
}
