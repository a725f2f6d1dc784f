# From the repository's root: docker build --file deploy/Dockerfile --tag pulse:0.1.0 .
FROM python:3.11-slim

# KubeRay's health probes call wget.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 pulse

COPY . /opt/pulse
WORKDIR /opt/pulse
# As constraints, the pins apply without bringing in the development tools.
RUN pip install --no-cache-dir --constraint requirements.txt '.[cluster]'

USER 1000
WORKDIR /home/pulse
# Into this user's cache, so that a pod needs no way out to the model hub.
RUN python -m skills.extract.encoder
ENV RAY_USAGE_STATS_ENABLED=0
EXPOSE 8710
# KubeRay replaces this with `ray start`.
CMD ["pulse", "serve", "--host", "0.0.0.0"]
