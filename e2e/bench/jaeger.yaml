# Jaeger's own Badger example, with everything on loopback.
service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [batch]
      exporters: [jaeger_storage_exporter]
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: 127.0.0.1
                port: ${env:METRICS_PORT}
extensions:
  jaeger_query:
    storage:
      traces: main
    http:
      endpoint: ${env:QUERY_ADDR}
    grpc:
      endpoint: ${env:QUERY_GRPC_ADDR}
  jaeger_storage:
    backends:
      main:
        badger:
          directories:
            keys: badger
            values: badger
          ephemeral: false
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:OTLP_ADDR}
processors:
  batch:
exporters:
  jaeger_storage_exporter:
    trace_storage: main
