// Each kind of log, brought to the same columns:
// id, time (in milliseconds), scope, account, session, address, action and detail.

// Only the logon knows the address, and only a process's start knows its logon.
const WINDOWS = String.raw`
  SELECT e.EventRecordID::VARCHAR AS id, epoch_ms(e.TimeCreated::TIMESTAMP) AS time,
    e.Computer AS scope,
    coalesce(e.TargetUserName, split_part(coalesce(e.User, e.SourceUser), '\', 2)) AS account,
    coalesce(e.TargetLogonId, e.LogonId, opener.LogonId) AS session,
    replace(logon.IpAddress, '-', 'local') AS address,
    CASE e.EventID::INTEGER
      WHEN 1 THEN 'run ' || split_part(e.Image, '\', -1)
      WHEN 10 THEN 'open ' || split_part(e.TargetImage, '\', -1)
      ELSE 'log on' END AS action,
    concat_ws(' ', e.CommandLine, e.GrantedAccess) AS detail
  FROM events e
  LEFT JOIN events opener ON opener.ProcessGuid = e.SourceProcessGUID
  LEFT JOIN events logon ON logon.Computer = e.Computer
    AND logon.TargetLogonId = coalesce(e.TargetLogonId, e.LogonId, opener.LogonId)`;

const CLOUDTRAIL = `
  SELECT eventID::VARCHAR AS id, epoch_ms(eventTime::TIMESTAMP) AS time,
    recipientAccountId::VARCHAR AS scope,
    split_part(to_json(userIdentity) ->> 'arn', '/', 2) AS account,
    to_json(userIdentity) ->> 'accessKeyId' AS session,
    sourceIPAddress AS address,
    eventName AS action,
    json_merge_patch('{}', to_json(requestParameters))::VARCHAR AS detail
  FROM events`;

// The API has no sessions. One account at one address stands for one, until it rests ten minutes.
const KUBERNETES = `
  WITH requests AS (
    SELECT auditID::VARCHAR AS id, epoch_ms(requestReceivedTimestamp::TIMESTAMP) AS time,
      to_json(objectRef) ->> 'namespace' AS scope,
      to_json("user") ->> 'username' AS account,
      to_json(sourceIPs) ->> 0 AS address,
      concat_ws(' ', verb, to_json(objectRef) ->> 'resource', to_json(objectRef) ->> 'subresource')
        AS action,
      concat_ws(' ', requestURI, json_merge_patch('{}', to_json(requestObject))) AS detail
    FROM events),
  rests AS (
    SELECT *, time - lag(time) OVER (PARTITION BY account, address ORDER BY time) AS rest
    FROM requests)
  SELECT * EXCLUDE (rest), concat_ws(' ', account, address,
    count(*) FILTER (rest > 600000) OVER (PARTITION BY account, address ORDER BY time)) AS session
  FROM rests`;

// `behaviour` names the fields that say what was done, and `traces` those that an attacker chooses.
const LOGS = [
  {
    activity: WINDOWS,
    id: "EventRecordID",
    time: "TimeCreated",
    address: "IpAddress",
    behaviour: ["EventID", "OriginalFileName", "TargetImage", "GrantedAccess"],
    traces: ["SourceImage", "CommandLine", "IpAddress"],
  },
  {
    activity: CLOUDTRAIL,
    id: "eventID",
    time: "eventTime",
    address: "sourceIPAddress",
    behaviour: ["eventName", "userIdentity.type"],
    traces: ["sourceIPAddress"],
  },
  {
    activity: KUBERNETES,
    id: "auditID",
    time: "requestReceivedTimestamp",
    address: "sourceIPs[1]",
    behaviour: ["verb", "objectRef.resource"],
    traces: ["requestURI", "userAgent"],
  },
];

/** Recognises the log by its columns. */
export function logOf(tables) {
  const columns = tables.flatMap((table) => table.columns.map(({ name }) => name));
  const log = LOGS.find(({ id }) => columns.includes(id));
  if (!log) throw new Error("This script reads Windows, CloudTrail and Kubernetes logs only.");
  return log;
}
