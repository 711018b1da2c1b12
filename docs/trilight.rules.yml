groups:
  - name: trilight
    rules:
      # Longer than the retry that confirms a failure.
      - alert: McpLayerFailing
        expr: trilight_layer_state{state="fail"} == 1
        for: 5m
        annotations:
          summary: "{{ $labels.server }} fails its {{ $labels.layer }} layer in {{ $labels.client }}"
      - alert: McpHandshakeNearLimit
        expr: trilight_handshake_seconds > trilight_handshake_limit_seconds / 2
        for: 45m
        annotations:
          summary: "{{ $labels.server }} needs over half of {{ $labels.client }}'s start-up limit"
