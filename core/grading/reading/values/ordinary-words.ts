const GRAMMAR = `a about above according across actually after again against all almost alone along already also although
always am among an and another any anyone are around as at back based be because been before being below beside besides
between both but by can cannot could despite did do does down due during each earlier either else etc even ever every few
first for from further given had has have he hence her here him his how however i if in indeed inside instead into is it
its itself just last later least less like likely many may maybe me might more most much must my near neither never next
no nobody none nor not nothing now of off often ok okay on once one only onto or other others otherwise our out over
overall per perhaps plus prior rather same second see several she should since so some someone something soon still such
sure than that the their them then there therefore these they third this those though three through thus to too twice
two under unless until up upon us very via vs was we well were what when where whereas whether which while who whom whose
why will with within without would yes yet you your`;

const VERBS = `appear ask began belong block came check come confirm done find found gave get go got help hit hope know known
led left let look lost made make match mean met need note point ran read reset review run said saw say seem seen sent
set show shown sorry stole stolen take taken tell thank think thought took use used wait went write written wrote
added acted tied linked locked logged signed opened copied moved named called failed tried turned ruled using`;

const QUALITIES = `absent active bad benign best certain clean clear common correct critical different external false final fine
full good high important incorrect initial internal key legit local low main medium new normal null odd offline old online
original present primary real relevant remote right risky safe similar single true unclear unknown unsure unusual usual
valid worth wrong`;

const SUBJECTS = `access account action activity actor address alert analysis analyst answer attack attacker attempt author
behavior behaviour candidate case command computer confidence context credential culprit data default design detail
device directory domain email endpoint entity error event evidence field file finding group host hostname id identity
impact incident indicator information investigation ip issue line link log login logon machine mail mailbox malware
manager message name network object owner part password path person policy process query question reason record report
resource response result risk role rule script security sender server service session severity source status step
subject summary suspect table target task team telemetry threat time timeline token tool traffic type url user username
value verdict victim workstation
aad azure base64 c2 cloud defender edr entra ipv4 ipv6 kerberos m365 md5 mfa microsoft o365 office sentinel sha1 sha256
siem sign-in utc windows`;

const WORDS = new Set([GRAMMAR, VERBS, QUALITIES, SUBJECTS].join(" ").split(/\s+/));
const ENGLISH_ENDING =
  /^[a-z-]{3,}(?:[a-z][a-df-z]ed|[a-z]ing|[a-z]{2}ly|ious|tive|sive|[ai]ble|[st]ions?|ments?|[a-z]ity|ness)$/;

/** Whether a word is one that reports are written in, and so probably names nobody. */
export function isOrdinary(word: string): boolean {
  const plain = word.toLowerCase().replace(/n't$|'\w{1,2}$/, "");
  return WORDS.has(plain) || WORDS.has(plain.replace(/s$/, "")) || ENGLISH_ENDING.test(plain);
}
