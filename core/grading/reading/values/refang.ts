const DOT = / ?[[({] ?(?:\.|dot) ?[\])}] ?/gi;
const AT = / ?(?:[[({] ?@ ?[\])}]|[[{] ?at ?[\]}]) ?|\(at\)| \(at\) (?=[\w-]{1,63}\.\w)/gi;
const SEPARATOR = /\[(:\/\/|:|\/{1,2})\]/g;
const SCHEME = /\b(?:h(?:xx|\*\*|\[tt\])p|fxp)(?=s?:\/\/)/gi;
/** Each of those needs one of these, which are found many times faster. */
const SIGNS = ["[", "(", "{", "://"];

/** The plain form of defanged indicators: `hxxp://evil[.]example` is `http://evil.example`. */
export function refang(text: string): string {
  if (!SIGNS.some((sign) => text.includes(sign))) return text;
  return text
    .replace(DOT, ".")
    .replace(AT, "@")
    .replace(SEPARATOR, "$1")
    .replace(SCHEME, (scheme) => (/^f/i.test(scheme) ? "ftp" : "http"));
}
