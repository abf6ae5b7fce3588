FROM python:3.13-slim AS build
# "[llm]" adds the client for a language model.
ARG EXTRAS=""
WORKDIR /source
COPY . .
RUN python -m venv --without-pip /opt/triagist \
    && python -m pip --python /opt/triagist/bin/python install --no-cache-dir -c constraints.txt ".${EXTRAS}"

FROM python:3.13-slim
# Process 1 is deaf to the SIGALRM that ends a frozen node, so tini takes that place.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data triagist \
    && install -d -o triagist -g triagist -m 700 /data
COPY --from=build /opt/triagist /opt/triagist
ENV PATH=/opt/triagist/bin:$PATH HOST=0.0.0.0 PORT=3000 DATA_DIR=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["tini", "--", "triagist"]
CMD ["serve"]
