# From the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.10-slim
RUN pip install --no-cache-dir uv && useradd --create-home bot
USER bot
WORKDIR /home/bot/app
ENV PATH=/home/bot/app/.venv/bin:$PATH RASA_TELEMETRY_ENABLED=false
COPY --chown=bot . .
# Training also fetches the encoder, so that a running container needs no network.
RUN uv sync --frozen --no-dev --no-cache && rasa train --quiet
EXPOSE 5005
HEALTHCHECK --start-period=30s \
  CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:5005/healthz')"]
CMD ["askalike", "serve", "--no-train", "--host", "0.0.0.0"]
