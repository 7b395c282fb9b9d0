// A hundred rules against the spam of 2002, half in SQL and half in Sigma.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";

const SQL = {
  "shouted-subject": "regexp_matches(subject, '^[^a-z]{20,}$')",
  "padded-subject": "regexp_matches(subject, '\\S {6,}\\S+$')",
  "numbered-sender": "regexp_matches(sender, '^[a-z]+\\d{4,}[a-z0-9]*@') AND html IS NOT NULL",
  "link-to-address": "len([l FOR l IN links IF regexp_matches(l.domain, '^[\\d.]+$')]) > 0",
  "reply-elsewhere": "reply_to_domain <> sender_domain AND body ILIKE '%million%'",
  "many-recipients": "len(recipients) > 8",
  "free-mail-html": "sender_root_domain IN ('hotmail.com', 'yahoo.com') AND html IS NOT NULL",
  "forged-date": "abs(date_diff('hour', date, received)) > 96",
  "form-in-mail": "html ILIKE '%<form%' AND html ILIKE '%mailto:%'",
  "image-only": "length(body) < 100 AND html ILIKE '%<img%'",
};

const SIGMA = {
  "advert-tag": { "subject|startswith": "adv" },
  "price-in-subject": { "subject|re": "\\$\\d+" },
  "removal-link": { "links.url|contains": ["remove", "optout"] },
  "click-here-link": { "links.text|contains": "click here" },
  undisclosed: { "headers.value|contains": "undisclosed" },
  "bulk-mailer": { "headers.value|contains": ["mass mail", "group mail", "bulk mail"] },
  "red-type": { "html|re|i": 'color="?#?ff0000' },
  "exclaimed-subject": { "subject|contains": "!!" },
  "offers-sender": { "sender|contains": ["offer", "deal", "promo"] },
  "advance-fee": { "body|contains|all": ["transfer", "confidential", "million"] },
};

const PHRASES = `viagra, mortgage, refinance, lowest rates, free quote, life insurance, credit card,
  bad credit, debt, home business, work from home, financial freedom, extra income, make money,
  money back, risk free, no obligation, act now, limited time, order now, order today, call now,
  toll free, special offer, free trial, free gift, absolutely free, 100% free, guaranteed, winner,
  congratulations, casino, lottery, weight loss, lose weight, herbal, prescription, anti-aging,
  growth hormone, toner, ink cartridge, bulk email, email addresses, targeted, opt-in, opt out,
  to be removed, removal instructions, future mailings, not spam, unsolicited, one time mailing,
  dear friend, dear sir, next of kin, nigeria, strictly confidential, foreign account,
  business proposal, investment, stock alert, multi-level, residual income, grants, judgments,
  diploma, adult, porn, teen, webcam, singles, long distance, satellite, copy dvd, norton,
  warranty, annuity, commission, save up to, click below`.split(/,\s+/);

export const RULES = Object.keys({ ...SQL, ...SIGMA }).length + PHRASES.length;

export function writeFeed(folder: string): void {
  const writeSql = (name: string, condition: string): void => {
    writeFileSync(join(folder, `${name}.sql`), `SELECT id FROM mail WHERE ${condition}\n`);
  };
  const writeSigma = (title: string, selection: object): void => {
    const rule = {
      title,
      logsource: { category: "mail" },
      detection: { selection, condition: "selection" },
    };
    writeFileSync(join(folder, `${title}.yml`), stringify(rule));
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, condition] of Object.entries(SQL)) writeSql(name, condition);
  for (const [name, selection] of Object.entries(SIGMA)) writeSigma(name, selection);
  for (const [index, phrase] of PHRASES.entries()) {
    const name = `says-${phrase.replace(/\W+/g, "-")}`;
    if (index % 2 === 0) writeSql(name, `contains(lower(body), '${phrase}')`);
    else writeSigma(name, { "body|contains": phrase });
  }
}
