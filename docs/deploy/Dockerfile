# From the top of a clone: docker build -f docs/deploy/Dockerfile -t divergent .

FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath \
    -ldflags "-s -w -X divergent/internal/version.stamped=$VERSION" \
    -o /out/div ./cmd/div

# Alpine brings the root certificates that OpenID Connect needs, and wget for the health check.
FROM alpine:3
RUN mkdir -m 700 /data && chown 10001:10001 /data
COPY --from=build /out/div /usr/local/bin/div
USER 10001:10001
WORKDIR /data
VOLUME /data

# The address is every interface of the container. Who can reach it depends on how the port is published.
ENV HOME=/data \
    DIVERGENT_DB=/data/divergent.db \
    DIVERGENT_ADDR=:7420
EXPOSE 7420

# The start period leaves time for an upgrade to migrate the database.
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m \
    CMD ["wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:7420/readyz"]
ENTRYPOINT ["div"]
CMD ["serve"]
