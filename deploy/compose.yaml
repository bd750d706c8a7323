# docker compose -f deploy/compose.yaml run --rm daybook init
# docker compose -f deploy/compose.yaml up -d
name: daybook
services:
  daybook:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    image: daybook
    restart: unless-stopped
    init: true
    stop_grace_period: 20s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs: [/tmp]
    volumes:
      - state:/var/lib/daybook
    # Only webhooks need a port; set listen: 0.0.0.0:8080 as well.
    # ports: ["127.0.0.1:8080:8080"]
volumes:
  state:
