# Copy the job and the rules into your own Prometheus. The rules expect this job name.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  - job_name: pulse
    authorization:
      credentials_file: /etc/prometheus/pulse_api_token
    static_configs:
      - targets: ["127.0.0.1:8710"]
