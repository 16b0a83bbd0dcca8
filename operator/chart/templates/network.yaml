{{- if (.Values.networkPolicies).enabled }}
{{- $namespaces := .Values.networkPolicies.namespaces | default .Values.namespaces }}
{{- if not $namespaces }}
{{- fail "networkPolicies.namespaces must list the namespaces in which pipelines run" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "millrace.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "millrace.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8080}]
      from: {{ toJson .Values.networkPolicies.metricsFrom }}
{{- range $namespaces }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $.Release.Name }}-pipelines
  namespace: {{ quote . }}
spec:
  podSelector:
    matchExpressions: [{key: millrace.dev/pipeline, operator: Exists}]
  policyTypes: [Ingress]
  ingress:
    # Spark picks its ports at random.
    - from:
        - podSelector:
            matchExpressions: [{key: millrace.dev/pipeline, operator: Exists}]
    - ports: [{port: 8090}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote $.Release.Namespace }}}
          podSelector:
            matchLabels:
              {{- include "millrace.selector" $ | nindent 14 }}
{{- end }}
{{- end }}
