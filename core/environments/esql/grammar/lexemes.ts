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
export const SYMBOL = /::|=~|[=!<>]=|[^]/uy;

/** A lone slash belongs to date math, as in `<logs-{now/d}>`. */
export const SOURCE = /(?:[^:"=|,[\]/() \t\r\n]|\/[^*/])+/y;
export const POLICY = /[^\\/?"<>|,#:() \t\r\n]+(?::[^\\/?"<>|,#:() \t\r\n]+)?/y;
