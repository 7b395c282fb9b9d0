const DOT = / ?[[({] ?(?:\.|dot) ?[\])}] ?/gi;
const AT = / ?(?:[[({] ?@ ?[\])}]|[[{] ?at ?[\]}]) ?|\(at\)| \(at\) (?=[\w-]{1,63}\.\w)/gi;
const SEPARATOR = /\[(:\/\/|:|\/{1,2})\]/g;
const SCHEME = /\b(?:h(?:xx|\*\*|\[tt\])p|fxp)(?=s?:\/\/)/gi;

/** The plain form of defanged indicators: `hxxp://evil[.]example` is `http://evil.example`. */
export function refang(text: string): string {
  return text
    .replace(DOT, ".")
    .replace(AT, "@")
    .replace(SEPARATOR, "$1")
    .replace(SCHEME, (scheme) => (/^f/i.test(scheme) ? "ftp" : "http"));
}
