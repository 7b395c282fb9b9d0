import { Parser } from "htmlparser2";
import { getDomain } from "tldts";

const UNSEEN_TAGS = new Set(["script", "style", "title"]);
const BREAKING_TAGS = /^(br|p|div|tr|td|th|li|h[1-6]|hr|table|blockquote|pre)$/;
const WRITTEN_URL = /\b(?:(?:https?|ftp):\/\/|www\.)[^\s<>"]{0,4000}[^\s<>"'.,;:!?)\]]/gi;

export interface Link {
  url: string;
  domain: string | null;
  root_domain: string | null;
  /** What the reader sees in its place. */
  text: string | null;
}

/** The text and the links of a message, from whichever of its two forms it has. */
export function readContent(text = "", html = ""): { body: string; links: Link[] } {
  const page = readHtml(html);
  const links = new Map<string, Link>();
  for (const { url, shown } of page.anchors) {
    const link = linkTo(url, shown.replace(/\s+/g, " ").trim());
    if (link.domain !== null && !links.get(url)?.text) links.set(url, link);
  }
  for (const [url] of `${text}\n${page.unlinked}`.matchAll(WRITTEN_URL)) {
    if (!links.has(url)) links.set(url, linkTo(url, ""));
  }
  return { body: text.trim() === "" ? page.text : text, links: [...links.values()] };
}

/** What was registered: `example.co.uk` for `mail.example.co.uk`. */
export function rootDomainOf(domain: string | null): string | null {
  return domain === null ? null : (getDomain(domain) ?? domain);
}

function linkTo(url: string, text: string): Link {
  const whole = url.replace(/^(\/\/|(?=www\.))/i, "http://");
  const host = URL.canParse(whole) ? new URL(whole).hostname : "";
  const domain = host === "" ? null : host;
  return { url, domain, root_domain: rootDomainOf(domain), text: text === "" ? null : text };
}

interface Anchor {
  url: string;
  shown: string;
}

function readHtml(html: string): { text: string; unlinked: string; anchors: Anchor[] } {
  const page = { text: "", unlinked: "", anchors: [] as Anchor[] };
  let anchor: Anchor | undefined;
  let isUnseen = false;
  const atEdgeOf = (tag: string): void => {
    if (tag === "a") anchor = undefined;
    if (tag === "a" || BREAKING_TAGS.test(tag)) page.unlinked += "\n";
    if (BREAKING_TAGS.test(tag)) page.text += "\n";
  };
  new Parser({
    onopentag(tag, { href, action }: Partial<Record<string, string>>) {
      atEdgeOf(tag);
      isUnseen = UNSEEN_TAGS.has(tag);
      const url = tag === "form" ? action : /^a(rea)?$/.test(tag) ? href : undefined;
      if (url !== undefined) page.anchors.push({ url: url.trim(), shown: "" });
      if (url !== undefined && tag === "a") anchor = page.anchors.at(-1);
    },
    ontext(text) {
      if (isUnseen) return;
      page.text += text.replace(/\s+/g, " ");
      if (anchor) anchor.shown += text;
      else page.unlinked += text;
    },
    onclosetag(tag) {
      atEdgeOf(tag);
      isUnseen = false;
    },
  }).end(html);
  const lines = page.text.split("\n").map((line) => line.trim());
  return { ...page, text: lines.filter((line) => line !== "").join("\n") };
}
