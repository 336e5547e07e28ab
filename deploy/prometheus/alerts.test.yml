rule_files: [alerts.yml]
tests:
  - name: a customer's dead receiver and an old backlog page nobody
    interval: 1m
    input_series:
      - { series: webhook_workers, values: 2x90 }
      - { series: 'webhook_backlog_age_seconds{stage="unfinished"}', values: 86400x90 }
      - { series: 'webhook_delivery_attempts_total{status="failed"}', values: 0+1x90 }
      - { series: webhook_disabled_endpoints_total, values: 3x90 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 90m, exp_samples: [] }

  - name: each fault fires its alert
    interval: 1m
    input_series:
      - { series: webhook_workers, values: 0x90 }
      - { series: webhook_sending_paused, values: 1x90 }
      - { series: 'webhook_backlog_age_seconds{stage="unrouted"}', values: 0+60x90 }
      - { series: 'webhook_delivery_attempts_total{status="failed"}', values: 0+60x90 }
      - { series: 'webhook_delivery_attempts_total{status="succeeded"}', values: 0+40x90 }
      - { series: 'webhook_deliveries_total{status="dead_letter"}', values: 0x80 1x10 }
      - { series: webhook_disabled_endpoints_total, values: 0x80 1x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 90m
        exp_samples:
          - { labels: '{alertname="HookwellNoWorker"}', value: 1 }
          - { labels: '{alertname="HookwellFallingBehind"}', value: 1 }
          - { labels: '{alertname="HookwellSendingPaused"}', value: 1 }
          - { labels: '{alertname="HookwellAttemptsFailing"}', value: 1 }
          - { labels: '{alertname="HookwellDeadLetters"}', value: 1 }
          - { labels: '{alertname="HookwellEndpointDisabled"}', value: 1 }

  - name: silence fires too
    interval: 1m
    input_series:
      - { series: webhook_workers, values: 1x5 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HookwellNotScraped"}', value: 1 }
