// What the values of an event are to an analyst, going by the words of their fields and by their shapes.
import { isIP } from "node:net";
import { leavesOf, type Event } from "../../grading/detections.ts";
import { unique } from "../../base/values.ts";

export const ROLES = ["who", "origin", "host", "tool", "action"] as const;
export type Role = (typeof ROLES)[number];

/** The ways to name one thing: as the log writes it, and then without its domain or folder. */
export type Names = [logged: string, ...shorter: string[]];

export interface Reading {
  main: Partial<Record<Role, Names>>;
  /** What else it names: a parent process, the files of a command, whatever was acted on. */
  further: Names[];
  /** The client that made a request, as it describes itself. */
  client: string | undefined;
}

interface Value {
  /** The field's name as words in lower case, such as `user identity arn`. */
  words: string;
  text: string;
}

const endingIn = (...endings: string[]): RegExp[] =>
  endings.map((ending) => new RegExp(`(?:^| )(?:${ending.replaceAll("_", " ?")})$`));

/** The more exact names come first. */
const FIELDS: Record<Role, RegExp[]> = {
  who: endingIn(
    "(?:user_)?principal_(?:name|email)|upn|alternate_id",
    "(?:identity|user|actor|caller|principal) (?:user_name|arn|email)",
    "user(?:_name)?|account(?:_name)?|acct|[sd]user",
    "actor|caller|principal|identity|login|sender|initiated_by|email|user_id",
  ),
  origin: endingIn(
    "(?:source|src|client|caller|remote|c)_(?:ips?|ip_address|addr(?:ess)?)|orig h",
    "ips?|ip_addr(?:ess)?|addr(?:ess)?|src|source|client|rhost",
  ),
  host: endingIn(
    "host_name|computer(?:_name)?|(?:device|machine|node)_name",
    "host|device|machine|node|server|workstation(?:_name)?",
  ),
  tool: endingIn(
    "image|exe|executable|process_(?:name|path)",
    "process|program|binary|comm|(?<=^|process )file_name",
    "command(?:_line)?|cmd(?:_line)?",
  ),
  action: endingIn(
    "event_name|operation(?:_name)?|method_name|action(?:_name|_type)?|activity(?:_display)?(?:_name)?|verb",
    "event_type",
  ),
};

/** Fields that are about something other than the event's own actor, place and tool. */
const INDIRECT =
  /\b(?:parent|original|request|response|dest(?:ination)?|dst|resp|object|resources?)\b/;
/** The target of a logon is who logged on, but only an event with no other account is read so. */
const TARGET = /\btarget\b/;
const NAMING = /\b(?:name|id|arn|path|file|filename|key|bucket|domain|url|uri|object)$/;
const NAMES_NOTHING = /\b(?:version|guid|(?:process|thread|logon|session|request) id)\b/;
const COMMAND = /\b(?:command|commandline|cmd|cmdline|args)\b/;
const PROSE = /\b(?:message|msg|raw|text|log)$/;
const CLIENT = /\buser ?agent\b/;

const SHAPES: Partial<Record<Role, RegExp>> = {
  who: /^(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+|[\w-]+\\[\w.-]+)$/,
  origin: /^[\da-f.:]+$/i,
  tool: /^[^"]*\w\.(?:exe|ps1|bat|sh|py)$/i,
};
const FILE = /\w\.[a-z][a-z\d]{1,4}$/i;

const LONGEST_VALUE = 200;
const SHORTEST_NICKNAME = 3;
/** Placeholders, and the accounts and addresses that every machine has. */
const SAYS_NOTHING =
  /^(?:n\/?a|none|null|unknown|true|false|info|localhost|(?:nt authority\\)?(?:system|(?:local|network) service)|.*\$|s-1-5-(?:18|19|20)|127\.[\d.]+|0\.0\.0\.0|::1?)$/i;
/** Numbers, times, GUIDs and hashes, which an analyst follows and does not report. */
const SERIAL = /^(?:\P{L}*|\d{4}-\d\d-\d\d[t ].*|0x[\da-f]+|\{?[\da-f-]{16,}\}?)$/iu;

export function readRoles(event: Event): Reading {
  const values = leavesOf(event).flatMap(({ field, value }) =>
    typeof value === "string" ? { words: wordsOf(field), text: value.trim() } : [],
  );
  const own = values.filter(({ words }) => !INDIRECT.test(words) && !NAMES_NOTHING.test(words));
  const main: Reading["main"] = {};
  for (const role of ROLES) {
    const [names] = [...byField(role, own), ...byShape(role, own)];
    if (names) main[role] = names;
  }
  const isKnown = Object.keys(main).length > 0;
  return {
    main,
    further: values.flatMap(isKnown ? furtherIn : ({ text }) => named(text)),
    client: own.find(({ words }) => CLIENT.test(words))?.text,
  };
}

/** Whether a value could be worth establishing at all. `1` and `true` are not. */
export function isTelling(text: string): boolean {
  if (text.length < 2 || text.length > LONGEST_VALUE || SAYS_NOTHING.test(text)) return false;
  return isIP(text) > 0 || !SERIAL.test(text);
}

function wordsOf(field: string): string {
  const spaced = field.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
}

function byField(role: Role, values: readonly Value[]): Names[] {
  const direct = values.filter(({ words }) => !TARGET.test(words));
  return (role === "who" ? [direct, values] : [direct]).flatMap((some) =>
    FIELDS[role].flatMap((name) =>
      some.filter(({ words }) => name.test(words)).flatMap((value) => namesIn(role, value)),
    ),
  );
}

/** For fields with unknown names, and for logs that are only a line of text. */
function byShape(role: Role, values: readonly Value[]): Names[] {
  return values
    .filter(({ words }) => !TARGET.test(words) && !COMMAND.test(words))
    .flatMap(({ words, text }) => (PROSE.test(words) ? tokensOf(text) : text))
    .filter((text) => text.length <= LONGEST_VALUE && SHAPES[role]?.test(text))
    .flatMap((text) => namesIn(role, { words: "", text }));
}

function namesIn(role: Role, { words, text }: Value): Names[] {
  switch (role) {
    case "who":
      // A role's ARN ends in the role and the session, and either says who it was.
      return text.startsWith("arn:")
        ? named(text, ...text.split("/").slice(1))
        : named(text, lastPart(text).replace(/@.*/, ""));
    case "origin": {
      const address = /^(?:::ffff:)?([\d.]+)(?::\d+)?$/i.exec(text)?.[1] ?? text;
      return isIP(address) > 0 ? named(address) : [];
    }
    case "host":
      return named(text, text.replace(/\..*/, ""));
    case "tool": {
      const program = COMMAND.test(words) ? (tokensOf(text)[0] ?? "") : text;
      return named(program, lastPart(program));
    }
    case "action":
      return named(text);
  }
}

function furtherIn(value: Value): Names[] {
  const { words, text } = value;
  if (NAMES_NOTHING.test(words)) return [];
  if (CLIENT.test(words)) return named(/^\p{L}[\p{L}\p{N}-]*/u.exec(text)?.[0] ?? "");
  if (COMMAND.test(words)) {
    const files = tokensOf(text).filter((token) => FILE.test(token) || isIP(token) > 0);
    return files.flatMap((file) => named(file, lastPart(file)));
  }
  const role = ROLES.find((one) => one !== "action" && FIELDS[one].some((is) => is.test(words)));
  if (role) return namesIn(role, value);
  const isObject = (INDIRECT.test(words) || TARGET.test(words)) && NAMING.test(words);
  return isObject || isIP(text) > 0 ? named(text, lastPart(text)) : [];
}

function named(logged: string, ...shorter: string[]): Names[] {
  if (!isTelling(logged)) return [];
  const others = shorter.filter((it) => it !== logged && it.length >= SHORTEST_NICKNAME);
  return [[logged, ...unique(others.filter(isTelling))]];
}

function lastPart(text: string): string {
  return text.split(text.startsWith("arn:") ? /[/:]/ : /[\\/]/).at(-1) ?? text;
}

/** The words of a command or a sentence. What is in quotes is one. */
function tokensOf(text: string): string[] {
  return [...text.matchAll(/"([^"]+)"|[^\s"',;=()<>[\]]+/g)].map(
    ([token, quoted]) => quoted ?? token.replace(/[.:]$/, ""),
  );
}
