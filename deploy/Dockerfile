# From the repository's root: docker build -f deploy/Dockerfile -t daybook .
FROM golang:1.26-trixie AS build
ARG VERSION=0.0.0
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /daybook ./cmd/daybook

FROM debian:trixie-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git openssh-client \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /var/lib/daybook daybook \
 && install -d -o daybook -g daybook -m 0700 /var/lib/daybook
COPY --from=build /daybook /usr/local/bin/daybook
USER daybook
# daybook.yaml is read from here, so the store is in /var/lib/daybook/data.
WORKDIR /var/lib/daybook
VOLUME /var/lib/daybook
ENTRYPOINT ["daybook"]
CMD ["serve"]
