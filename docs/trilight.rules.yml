groups:
  - name: trilight
    rules:
      # Longer than the retry that confirms a failure.
      - alert: McpLayerFailing
        expr: trilight_layer_state{state="fail"} == 1
        for: 5m
        annotations:
          summary: "{{ $labels.server }} fails its {{ $labels.layer }} layer in {{ $labels.client }}"
      # A refused key or a spent quota fails no layer, and the user's calls fail all the same.
      - alert: McpServerAtRisk
        expr: trilight_status{status="at-risk"} == 1
        for: 45m
        annotations:
          summary: "{{ $labels.server }} is at risk in {{ $labels.client }}; `trilight status` says why"
      - alert: McpHandshakeNearLimit
        expr: trilight_handshake_seconds > trilight_handshake_limit_seconds / 2
        for: 45m
        annotations:
          summary: "{{ $labels.server }} needs over half of {{ $labels.client }}'s start-up limit"
