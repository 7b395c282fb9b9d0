/** Each line is a query. One that begins with a pipe follows `FROM a`. */
const queries = (lines: TemplateStringsArray) =>
  lines.raw[0]!.trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("´", "`").replace(/^\|/, "FROM a |"));

export const VALID = queries`
  from logs-*, -logs-old.*, .alerts-security.*, "a,b", """c""" METADATA _id, _index
  FROM eu:logs-*, *:metrics, logs::failures, eu:logs::data
  FROM <logs-{now/d}>, "<logs-{now/d{yyyy.MM.dd|+12:00}}>"
  FROM a, (FROM b METADATA _id | WHERE x > 1 | KEEP x), (ROW x = 1), (TS c) METADATA _index
  FROM/* a /* nested */ comment */a/**/|LIMIT 1// end
  FROM a /* reads logs/* */ | LIMIT 1
  TS metrics | STATS SUM(RATE(requests)) BY TBUCKET(1 hour), host
  TS metrics | METRICS_INFO
  TS metrics | TS_INFO
  ROW a = 1, b = "two", c = null, [1, -2.5], [true], ["x", "y"], 1., .5, 1e3, 1.5E-3
  SHOW INFO
  SET time_zone = "+01:00"; SET approximation = {"rows": 10000}; FROM a
  PROMQL index=k8s,eu:k9s step=5m total=(sum by (pod) (rate(bytes{pod=~"a|b"}[5m]))) | TS_COLLAPSE
  PROMQL sum(rate(requests[5m])) | SORT step
  | WHERE NOT a == 1 AND (b != 2 OR NOT NOT c) AND d <= -e * +2 % 3 / 4
  | WHERE a LIKE "x*" OR a NOT LIKE ("x", ?y) OR a RLIKE """\d+""" OR a NOT RLIKE ("x", "y")
  | WHERE a IN (1, b + 1, "c") AND a NOT IN (null) AND a IS NULL AND b IS NOT NULL
  | WHERE a IN (FROM b | KEEP a) AND (a, c) NOT IN (ROW a = 1, c = 2)
  | WHERE a IN (FROM metrics-* | STATS MAX(x))
  | WHERE title : "rain" AND code::keyword : 5 AND NOT tags : ["a", "b"]
  | WHERE MATCH(title, "rain", {"fuzziness": 2, "more": {"a": [1]}}) AND KQL("""a: "b" """)
  | WHERE @timestamp > NOW() - 15 minutes AND @timestamp < NOW() + 1d - 2 YEARS
  | WHERE ? == ?1 AND ?name > ??field AND ??fn(a.??b) AND ?? == 1
  | WHERE ´a b´.´c´´d´ == "q\"\\\n" AND source.as.number == _x AND a.´in´ AND from > limit
  | EVAL a = b::long::keyword, (c + 1)::double, "1"::ip, d.e = CASE(a > 1, "x", "y"), f = a == b
  | STATS n = COUNT(*) WHERE a > 1, FIRST(a, t), COUNT() BY b, c = BUCKET(t, 1 hour)
  | STATS BY a
  | INLINE STATS m = MAX(a) WHERE b BY c | INLINESTATS MIN(a)
  | KEEP *, a*, *.b.*, @timestamp, ´c d´*, first.in, ?x | DROP a.*b
  | RENAME a AS b, c.d = e, ´as´ as f
  | SORT a, b DESC, c ASC NULLS FIRST, LENGTH(d) NULLS LAST
  | LIMIT 10 | LIMIT ?n | LIMIT 3 BY host, user
  | DISSECT message "%{a} %{b}" APPEND_SEPARATOR = "-" | DISSECT TRIM(a) """%{b}"""
  | GROK message "%{IP:ip}", "%{WORD:w}"
  | ENRICH hosts | ENRICH _remote:geo-ip.v2 ON source.ip WITH city, land = country.name
  | ENRICH "hosts" WITH a
  | MV_EXPAND host.ip | MV_EXPAND a.last
  | LOOKUP JOIN threat-list ON source.ip, port | LOOKUP JOIN "b" ON x == y AND z > w
  | CHANGE_POINT n | CHANGE_POINT n ON t AS kind, p BY host
  | COMPLETION summary = CONCAT("Sum up ", a) WITH {"inference_id": "m"} | COMPLETION "Hello"
  | RERANK s = "rain" ON title, b = TRIM(body) WITH {"inference_id": "m"}
  | FILLNULL 0 ON a, *_b | FILLNULL DEFAULT ON * | FILLNULL NULL ON a | FILLNULL ?v ON a
  | SAMPLE 0.1 | DEDUP
  | FORK (WHERE a | SORT b | KEEP c) (STATS COUNT(*)) (ENRICH p) | FUSE
  | FUSE linear SCORE BY s KEY BY _id, _index GROUP BY g WITH {"weights": {"fork1": 0.7}}
  | URI_PARTS u = url.full | REGISTERED_DOMAIN d = TO_LOWER(host)
  | USER_AGENT ua = agent WITH {"extract_device_type": true} | IP_LOCATION geo = source.ip
  | DENSE_VECTOR a, b.c WITH {"inference_id": "m"} | DENSE_VECTOR v = a | DENSE_VECTOR suffix = "_v" ON a, b
  | MMR [0.1, 0.2] ON vector LIMIT 5 WITH {"lambda": 0.5} | MMR ON vector LIMIT 5
  | HIGHLIGHT prefix = "h_" "rain" ON title, body WITH {"number_of_fragments": 1}
`;

export const INVALID = queries`
  FROM
  FROM a,
  FROM a b
  FROM a METADATA
  FROM a [METADATA _id]
  FROM eu:"logs"
  FROM (SHOW INFO)
  FROM a /* open
  WHERE a > 1
  SELECT * FROM a
  SHOW TABLES
  SET a = 1 FROM b
  ROW
  PROMQL
  PROMQL sum(rate(a[5m])
  |
  | | LIMIT 1
  | FROM b
  | constructor
  | TOP 5
  | WHERE
  | WHERE(a)
  | WHERE a IN (ts, row)
  | WHERE a = 1
  | WHERE a =~ "b"
  | WHERE a <> 1
  | WHERE a && b
  | WHERE a == 'b'
  | WHERE a == "b
  | WHERE a == "\d"
  | WHERE a == """b
  | WHERE 1 < a < 3
  | WHERE a == NOT b
  | WHERE a AND
  | WHERE a NOT b
  | WHERE a IS true
  | WHERE a IN ()
  | WHERE a IN (1,)
  | WHERE a IN [1]
  | WHERE (a, b) IN (1, 2)
  | WHERE a LIKE
  | WHERE a LIKE ("b", 1)
  | WHERE a : b
  | WHERE a + 1 : "b"
  | WHERE a BETWEEN 1 AND 2
  | WHERE (a
  | WHERE a)
  | WHERE a.in == 1
  | WHERE a.0 == 1
  | WHERE ´´ == 1
  | WHERE t > NOW() - 1.5 hours
  | WHERE t > NOW() - 2 fortnights
  | EVAL a =
  | EVAL a = 1 b = 2
  | EVAL a = [1, "b"]
  | EVAL a = []
  | EVAL a = b::
  | EVAL a = f({"b": 1})
  | EVAL a = f(*, 1)
  | EVAL a = b.c(1)
  | STATS
  | STATS COUNT(*) AS n
  | STATS COUNT(DISTINCT a)
  | STATS COUNT(*) BY
  | INLINE STATS BY a
  | KEEP
  | KEEP a,
  | KEEP a-b
  | KEEP "a"
  | RENAME a b
  | RENAME a.as.b AS c
  | SORT a NULLS
  | SORT BY a
  | LIMIT
  | LIMIT a
  | LIMIT 1;
  | DISSECT a
  | GROK a b
  | ENRICH ON a
  | MV_EXPAND a, b
  | LOOKUP JOIN b
  | LEFT JOIN b ON c
  | CHANGE_POINT a AS b
  | RERANK "a"
  | FILLNULL 0
  | FILLNULL a ON b
  | FORK
  | FORK ()
  | FORK (FROM b)
  | FUSE KEY a
  | URI_PARTS a
  | MMR ON a
  | DENSE_VECTOR v = a, b
  | DENSE_VECTOR suffix = "_v"
`;
