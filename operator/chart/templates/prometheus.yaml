{{- if (.Values.prometheus).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "millrace.operator" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson .Values.prometheus.labels }}
spec:
  selector:
    matchLabels:
      {{- include "millrace.selector" . | nindent 6 }}
  podMetricsEndpoints:
    # Otherwise the operator's namespace takes the place of the pipeline's.
    - {port: http, honorLabels: true}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "millrace.operator" . }}
  namespace: {{ .Release.Namespace }}
  labels: {{ toJson .Values.prometheus.labels }}
spec:
  {{- .Files.Get "files/alerts.yaml" | trim | nindent 2 }}
{{- end }}
