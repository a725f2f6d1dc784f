# A Ray cluster for Pulse on machines that you already have. See docs/deploy.md.
# Set the addresses, the user and the key, then run `ray up` from the repository's root.
cluster_name: pulse

provider:
  type: local
  head_ip: 192.0.2.10
  worker_ips: [192.0.2.11]

auth:
  ssh_user: pulse
  ssh_private_key: ~/.ssh/pulse_cluster  # Ray copies it to the head, which sets up the workers.

# Named one by one, so that nothing else in the checkout is sent.
file_mounts:
  ~/pulse-src/pyproject.toml: pyproject.toml
  ~/pulse-src/requirements.txt: requirements.txt
  ~/pulse-src/README.md: README.md
  ~/pulse-src/deploy: deploy
  ~/pulse-src/ledger: ledger
  ~/pulse-src/predicates: predicates
  ~/pulse-src/roles: roles
  ~/pulse-src/skills: skills
  ~/pulse-src/actors: actors
  ~/pulse-src/supervisor: supervisor
  ~/pulse-src/pulse: pulse
  ~/.pulse-secrets: ~/.pulse-secrets
rsync_exclude: [__pycache__]

setup_commands:
  - python3 -m venv ~/pulse-venv
  - cd ~/pulse-src && ~/pulse-venv/bin/pip install --quiet --constraint requirements.txt '.[cluster]'
  - chmod -R go-rwx ~/.pulse-secrets
  - grep -qs pulse-src/deploy/node.env ~/.bashrc || echo '. ~/pulse-src/deploy/node.env' >> ~/.bashrc

# With this provider, Ray 2.60's newer autoscaler loses track of the head and never starts a worker.
head_start_ray_commands:
  - >-
    RAY_enable_autoscaler_v2=0 bash ~/pulse-src/deploy/node.sh ray start --head --port=6379 --disable-usage-stats
    --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - bash ~/pulse-src/deploy/node.sh ray start --address=$RAY_HEAD_IP:6379 --disable-usage-stats
