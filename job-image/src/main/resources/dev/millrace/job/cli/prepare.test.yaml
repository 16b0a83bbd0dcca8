# What `millrace prepare` runs: a little of each thing that pipelines commonly do.
spec:
  parse:
    json: {schema: "id STRING, shop STRING, total DECIMAL(12,2), items ARRAY<STRUCT<sku STRING, qty INT>>, ts TIMESTAMP"}
  enrich:
    - {name: gross, expr: "round(total * 1.18, 2)"}
    - {name: day, expr: to_date(ts)}
    - {name: label, expr: "CASE WHEN size(items) > 1 THEN concat(upper(shop), '+') ELSE coalesce(shop, 'none') END"}
  rules: [{name: positive, require: total > 0}]
  eventTime: {column: ts}
  deduplicate: {keys: [id], within: 1h}
  sinks:
    - {name: all, delta: {partitionBy: [day], tableProperties: {delta.checkpointInterval: 2}}}
    - {name: latest, delta: {mergeOn: [shop], latestBy: ts}}
    - {name: by-shop, delta: {mergeOn: [shop], partitionBy: [shop]}}
    - {name: topic, kafka: {key: id}}
tests:
  - name: tables
    now: 2027-01-05T12:00:00Z
    batches: &batches
      - ['{"id":"a","shop":"s","total":1.5,"items":[{"sku":"x","qty":2}],"ts":"2027-01-05T11:10:00Z"}', broken]
      - ['{"id":"b","shop":"s","total":2.5,"items":[],"ts":"2027-01-05T11:50:00Z"}']
    expect:
      sinks: {all: {count: 2}, latest: [{id: b}]}
      deadLetters: [{reason: malformed}]
  - name: windows
    now: 2027-01-05T12:00:00Z
    spec:
      aggregate: {window: {size: 5m}, groupBy: [shop], measures: [{name: revenue, expr: sum(gross)}], emit: updates}
      sinks: [{name: topic, kafka: {}}]
    batches: *batches
    expect:
      sinks: {topic: {count: 2}}
      deadLetters: [{reason: malformed}]
